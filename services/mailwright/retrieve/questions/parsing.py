"""Parses a question into what to look for, and where."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from mailwright.retrieve.questions import follow_ups, people, periods
from mailwright_core.cache.entries import Kind
from mailwright_core.mail.message import Address
from mailwright_core.questions import words
from mailwright_core.questions.answer import SearchFilter

_WORD = re.compile(r"\w(?:\S*\w)?")


@dataclass(frozen=True)
class ParsedQuestion:
    narrowing: SearchFilter
    sentence: str
    """The question without its narrowing, for search by meaning."""
    keywords: str
    """Empty when any mail will do, as in "What did Anna write yesterday?"."""
    latest: bool
    about: periods.Days | None = None
    """A period that may date what the mail speaks of, and not the mail."""
    wider: tuple["ParsedQuestion", ...] = ()
    """To try in turn if nothing is found, each without some narrowing that was only a guess."""
    unknown: tuple[str, ...] = ()
    """The names that nobody in the mailbox bears."""


def read(question: str, today: date, known: Callable[[], Sequence[Address]]) -> ParsedQuestion:
    """Parse a question. `known` gives the owner's correspondents, and is called only if it seems to name one."""
    period = periods.find(" ".join(question.split()), today)
    whose = _whose(period.rest, known)
    times = [period.days]
    literal = _reading(*whose[0], period.days)
    if not literal.keywords:
        # With no other subject, the question is about the mail itself.
        return literal
    if about := period.days if period.days and period.days[1] < today and not period.dates_the_mail else None:
        times = [(about[0], today), None]
    first, *wider = (
        replace(_reading(narrowing, rest, days), about=days and about) for narrowing, rest in whose for days in times
    )
    return replace(first, wider=tuple(wider))


def read_after(
    earlier: ParsedQuestion, question: str, today: date, known: Callable[[], Sequence[Address]]
) -> ParsedQuestion:
    """Parse a question that follows another, and keeps the sender and the period unless it names its own."""
    alone, before = read(question, today, known), earlier.narrowing
    change = follow_ups.read(question, before.model_copy(update={"days": earlier.about or before.days}), today, known)
    if not change.leans:
        return alone
    kept = before.model_copy(update={"days": change.days})
    if change.is_fragment and not change.terms.topics:
        if change.terms.people:
            kept = kept.model_copy(update={"addressees" if kept.own else "senders": tuple(sorted(change.terms.people))})
        is_for_a_person = bool(before.senders or before.addressees)
        if not change.terms or (is_for_a_person and not change.terms.unknown):
            return ParsedQuestion(kept, earlier.sentence, earlier.keywords, earlier.latest)
        if is_for_a_person and not change.terms.people:
            names = tuple(name for name in change.terms.unknown if not name.islower())
            nobodys = alone.narrowing.model_copy(update={"days": change.days})
            if names:
                return replace(alone, narrowing=nobodys, wider=(), unknown=names)
    if alone.narrowing.senders or alone.narrowing.own:
        kept = alone.narrowing.model_copy(update={"days": change.days})
    if kept == alone.narrowing:
        return alone
    # Its subject may lie outside of what the earlier question was limited to.
    return replace(alone, narrowing=kept, wider=(alone, *alone.wider))


def _whose(question: str, known: Callable[[], Sequence[Address]]) -> list[tuple[SearchFilter, str]]:
    """Return whose mail may be meant, narrowest first, each with what is left of the question."""
    if words.has("people.own", question):
        addressees, rest = people.find(question, ["addressee"], known)
        return [(SearchFilter(own=True, addressees=addressees), rest)]
    # "The flight from Berlin" names no sender, even if somebody writes from berlin.de.
    possible, certain = (people.find(question, roles, known) for roles in (["sender", "origin"], ["sender"]))
    return [(SearchFilter(senders=senders), rest) for senders, rest in dict.fromkeys([possible, certain])]


def _reading(whose: SearchFilter, rest: str, days: periods.Days | None) -> ParsedQuestion:
    narrowing = whose.model_copy(update={"days": days})
    latest = words.has("time.latest", rest)
    needless = words.listed("topic.small")
    if latest or narrowing != SearchFilter():
        needless |= words.listed("topic.mailing")
    keywords = [word for word in _WORD.findall(rest) if word.lower().replace("’", "'") not in needless]
    return ParsedQuestion(narrowing, rest, " ".join(keywords), latest)


def kind(question: str) -> Kind:
    """Classify a question. Of two kinds that fit, take the one whose answers expire sooner."""
    if words.has("kinds.schedule", question):
        return "schedule"
    return "stable" if words.has("kinds.stable", question) and not periods.depends_on_the_day(question) else "other"
