"""Reads when the owner wants to be reminded: "tomorrow at 3", "in 20 min", "next week"."""

from datetime import date, datetime, time, timedelta

from mailwright_core.text.dates import DateMention, find

_HOURS = {"afternoon": time(14), "end": time(17), "evening": time(18), "night": time(21)}
_MOST_OTHER_WORDS = 2


def read(phrase: str, now: datetime, country: str | None = None) -> tuple[date, time | None] | None:
    """Return the day, and the hour if one is meant. None unless the phrase is just that, and lies ahead."""
    mentions = find(phrase, now, country=country, lean="future", doubtful=True)
    if len(mentions) != 1 or (mention := mentions[0]).day is None:
        return None
    if len((phrase[: mention.start] + phrase[mention.end :]).split()) > _MOST_OTHER_WORDS:
        return None
    day, hour = mention.first or mention.day, mention.time or _HOURS.get(mention.parts.daypart or "")
    if mention.form == "time" and hour:
        return _next_time(mention, hour, now)
    is_ahead = day > now.date() or (day == now.date() and hour is not None and hour > now.time())
    return (day, hour) if is_ahead else None


def _next_time(mention: DateMention, hour: time, now: datetime) -> tuple[date, time]:
    """Return when the clock next shows an hour. "At 7", typed at noon, is this evening."""
    may_be_later = hour.hour < 12 and not mention.parts.is_exact and not mention.parts.daypart
    today = [hour, hour.replace(hour=hour.hour + 12)] if may_be_later else [hour]
    return next(((now.date(), one) for one in today if one > now.time()), (now.date() + timedelta(days=1), hour))
