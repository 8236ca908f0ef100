"""Defines the documents that go into the index, and the hits that come out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class IndexDocument:
    owner: str
    message: str
    subject: str
    text: str
    sender: str
    """As in "Name <address>"."""
    date: datetime
    without_attachments: str | None = None
    """The text for an encoder that may not see attachments. None if it holds none."""
    read_unasked: bool = False


@dataclass(frozen=True)
class Hit:
    message: str
    score: float
    start: int
    end: int
    """With `start`, the bounds of the best passage in `IndexDocument.text`."""
    similarity: float | None
    """The cosine of that passage and the query, when both have a vector."""
    overlap: float
    """The share of the query's terms that the message holds, from 0 to 1. Rare terms count for more."""
    frequencies: Mapping[str, float] = field(default_factory=dict, compare=False)
    """For each word of the query, the share of the owner's mail that has it. All hits of a search have the same."""


@dataclass(frozen=True)
class SearchResult:
    hits: list[Hit]
    keywords_only: str | None = None
    """Why vectors were not used, written for a person."""
