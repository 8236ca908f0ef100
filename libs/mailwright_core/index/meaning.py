"""Dense vectors, for messages and for queries."""

import math
from collections.abc import Sequence
from itertools import islice

from mailwright_core.index.documents import Document
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.keywords import LONGEST_TEXT
from mailwright_core.index.passages import split
from mailwright_core.index.stores.interface import MOST_VECTORS, Vectors

_QUERY_PASSAGES = 3
_LONGEST_SUBJECT = 200


def of_documents(encoder: Encoder, documents: Sequence[Document]) -> list[Vectors]:
    texts = [_texts(document) for document in documents]
    vectors = iter(encoder.encode([text for passages in texts for text in passages]))
    return [
        Vectors(owner=document.owner, message=document.message, vectors=list(islice(vectors, len(passages))))
        for document, passages in zip(documents, texts, strict=True)
    ]


def of_query(encoder: Encoder, query: str) -> list[float]:
    """A whole mail is a query too: it stands for the mean of its opening passages."""
    vectors = encoder.encode([query[start:end] for start, end in split(query)[:_QUERY_PASSAGES]])
    total = [sum(values) for values in zip(*vectors, strict=True)]
    length = math.hypot(*total)
    return [value / length for value in total]


def _texts(document: Document) -> list[str]:
    first, *rest = (document.text[start:end] for start, end in split(document.text[:LONGEST_TEXT])[:MOST_VECTORS])
    return [f"{document.subject[:_LONGEST_SUBJECT]}\n{first}".strip(), *rest]
