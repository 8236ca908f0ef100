"""Reads when the owner wants to be reminded: "tomorrow at 3", "in 20 min", "next week"."""

from datetime import date, datetime, time, timedelta

from mailwright_core.text.dates import DateMention, find
from mailwright_core.text.dates.resolving import hour_of

_HOURS = {"afternoon": time(14), "end": time(17), "evening": time(18), "night": time(21)}


def read(text: str, now: datetime, country: str | None = None) -> tuple[date, time | None] | None:
    """Return the last day ahead that a text names, and the hour if one is meant. None if it names no time to come."""
    every = [one for one in find(text, now, country=country, lean="future", doubtful=True) if one.day]
    hours = [one for one in every if one.form == "time" and _hour(one)]
    days = [one for one in every if one.form != "time"]
    days = [one for one in days if one.is_sure] or days or (_weekday_before(text, hours[-1], now) if hours else [])
    for mention in sorted(days, key=lambda one: (one.time is None, -one.start)):
        # "Tomorrow, and not before 3" names its hour apart.
        day, hour = (
            mention.first or mention.day,
            _hour(mention) or (hour_of(hours[-1].parts) or _hour(hours[-1]) if hours else None),
        )
        if day and (day > now.date() or (day == now.date() and hour is not None and hour > now.time())):
            return day, hour
    return _next_time(hours[-1], now) if hours and not days else None


def _weekday_before(text: str, hour: DateMention, now: datetime) -> list[DateMention]:
    """Read the "sat" of "sat at 10", which in a mail would be a verb. Two letters, as in "so um 10", are too few."""
    words = [word for word in text[: hour.start].split()[-2:] if len(word) > 2]
    return [one for word in words for one in find(word, now, lean="future", doubtful=True) if one.form == "weekday"]


def _hour(mention: DateMention) -> time | None:
    return mention.time or _HOURS.get(mention.parts.daypart or "")


def _next_time(mention: DateMention, now: datetime) -> tuple[date, time]:
    """Return when the clock next shows an hour. "At 7", typed at noon, is this evening."""
    hour = _hour(mention) or time()
    may_be_later = hour.hour < 12 and not mention.parts.is_exact and not mention.parts.daypart
    today = [hour, hour.replace(hour=hour.hour + 12)] if may_be_later else [hour]
    return next(((now.date(), one) for one in today if one > now.time()), (now.date() + timedelta(days=1), hour))
