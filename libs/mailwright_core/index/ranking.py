"""One order from two kinds of evidence.

Ranks cannot be fused, nor scores stretched to a common range: across languages the best keyword match is an
accident, and either would crown it. So keyword evidence is put on an absolute scale, where 1 is about a message
that has every word of a short query, and squared. A weak match then adds next to nothing to the cosine, and a
strong one outweighs it.
"""

import math
from collections.abc import Iterator, Mapping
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
) -> Iterator[Hit]:
    """`shares` gives each term's part of the query; `similarities` each passage's cosine, by message and number."""
    stretch = math.sqrt(max(1, query_words / _SHORT_QUERY_WORDS))
    # Mail that still waits for its vectors should neither gain nor lose by that.
    usual = median([max(passages.values()) for passages in similarities.values()] or [0.0])

    def score(message: Keywords) -> float:
        bm25 = sum([shares[term] * weight for term, weight in zip(message["terms"], message["weights"], strict=True)])
        return _fuse(stretch * bm25, max(similarities.get(message["message"], {}).values(), default=usual))

    # Finding the best passage costs the most, so it is done only for the hits that are taken.
    for message in sorted(candidates, key=lambda each: (-score(each), -each["date"], each["message"])):
        terms, passages, near = message["terms"], unpack(message["outline"]), similarities.get(message["message"], {})
        held = (sum([shares[term] for term in terms if passage.holds(term)]) for passage in passages)
        merits = [_fuse(stretch * share, near.get(number, usual)) for number, share in enumerate(held)]
        best = merits.index(max(merits))
        yield Hit(
            message=message["message"],
            score=score(message),
            start=passages[best].start,
            end=passages[best].end,
            similarity=near.get(best),
            overlap=min(1.0, sum(shares[term] for term in terms)),
        )


def _fuse(keywords: float, cosine: float) -> float:
    return _KEYWORD_WEIGHT * keywords**2 + cosine
