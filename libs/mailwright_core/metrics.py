"""What Prometheus reads. No label names an owner or holds anything from a mail."""

from prometheus_client import Counter, Histogram

cache_lookups = Counter("mailwright_cache_lookups", "Look-ups in a layer of the cache.", ["layer", "outcome"])
cache_rejected = Counter("mailwright_cache_rejected", "Similar questions that proved to be other ones.", ["layer"])
cache_stale = Counter("mailwright_cache_stale", "Entries whose sources had changed.", ["layer"])
cache_failures = Counter("mailwright_cache_failures", "Reads and writes that a layer could not do.", ["layer"])
cache_saved = Counter("mailwright_cache_saved_dollars", "What the hits would have cost, as an estimate.")
cache_seconds = Histogram(
    "mailwright_cache_lookup_seconds",
    "Time in a layer for one look-up, without the question's embedding.",
    ["layer"],
    buckets=(0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1),
)
