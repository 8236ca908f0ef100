"""Turns dates, weekdays and hours into facts. A year or a day of None is one that the text leaves open."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date, timedelta

from mailwright_core.text.dates import phrases
from mailwright_core.text.dates.parts import Parts
from mailwright_core.text.dates.resolving import hour_of
from mailwright_core.text.facts.fact import Fact, Key

_LOOK_AHEAD = 14
_DECIMAL = re.compile(r"(\d+)\.(\d+)(\.?)")
# "At 3" and "9 to 5" are left to the numbers, which may be hours or not.
_BARE_HOURS = re.compile(r"[\d.]+(?:(?:\W+| \w+ )[\d.]+)?")


def moments(text: str, *, relative: bool = False) -> Iterator[Fact]:
    """Yield dates, weekdays and hours, in order. With `relative`, also words such as "tomorrow"."""
    for phrase in phrases.read(text, doubtful=True):
        for start, end, parts, _ in phrase.pieces:
            words = text[start:end]
            if parts.month and (parts.day or (parts.year and not words[0].isdigit())):  # 12/2026 may be an invoice
                if phrase.is_sure or not re.fullmatch(r"\d+\.\d", words):
                    yield _date(start, words, parts, parts.month)
            elif parts.weekday is not None and (phrase.is_sure or parts.is_repeated):
                yield _fact(start, words, [("weekday", parts.weekday)])
            elif parts.clock and _is_plainly_an_hour(words, parts, phrase.is_sure):
                yield _hours(start, words, parts)
            elif relative and parts.offset is not None:
                yield _fact(start, words, [("days from now", parts.offset)])


def dates(text: str) -> Iterator[Fact]:
    return (fact for fact in moments(text) if any(key[0] == "date" for key in fact.readings[0]))


def either_half(hour: int, minute: int) -> list[Key]:
    """Return both readings of an hour: three o’clock is also 15:00."""
    return [("time", hour, minute), *([("time", hour + 12, minute)] if hour < 12 else [])]


def on_the_calendar(known: set[Key], todays: Collection[date]) -> set[Key]:
    """Return what a calendar adds: the date of "Friday", "tomorrow" and "the 15th", and a date's year and weekday."""
    days = set(todays)
    for today in todays:
        for ahead in range(31):
            day = today + timedelta(ahead)
            is_named = ("weekday", day.weekday()) in known and ahead <= _LOOK_AHEAD
            if is_named or ("days from now", ahead) in known or ("day", day.day) in known:
                days.add(day)
    for key in known:
        match key:
            case ("date", int(year), int(month), int(day_of_month)):
                with suppress(ValueError):
                    days.add(date(year, month, day_of_month))
            case ("undated", int(month), int(day_of_month)):
                days.update(_nearest(month, day_of_month, today) for today in todays)
    return {key for day in days for key in (*_keys(day.year, day.month, day.day), ("weekday", day.weekday()))}


def _nearest(month: int, day: int, today: date) -> date:
    """Pick the year for a day and month. Mail looks further ahead than back."""
    candidates = []
    for year in range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            candidates.append(date(year, month, day))
    return min(candidates, key=lambda each: abs((each - today).days - 90), default=today)


def _fact(start: int, words: str, any_key: list[Key], implies: Collection[Key] = ()) -> Fact:
    return Fact(start, words, tuple(frozenset([key]) for key in any_key), frozenset(implies))


def _date(start: int, words: str, parts: Parts, month: int) -> Fact:
    year, day = parts.year, parts.day
    orders = [(month, day), *([(day, month)] if day and parts.is_swappable else [])]
    keys: list[Key] = [("date", year, *order) for order in orders]
    implied = {key for order in orders for key in _keys(year, *order)}
    implied.update(("undated", *order) for order in orders if year is None)
    if parts.since:
        both = frozenset([*keys, ("date", year, month, parts.since.day)])
        return Fact(start, words, (both,), frozenset([*implied, *_keys(year, month, parts.since.day)]))
    if day and (decimal := _DECIMAL.fullmatch(words)):  # 15.03 may also be a price or a time
        keys += [("number", float(f"{decimal[1]}.{decimal[2]}")), ("time", day, month)]
    return _fact(start, words, keys, implied)


def _is_plainly_an_hour(words: str, parts: Parts, is_sure: bool) -> bool:
    if not any(map(str.isdigit, words)):
        return bool(parts.is_exact) and parts.clock == (12, 0)
    return ":" in words or (is_sure and not _BARE_HOURS.fullmatch(words))


def _hours(start: int, words: str, parts: Parts) -> Fact:
    """Return the fact of an hour. That of a range holds if both its ends do."""
    first = _hour_keys(parts)
    if parts.until is None:
        return _fact(start, words, first)
    readings = tuple(frozenset([one, other]) for one in first for other in _hour_keys(parts.until))
    return Fact(start, words, readings, frozenset())


def _hour_keys(parts: Parts) -> list[Key]:
    hour, (written, minute) = hour_of(parts), parts.clock or (0, 0)
    if hour and (parts.is_exact or parts.daypart):
        return [("time", hour.hour, hour.minute)]
    return either_half(written, minute)


def _keys(year: int | None, month: int, day: int | None) -> list[Key]:
    return [
        ("date", year, month, day),
        ("date", None, month, day),
        ("date", year, month, None),
        ("number", year),
        ("nth", day),
    ]
