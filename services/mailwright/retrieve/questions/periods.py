"""Decides which days a question is about, from the periods that it names."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from mailwright_core.questions import words
from mailwright_core.text import dates
from mailwright_core.text.dates import DateMention

Days = tuple[date, date]

_COUNTED = {"offset", "weeks", "months", "quarters", "years"}
_NAMED = {"month", "quarter", "year", "years", "shift"}
_YEAR = re.compile(r"(?<![\d/.-])(?:19|20)\d\d(?![\d/-])")
_BARE_YEAR = re.compile(r"(?<![\w/.])(?<!\d-)(?:19|20)\d\d(?![\w/]|[.-]\d)")
_POSSESSIVE = re.compile(r"^['’]s\b")


@dataclass(frozen=True)
class Period:
    days: Days | None
    rest: str
    """The question without the words for it."""
    dates_the_mail: bool = True
    """If not, it may date what the mail is about: November's bill comes in December."""


@dataclass(frozen=True)
class _Named:
    """A period that has begun, and the words for it with their preposition."""

    days: Days
    start: int
    end: int
    is_over: bool
    """Whether the words alone put it in the past. "In May" and "this week" may be when something takes place."""
    is_a_subject: bool
    """As in "the bill for last month"."""


def find(question: str, today: date) -> Period:
    mailing = words.has("time.mailing", question)
    found = [one for one in _periods(question, today) if one.is_over or mailing]
    if not found:
        return Period(None, question)
    for one in reversed(found):
        question = f"{question[: one.start]} {_POSSESSIVE.sub('', question[one.end :])}"
    # "Last month or this month" is both.
    days = min(one.days[0] for one in found), max(one.days[1] for one in found)
    return Period(days, " ".join(question.split()), mailing and not any(one.is_a_subject for one in found))


def covered(question: str, today: date, near: Days | None = None) -> Period:
    """Return the days that a count or a sum is to cover. There, any time that is named dates the mail.

    A month with no year is that of the year `near`, if it is given and has passed.
    """
    question = words.reworded("time.rewordings", question)
    is_a_past_year = near and near[0].year == near[1].year < today.year
    spans = [(one.start, one.end, one.days) for one in _periods(question, today)]
    mentions = dates.find(question, _start_of(today), lean="past", doubtful=True)
    for one in mentions:
        is_new = one.day and not any(start < one.end and one.start < end for start, end, _ in spans)
        if is_new and (days := _days_of(one, today)):
            spans.append((one.start, one.end, _bounded(days, question[: one.start], today)))
    for year in _BARE_YEAR.finditer(question):
        if not any(start <= year.start() < end for start, end, _ in spans):
            days = date(int(year[0]), 1, 1), date(int(year[0]), 12, 31)
            spans.append((*year.span(), _bounded(days, question[: year.start()], today)))
    if not spans:
        return Period(None, question)
    first, last = min(days[0] for *_, days in spans), max(days[1] for *_, days in spans)
    if near and is_a_past_year and [one.parts.of_the_day for one in mentions] in ([{"month"}], [{"quarter"}]):
        first = first.replace(year=near[0].year)
        last = date(first.year, last.month, monthrange(first.year, last.month)[1])
    for start, end, _ in sorted(spans, reverse=True):
        question = f"{question[:start]} , {_POSSESSIVE.sub('', question[end:])}"
    return Period((first, max(first, min(last, today))), " ".join(question.split()))


def _days_of(mention: DateMention, today: date) -> Days | None:
    if mention.day is None or mention.form == "time" or not (mention.is_sure or mention.parts.month):
        return None
    # Russian writes "марта", the month, with a small letter, and "Марта", the name, with a capital.
    if not mention.is_sure and mention.text.istitle() and not mention.text[0].isascii():
        return None
    if mention.parts.edge and mention.day <= today and mention.day.day == 1:  # "Since the start of the year".
        return mention.day, today
    return mention.first or mention.day, mention.day


def _bounded(days: Days, before: str, today: date) -> Days:
    """Apply a "since", "before" or "until" that stands at the end of `before`, or before its article."""
    said = set(re.findall(r"\w+", before.lower())[-2:])
    if said & words.listed("time.since"):
        return days[0], today
    if said & words.listed("time.before"):
        return date.min, days[0] - timedelta(days=1)
    return (date.min, days[1]) if said & words.listed("time.until") else days


def first_day(question: str, today: date) -> date | None:
    """Return how far back a question reaches, whether or not that narrows the search. None if it names no time."""
    days = [one.days[0] for one in _periods(question, today)]
    days += [date(int(year), 1, 1) for year in _YEAR.findall(question)]
    days += [date.min] * words.has("time.long_ago", question)
    if not days:
        # A bare month or date may well lie ahead.
        days = [first for first, _ in named_in(question, today) if first <= today]
    return min(days, default=None)


def named_in(text: str, written: date) -> list[Days]:
    """Return the days and months that a text names. Without a year, they lie near the day of writing."""
    found = dates.find(text, _start_of(written), doubtful=True)
    named = (one for one in found if one.parts.month or (one.is_sure and one.form == "weekday"))
    return [(one.first or one.day, one.day) for one in named if one.day]


def depends_on_the_day(question: str) -> bool:
    named = (one.parts.of_the_day for one in dates.find(question, _start_of(date(2000, 1, 1))))
    is_counted = any(fields & _COUNTED or not fields & {"month", "quarter", "year"} for fields in named if fields)
    return is_counted or words.has("time.relative", question)


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def _periods(question: str, today: date) -> list[_Named]:
    mentions = dates.find(question, _start_of(today), lean="past")
    return [found for mention in mentions if (found := _period(question, mention, today))]


def _period(question: str, mention: DateMention, today: date) -> _Named | None:
    if mention.day is None or (first := mention.first or mention.day) > today:
        return None
    parts, fields = mention.parts, mention.parts.of_the_day
    before = re.search(r"(\w*)[ -]*\Z", question[max(0, mention.start - 20) : mention.start])
    word, start = (before[1].lower(), mention.start - len(before[0])) if before else ("", mention.start)
    is_since, is_within = word in words.listed("time.since"), word in words.listed("time.within")
    if parts.span:
        is_over, last = True, today
        if not parts.span.is_stretch or parts.span.amount > 0:
            return None
    elif len(fields) == 1 and fields <= _COUNTED:
        is_over, last = mention.day < today, min(mention.day, today)
    elif fields and fields - {"since"} <= _NAMED:
        is_over, last = False, mention.day
        is_prefixed = f"{mention.text[0]}-" in words.listed("time.within")
        if not (is_since or is_within or is_prefixed or parts.shift or parts.since):
            return None
    else:
        return None
    days = first, today if is_since and not parts.since else last
    start = start if is_since or (is_within and not fields <= _COUNTED) else mention.start
    return _Named(days, start, mention.end, is_over, word in words.listed("time.about"))
