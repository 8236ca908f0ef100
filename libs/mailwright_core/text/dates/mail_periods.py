"""Reads the days whose mail the owner means, as in "last week's" or "older than a month"."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from mailwright_core.languages import alternation, entries
from mailwright_core.text import dates
from mailwright_core.text.dates.lexicon import lexicons, plain
from mailwright_core.text.dates.parts import Span

_DAY = timedelta(days=1)
_YEAR = re.compile(r"(?<![\d./])(?:19|20)\d\d(?!\d|[./]\d)")
# In this order, so that "not older than" is not read as "older than".
_CUES = ("newer", "older", "until", "before", "since", "after", "within")
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_DAYS = {"day": 1, "week": 7}


@dataclass(frozen=True)
class MailPeriod:
    """Both days count. None leaves that end open."""

    first: date | None = None
    last: date | None = None


class UnclearPeriod(Exception):
    def __init__(self, words: str) -> None:
        self.words = words


class _Named(NamedTuple):
    """Words that name days: either a span back from today, or the days themselves."""

    start: int
    end: int
    days: MailPeriod | None = None
    span: Span | None = None
    is_range: bool = False


def read(text: str, now: datetime) -> MailPeriod:
    """Read a sentence that may name a period. Raises `UnclearPeriod` for words of time that give none."""
    rest = text = " ".join(text.split())
    found: list[tuple[str, MailPeriod]] = []
    for named in _all_named(text, now):
        cue, begin = _cue_before(text, named.start)
        if (period := _period(named, "" if named.is_range else cue, now.date())) is None:
            raise UnclearPeriod(text[begin : named.end])
        found.append((cue, period))
        rest = rest[:begin] + " " * (named.end - begin) + rest[named.end :]
    vague = [] if found else _pattern("vague", r"(?<!\w){}(?!\w)").findall(rest)
    if unread := [*vague, *filter(_is_a_month_or_number, re.findall(r"\w+", rest))]:
        raise UnclearPeriod(unread[0])
    if (period := _joined(found)) is None:
        raise UnclearPeriod(text)
    return period


def _all_named(text: str, now: datetime) -> list[_Named]:
    """Find the dates, and what counts as one only here: a bare year, and a bare unit after a cue."""
    found = [_of(one) for one in dates.find(text, now, lean="past", doubtful=True) if one.parts.of_the_day]
    bare = [
        _Named(*year.span(), MailPeriod(date(int(year[0]), 1, 1), date(int(year[0]), 12, 31)))
        for year in _YEAR.finditer(text)
    ]
    for unit in ("week", "month", "year"):
        places = (one.span() for one in _pattern(f"one_{unit}", r"(?<!\w){}(?!\w)").finditer(text))
        bare += [_Named(start, end, span=Span(1, unit)) for start, end in places if _cue_before(text, start)[0]]
    found += [one for one in bare if not any(other.start <= one.start < other.end for other in found)]
    return sorted(found, key=lambda one: one.start)


def _of(mention: dates.DateMention) -> _Named:
    parts = mention.parts
    if parts.span:
        return _Named(mention.start, mention.end, span=None if parts.base else parts.span)
    days = MailPeriod(mention.first or mention.day, mention.day)
    return _Named(mention.start, mention.end, days, is_range=bool(parts.since))


def _cue_before(text: str, start: int) -> tuple[str, int]:
    """Return the kind of the words that lead up to a place, and where they begin."""
    for cue in _CUES:
        # The reader of dates takes some cues for a part of the date, as the "за" of "старші за місяць".
        for match in _pattern(cue, r"(?<!\w){}(?:(?<=-)|(?!\w))[ -]*").finditer(text):
            between = text[match.end() : start].strip()
            if match.start() <= start and (not between or _pattern("articles", "{}").fullmatch(between)):
                return cue, match.start()
    return "", start


def _period(named: _Named, cue: str, today: date) -> MailPeriod | None:
    first, last = (named.days.first, named.days.last) if named.days else (None, None)
    if (span := named.span) and (cue or span.amount < 0):
        first = _ago(abs(span.amount), span.unit, today)
        last = today if cue == "within" or (span.is_stretch and not cue) else first
    if first is None or last is None:
        return None
    match cue:
        case "older" | "before":
            return MailPeriod(last=first - _DAY)
        case "until":
            return MailPeriod(last=last)
        case _ if first > today:
            return None
        case "newer" | "since":
            return MailPeriod(first)
        case "after":
            return MailPeriod(last + _DAY)
    return MailPeriod(first, min(last, today))


def _ago(amount: float, unit: str, today: date) -> date | None:
    months, days = amount * _MONTHS.get(unit, 0), amount * _DAYS.get(unit, 0)
    if not 0 < months + days < 10_000:
        return None
    day: date = today - relativedelta(months=int(months), days=round(days + months % 1 * 30))
    return day


def _joined(found: list[tuple[str, MailPeriod]]) -> MailPeriod | None:
    """Join two periods: the ends of a range, one that is bounded by an open one, or two that follow each other."""
    if len(found) != 2:
        return None if found[2:] else found[0][1] if found else MailPeriod()
    (_, one), (cue, other) = sorted(found, key=lambda pair: pair[1].first or date.max)
    if one.first is None or other.last is None or one.first > other.last:
        return None
    if other.first is None:
        return MailPeriod(one.first, other.last if cue == "until" else min(one.last or date.max, other.last))
    return MailPeriod(one.first, max(one.last, other.last)) if one.last and other.first <= one.last + _DAY else None


def _is_a_month_or_number(word: str) -> bool:
    return word.isdecimal() or any("month" in lexicon.words.get(plain(word), ()) for lexicon in lexicons())


@cache
def _pattern(key: str, frame: str) -> re.Pattern[str]:
    return re.compile(frame.format(alternation(entries("filing", f"period.{key}"))), re.IGNORECASE)
