"""The schema. A change here needs a migration; a test holds the two equal."""

from mailwright_core.store.tables.answers import cache_counts, cache_entries, cache_generations, questions
from mailwright_core.store.tables.columns import metadata
from mailwright_core.store.tables.mail import (
    accounts,
    addressees,
    departed,
    folders,
    holdings,
    index_versions,
    locations,
    messages,
    originals,
    thread_keys,
)
from mailwright_core.store.tables.people import (
    addresses,
    exclusions,
    installation,
    lessons,
    owners,
    pairings,
    spending,
    spent_days,
    tones,
)
from mailwright_core.store.tables.replies import contexts, drafts, instructions, posts, updates, verdicts
from mailwright_core.store.tables.work import deliveries, events, leases

__all__ = [
    "accounts",
    "addressees",
    "addresses",
    "cache_counts",
    "cache_entries",
    "cache_generations",
    "contexts",
    "deliveries",
    "departed",
    "drafts",
    "events",
    "exclusions",
    "folders",
    "holdings",
    "index_versions",
    "installation",
    "instructions",
    "leases",
    "lessons",
    "locations",
    "messages",
    "metadata",
    "originals",
    "owners",
    "pairings",
    "posts",
    "questions",
    "spending",
    "spent_days",
    "thread_keys",
    "tones",
    "updates",
    "verdicts",
]
