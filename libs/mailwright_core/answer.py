"""What is found for a question about the mail, and what is answered."""

from datetime import date

from pydantic import BaseModel, ConfigDict

from mailwright_core.cache.entries import Entry, LayerName, Query, digest


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Passage(_Record):
    """Offsets into a message's searchable text, so that deleted mail leaves no words behind."""

    message: str
    start: int
    end: int


class Narrowing(_Record):
    """The part of the mailbox that a question points at."""

    senders: tuple[str, ...] = ()
    own: bool = False
    """Only what the owner wrote."""
    addressees: tuple[str, ...] = ()
    days: tuple[date, date] | None = None
    """The first and the last, in local time."""


class Evidence(_Record):
    passages: tuple[Passage, ...] = ()
    """Best first, then those that are here only because they came later."""
    later: tuple[str, ...] = ()
    """The messages among them that followed the best ones and may correct them, oldest first."""
    narrowing: Narrowing = Narrowing()
    keywords_only: bool = False
    trouble: str = ""
    """Why the mail could not be searched at all."""

    @property
    def basis(self) -> str:
        """Leaves out the order, which any new mail can change by making a word less rare."""
        passages = sorted((one.message, one.start, one.end) for one in self.passages)
        return digest(passages, self.narrowing.model_dump(), self.keywords_only, self.trouble)


class Findings(_Record):
    """What retrieval hands to composition."""

    query: Query
    evidence: Evidence


class Answer(_Record):
    text: str
    """Whole, as plain text in the question's language."""
    sources: tuple[str, ...] = ()
    """The messages that it names."""
    cache: LayerName | None = None
    entry: str | None = None
    """The key of the cache entry that it came from or went into."""

    @classmethod
    def from_cache(cls, entry: Entry, layer: LayerName | None) -> "Answer":
        return cls.model_validate_json(entry.value).model_copy(update={"cache": layer, "entry": entry.key})
