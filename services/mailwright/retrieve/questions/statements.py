"""Reads a text for what a correction is made of: its values, its cues, and the words that name a subject."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property

from mailwright_core.questions import words
from mailwright_core.text import facts
from mailwright_core.text.content_words import ContentWord, content_words, shared
from mailwright_core.text.facts.fact import Fact
from mailwright_core.text.sentences import own_sentences

CUES = ("error", "change", "cancel")

# A correction comes to the point early.
_LONGEST = 2000
_CLAUSE = re.compile(r"[,;:](?!\d)| [-–—] ")
_FAMILIES = {"date": "when", "weekday": "when", "time": "when", "nth": "when", "amount": "figure", "number": "figure"}
_NEAR_RATIO, _NEAR_DAYS = 2.5, 45


@dataclass(frozen=True)
class Value:
    """A number, date, time, address or link."""

    fact: Fact

    @cached_property
    def kind(self) -> str:
        kinds = {str(key[0]) for reading in self.fact.readings[:1] for key in reading}
        kinds |= {str(key[0]) for reading in self.fact.readings for key in reading} & {"time", "nth"}
        return next((kind for kind in _FAMILIES if kind in kinds), "other")

    @property
    def family(self) -> str:
        """The kind of value that it can correct. A weekday can correct a date, but not a price."""
        return _FAMILIES.get(self.kind, "other")

    @property
    def is_a_sum_or_day(self) -> bool:
        return self.kind == "amount" or self.family == "when"

    def is_near(self, other: "Value") -> bool:
        """Whether one could be a slip for the other, or what it was changed to."""
        mine, theirs = self._size, other._size
        if self.family == other.family == "figure":
            return bool(mine and theirs and max(mine, theirs) <= _NEAR_RATIO * min(mine, theirs))
        if self.kind == other.kind == "date" and mine and theirs:
            return min(abs(mine - theirs), 365 - abs(mine - theirs)) <= _NEAR_DAYS
        return self.kind == other.kind

    @cached_property
    def _size(self) -> float | None:
        """A figure's value, or a date's day of the year."""
        for key in (key for reading in self.fact.readings for key in reading):
            match key:
                case ("date", _, int(month), day):
                    return date(2000, month, 1).timetuple().tm_yday + (day if isinstance(day, int) else 0)
                case ("amount" | "number", int(size) | float(size), *_):
                    return size
        return None


class Statement:
    """What someone wrote between the greeting and the closing. Each part is worked out when it is first needed."""

    def __init__(self, written: str) -> None:
        self._written = written[:_LONGEST]

    @cached_property
    def sentences(self) -> list[str]:
        return own_sentences(self._written) or [self._written]

    @property
    def text(self) -> str:
        return "\n".join(self.sentences)

    @property
    def clauses(self) -> Iterator[str]:
        return (clause for sentence in self.sentences for clause in _CLAUSE.split(sentence))

    @cached_property
    def values(self) -> list[Value]:
        return [Value(fact) for fact in facts.stated_in(self.text)]


def cues(text: str) -> set[str]:
    return {cue for cue in CUES if words.has(f"corrections.{cue}", text)}


def subject_words(text: str) -> list[ContentWord]:
    """Return the words that name what a text is about. "Sorry, wrong figure: make that 450" has none."""
    for pattern in (one for cue in CUES for one in words.patterns(f"corrections.{cue}")):
        text = pattern.sub(" ", text)
    for fact in facts.stated_in(text):
        text = text.replace(fact.text, " ")
    return without((word for word in content_words(text) if word.text.isalpha()), _neutral())


def without(found: Iterable[ContentWord], others: Sequence[ContentWord]) -> list[ContentWord]:
    found = list(found)
    both = shared(found, others)
    return [word for word in found if word not in both]


@cache
def _neutral() -> list[ContentWord]:
    return [word for listed in sorted(words.listed("corrections.neutral")) for word in content_words(listed)]
