"""One order from two kinds of evidence.

Ranks cannot be fused, nor scores stretched to a common range: across languages the best keyword match is an
accident, and either would crown it. So keyword evidence is put on an absolute scale, where 1 is about a message
that has every word of a short query, and squared. A weak match then adds next to nothing to the cosine, and a
strong one outweighs it.
"""

import math
from collections.abc import Mapping
from statistics import median

from mailwright_core.index.documents import Hit
from mailwright_core.index.outline import unpack
from mailwright_core.index.stores.interface import Keywords

_KEYWORD_WEIGHT = 2.0
# No message repeats all of a longer query, so a smaller share of it means as much.
_SHORT_QUERY_WORDS = 12


def rank(
    shares: Mapping[int, float],
    query_words: int,
    candidates: list[Keywords],
    similarities: Mapping[str, Mapping[int, float]],
) -> list[Hit]:
    """`shares` gives each term's part of the query; `similarities` each passage's cosine, by message and number."""
    stretch = math.sqrt(max(1, query_words / _SHORT_QUERY_WORDS))
    # Mail that still waits for its vectors should neither gain nor lose by that.
    usual = median([max(passages.values()) for passages in similarities.values()] or [0.0])
    newest_first = sorted(candidates, key=lambda each: (-each["date"], each["message"]))
    hits = [_hit(each, shares, stretch, similarities.get(each["message"], {}), usual) for each in newest_first]
    return sorted(hits, key=lambda hit: -hit.score)


def _hit(
    message: Keywords, shares: Mapping[int, float], stretch: float, near: Mapping[int, float], usual: float
) -> Hit:
    terms, passages = message["terms"], unpack(message["outline"])
    cosines = [near.get(number, usual) for number in range(len(passages))]
    held = [sum(shares[term] for term in terms if passage.holds(term)) for passage in passages]
    best = max(range(len(passages)), key=lambda number: _fuse(stretch * held[number], cosines[number]))
    bm25 = sum(shares[term] * weight for term, weight in zip(terms, message["weights"], strict=True))
    return Hit(
        message=message["message"],
        score=_fuse(stretch * bm25, max(near.values(), default=usual)),
        start=passages[best].start,
        end=passages[best].end,
        similarity=near.get(best),
        overlap=min(1.0, sum(shares[term] for term in terms)),
    )


def _fuse(keywords: float, cosine: float) -> float:
    return _KEYWORD_WEIGHT * keywords**2 + cosine
