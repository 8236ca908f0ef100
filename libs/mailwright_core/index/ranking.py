"""One order from two kinds of evidence."""

from collections.abc import Mapping

from mailwright_core.index.documents import Hit
from mailwright_core.index.outline import unpack
from mailwright_core.index.stores.interface import Keywords


def rank(
    query: Mapping[int, float], candidates: list[Keywords], similarities: Mapping[str, Mapping[int, float]]
) -> list[Hit]:
    total = sum(query.values()) or 1.0
    hits = []
    for each in sorted(candidates, key=lambda each: (-each["date"], each["message"])):
        near = similarities.get(each["message"], {})
        bm25 = sum(query[term] * weight for term, weight in zip(each["terms"], each["weights"], strict=True)) / total
        passages = unpack(each["outline"])
        shares = [sum(query[term] for term in each["terms"] if passage.holds(term)) / total for passage in passages]
        best = max(range(len(passages)), key=lambda n: shares[n] + near.get(n, 0))
        overlap = min(1.0, sum(query[term] for term in each["terms"]) / total)
        score = bm25 + max(near.values(), default=0)
        hits.append(Hit(each["message"], score, passages[best].start, passages[best].end, near.get(best), overlap))
    return sorted(hits, key=lambda hit: -hit.score)
