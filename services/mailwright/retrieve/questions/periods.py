"""The days that "last month" and the like stand for."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from mailwright.retrieve.questions import words

Days = tuple[date, date]

_ALWAYS = ("days", "weeks", "months_back", "yesterday", "last_week", "last_month", "last_year")
_BESIDE_MAILING = ("today", "this_week", "this_month", "this_year")
_NAMED = ("since", "within")
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    days: Days | None
    rest: str
    """The question without the words for it."""
    dates_the_mail: bool = True
    """If not, it may date what the mail is about: November's bill comes in December."""


def find(question: str, today: date) -> Period:
    mailing = words.has("time.mailing", question)
    kinds = _ALWAYS + (_BESIDE_MAILING + _NAMED if mailing else ())
    found = [
        (kind, match) for kind in kinds for one in words.patterns(f"time.{kind}") for match in one.finditer(question)
    ]
    if not found:
        return Period(None, question)
    # "Last month or this month" is both.
    spans = [_days(kind, match, today) for kind, match in found]
    for _, match in found:
        question = question.replace(match[0], " ")
    days = min(first for first, _ in spans), max(last for _, last in spans)
    return Period(days, " ".join(question.split()), mailing and not any(_is_a_subject(match) for _, match in found))


def _is_a_subject(match: re.Match[str]) -> bool:
    """As in "the bill for last month". The preposition may be part of the match."""
    around = [*match.string[: match.start()].split()[-1:], match[0].split()[0]]
    return any(word.lower() in words.listed("time.about") for word in around)


def depends_on_the_day(question: str) -> bool:
    return any(words.has(f"time.{kind}", question) for kind in (*_ALWAYS, *_BESIDE_MAILING, "relative"))


def _days(kind: str, match: re.Match[str], today: date) -> Days:
    monday, first = today - today.weekday() * _DAY, today.replace(day=1)
    count = _count(match.groupdict().get("count") or "1")
    if kind in _NAMED:
        start, end = _named(match, today)
        return start, max(start, today) if kind == "since" else end
    return {
        "today": (today, today),
        "yesterday": (today - _DAY, today - _DAY),
        "this_week": (monday, today),
        "last_week": (monday - 7 * _DAY, monday - _DAY),
        "this_month": (first, today),
        "last_month": ((first - _DAY).replace(day=1), first - _DAY),
        "this_year": (first.replace(month=1), today),
        "last_year": _year(today.year - 1),
        "days": (today - count * _DAY, today),
        "weeks": (today - 7 * count * _DAY, today),
        "months_back": (today - 31 * count * _DAY, today),
    }[kind]


def _named(match: re.Match[str], today: date) -> Days:
    """A month without a year is the latest that has begun."""
    given = match.groupdict()
    if not given.get("month"):
        return _year(int(given["year"]))
    month = words.month_number(given["month"])
    year = int(given["year"] or today.year - (month > today.month))
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])


def _year(year: int) -> Days:
    return date(year, 1, 1), date(year, 12, 31)


def _count(written: str) -> int:
    return int(written if written.isdecimal() else words.table("time.numbers").get(written.lower(), 1))
