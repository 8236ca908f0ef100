"""BM25 weights, for messages and for queries. The store adds each term's rarity."""

from collections import Counter, defaultdict
from itertools import chain

from mailwright_core.index.documents import Document
from mailwright_core.index.outline import Passage, pack
from mailwright_core.index.passages import split
from mailwright_core.index.stores.interface import Keywords
from mailwright_core.index.terms import words

LONGEST_TEXT = 200_000
_LONGEST_HEADER = 1000
_K1 = 1.2
_B = 0.75
# Fixed, so that a message's weights do not depend on what else is in the index.
_USUAL_WORDS = 150
_SUBJECT_REPEATS = 2


def of_document(document: Document) -> Keywords:
    found = words(document.subject[:_LONGEST_HEADER]) * _SUBJECT_REPEATS + words(document.sender[:_LONGEST_HEADER])
    passages = []
    for start, end in split(document.text[:LONGEST_TEXT]):
        in_passage = words(document.text[start:end])
        passages.append(Passage.of(start, end, chain.from_iterable(in_passage)))
        found += in_passage
    counts = Counter(chain.from_iterable(found))
    damping = _K1 * (1 - _B + _B * len(found) / _USUAL_WORDS)
    return Keywords(
        owner=document.owner,
        message=document.message,
        terms=list(counts),
        weights=[round(count * (_K1 + 1) / (count + damping), 4) for count in counts.values()],
        date=document.date.timestamp(),
        outline=pack(passages),
    )


def of_query(query: str) -> dict[int, float]:
    """Each word has one vote, which its terms share."""
    weights: dict[int, float] = defaultdict(float)
    for terms in dict.fromkeys(words(query)):
        for term in terms:
            weights[term] += 1 / len(terms)
    return weights
