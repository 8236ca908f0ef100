"""Finds the days and hours that a text names, in any of the languages. Whether one binds anybody is not judged here.

The text is split into tokens and tagged by each language's dates.toml. Rules read pieces such as a date, a weekday or
an hour from them, neighbouring pieces join into a phrase, and a calendar resolves that from the time of writing.
"""

import datetime as dt
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from mailwright_core.languages import traits
from mailwright_core.text.dates import phrases
from mailwright_core.text.dates.parts import Parts
from mailwright_core.text.dates.phrases import Lean, Phrase
from mailwright_core.text.dates.resolving import Resolver, hour_of
from mailwright_core.text.dates.workdays import country_of

__all__ = ["DateMention", "Form", "Lean", "country_of", "find"]

Form = Literal["date", "weekday", "relative", "span", "period", "time"]

_MONTH_FIRST_COUNTRIES = ("US", "PH", "PR")
_SLASHED = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)")


@dataclass(frozen=True)
class DateMention:
    start: int
    end: int
    text: str
    """The writer's words, without a leading "by"."""
    day: dt.date | None
    """The last day of a period or a range. None if it cannot be read for sure."""
    time: dt.time | None
    """The hour in the zone of `written`, if one is named or counted to. Of a range of hours, the first."""
    first: dt.date | None
    """The first day of a period or a range."""
    form: Form
    """An hour with no day is a "time", on the day of writing."""
    parts: Parts = field(default=Parts(), compare=False, repr=False)
    """What the words themselves say."""
    is_sure: bool = True
    """False only for what `doubtful` adds."""


def find(
    text: str,
    written: dt.datetime,
    *,
    language: str | None = None,
    country: str | None = None,
    month_first: bool | None = None,
    lean: Lean | None = None,
    doubtful: bool = False,
) -> list[DateMention]:
    """Return the mentions in a text, in order and not overlapping.

    `written` is aware, in the owner's zone. `language` is a hint; all languages are tried. `country` gives the public
    holidays, and with `month_first` the order of 03/04 in English. `lean` says which way "March" or "Monday" lies.
    `doubtful` is for a text that is known to name a time, where "45m" or "Sat" alone will do.
    """
    found = phrases.read(text, language, doubtful=doubtful)
    if month_first is None:
        month_first = _order_shown(text, found)
    if month_first is None and country:
        month_first = country in _MONTH_FIRST_COUNTRIES
    mentions = []
    for phrase in found:
        order = month_first if traits(phrase.language).month_first else False
        weekend = traits(language or phrase.language).weekend
        resolver = Resolver(written, weekend, country, order, lean or phrase.lean)
        mention = _mention(text, phrase, resolver)
        # "Tomorrow, Friday" is one day if the calendar agrees, and otherwise two.
        is_two = mention.day is None and phrase.parts.of_the_day == {"offset", "weekday"}
        mentions += [_mention(text, half, resolver) for half in phrase.apart()] if is_two else [mention]
    return mentions


def _order_shown(text: str, found: list[Phrase]) -> bool | None:
    """Tell from a date such as 3/23 whether the writer puts the month first."""
    dated = (
        _SLASHED.search(text, phrase.start, phrase.end)
        for phrase in found
        if phrase.parts.month and not phrase.parts.since
    )
    orders = {
        int(pair[2]) > 12
        for pair in dated
        if pair and max(int(pair[1]), int(pair[2])) > 12 and min(int(pair[1]), int(pair[2])) <= 12
    }
    return orders.pop() if len(orders) == 1 else None


def _mention(text: str, phrase: Phrase, resolver: Resolver) -> DateMention:
    first = last = None
    hour = hour_of(phrase.parts)
    with suppress(ValueError, OverflowError):
        (first, last), hour = resolver.resolve(phrase.parts)
    words = text[phrase.start : phrase.end]
    return DateMention(
        phrase.start,
        phrase.end,
        words,
        last,
        hour,
        None if first == last else first,
        _form(phrase.parts),
        phrase.parts,
        phrase.is_sure,
    )


def _form(parts: Parts) -> Form:
    fields = parts.of_the_day
    if parts.since:
        return "period"
    if parts.day or parts.holiday or (parts.nth and parts.nth[1] not in ("week", "weekend")):
        return "date"
    if "weekday" in fields and "offset" not in fields:
        return "weekday"
    if parts.span or parts.is_unknown:
        return "span"
    if "offset" in fields or not (fields or parts.clock):
        return "relative"
    return "period" if fields else "time"
