"""Computes the dense vectors of messages and of queries."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from mailwright_core.index.documents import IndexDocument
from mailwright_core.index.encoder.interface import Encoding
from mailwright_core.index.keywords import LONGEST_TEXT
from mailwright_core.index.passages import split
from mailwright_core.index.stores.interface import MAX_VECTORS, Vectors

_QUERY_PASSAGES = 3
_LONGEST_SUBJECT = 200


def of_documents(encoder: Encoding, documents: Sequence[IndexDocument]) -> list[Vectors]:
    by_owner = groupby(documents, key=lambda document: document.owner)
    return [vectors for owner, theirs in by_owner for vectors in _of_owner(encoder, owner, list(theirs))]


def of_queries(encoder: Encoding, owner: str, queries: Sequence[str]) -> list[list[float]]:
    """Return a vector for each query. A long one, such as a whole mail, gets the mean of its opening passages."""
    texts = [_passages(encoder.redact(owner, query))[:_QUERY_PASSAGES] for query in queries]
    vectors = iter(encoder.encode([text for passages in texts for text in passages], owner=owner, query=True))
    return [_mean(islice(vectors, len(passages))) for passages in texts]


def _mean(vectors: Iterable[list[float]]) -> list[float]:
    total = [sum(values) for values in zip(*vectors, strict=True)]
    length = math.hypot(*total)
    return [value / length for value in total]


def _of_owner(encoder: Encoding, owner: str, documents: Sequence[IndexDocument]) -> Iterator[Vectors]:
    texts = [_texts(encoder, document) for document in documents]
    vectors = iter(encoder.encode([text for passages in texts for text in passages], owner=owner))
    for document, passages in zip(documents, texts, strict=True):
        yield Vectors(owner=owner, message=document.message, vectors=list(islice(vectors, len(passages))))


def _texts(encoder: Encoding, document: IndexDocument) -> list[str]:
    owner, text, bare = document.owner, document.text, document.without_attachments
    if bare is not None and not encoder.sees_attachments(owner, automatic=document.read_unasked):
        text = bare
    subject, text = (encoder.redact(owner, part[:LONGEST_TEXT]) for part in (document.subject, text))
    first, *rest = _passages(text)[:MAX_VECTORS]
    # A provider refuses an empty text, which is all that is left of a mail that only has a file.
    return [f"{subject[:_LONGEST_SUBJECT]}\n{first}".strip() or "📎", *rest]


def _passages(text: str) -> list[str]:
    return [text[start:end] for start, end in split(text)]
