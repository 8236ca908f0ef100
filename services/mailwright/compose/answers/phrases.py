"""Puts into words what every sort of answer names: people, days and subjects."""

from collections.abc import Sequence
from datetime import date

from babel import Locale, UnknownLocaleError
from babel.dates import format_date

from mailwright.compose.answers.words import words
from mailwright_core.questions.answer import SearchFilter

_NAMED_ADDRESSES = 3


def unknown(language: str, names: Sequence[str]) -> str:
    return " ".join(words(language, "unknown", name=name) for name in names)


def whose(language: str, narrowing: SearchFilter) -> str:
    people = narrowing.senders or narrowing.addressees
    who = ", ".join(people[:_NAMED_ADDRESSES]) + (" …" if len(people) > _NAMED_ADDRESSES else "")
    if narrowing.own:
        return words(language, "own_to" if who else "own", who=who)
    return who and words(language, "from", who=who)


def when(language: str, narrowing: SearchFilter) -> str:
    if narrowing.days and narrowing.days[0] == date.min:
        return words(language, "up_to", day=day(language, narrowing.days[1]))
    return " – ".join(day(language, one) for one in dict.fromkeys(narrowing.days or ()))


def day(language: str, which: date) -> str:
    try:
        return format_date(which, "medium", Locale.parse(language))
    except (UnknownLocaleError, ValueError):
        return which.isoformat()


def one_line(text: str, longest: int) -> str:
    """Put a text on one line, so that no mail can pose as a further source."""
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip()}…"
