"""A question, taken apart: what to look for, and where."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from mailwright.retrieve.questions import people, periods, words
from mailwright_core.answer import Narrowing
from mailwright_core.cache.entries import Kind
from mailwright_core.mail.message import Address

_WORD = re.compile(r"\w(?:\S*\w)?")


@dataclass(frozen=True)
class Reading:
    narrowing: Narrowing
    sentence: str
    """The question without its narrowing, for search by meaning."""
    keywords: str
    """Empty when any mail will do, as in "What did Anna write yesterday?"."""
    latest: bool


def read(question: str, today: date, known: Callable[[], Sequence[Address]]) -> Reading:
    """`known` gives the owner's correspondents. It is called only if the question seems to name one."""
    days, rest = periods.find(" ".join(question.split()), today)
    own = words.has("people.own", rest)
    named, rest = people.find(rest, "addressee" if own else "sender", known)
    narrowing = Narrowing(days=days, own=own, addressees=named if own else (), senders=() if own else named)
    latest = words.has("time.latest", rest)
    needless = words.listed("topic.small")
    if latest or narrowing != Narrowing():
        needless |= words.listed("topic.mailing")
    keywords = [word for word in _WORD.findall(rest) if word.lower().replace("’", "'") not in needless]
    return Reading(narrowing, rest, " ".join(keywords), latest)


def kind(question: str) -> Kind:
    """Of two that fit, the shorter-lived."""
    if words.has("kinds.schedule", question):
        return "schedule"
    return "stable" if words.has("kinds.stable", question) and not periods.depends_on_the_day(question) else "other"
