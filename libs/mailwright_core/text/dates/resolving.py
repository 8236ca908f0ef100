"""Works out the days and the hour that a phrase's parts stand for."""

from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from mailwright_core.text.dates import workdays
from mailwright_core.text.dates.day_rules import SHIFTS
from mailwright_core.text.dates.parts import Parts, Span
from mailwright_core.text.dates.phrases import Lean

Days = tuple[date, date]
"""The first and the last, which are the same for a single day."""

_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)
# How many days back a date without a year may lie: if that is within this year, and if it is in the last.
_LOOK_BACK: dict[Lean | None, tuple[int, int]] = {"future": (90, 31), None: (150, 90), "past": (365, 335)}
_NEAR = range(-31, 63)
_LAST_AFTERNOON_HOUR = 6


class Unreadable(ValueError):
    """The phrase gives no certain day."""


@dataclass(frozen=True)
class Calendar:
    written: datetime
    weekend: tuple[int, ...]
    country: str | None
    month_first: bool | None
    lean: Lean | None

    @property
    def today(self) -> date:
        return self.written.date()

    def resolve(self, parts: Parts) -> tuple[Days, time | None]:
        """Raise ValueError or OverflowError if the calendar has no such day."""
        if parts.span and parts.span.unit in ("minute", "hour") and not parts.base:
            length = timedelta(**{f"{parts.span.unit}s": parts.span.count})
            moment = (self.written.astimezone(UTC) + length).astimezone(self.written.tzinfo)
            return (moment.date(), moment.date()), moment.time().replace(second=0, microsecond=0)
        (first, last), hour = self._range(parts) if parts.since else self._days(parts), hour_of(parts)
        if hour and not parts.of_the_day and self.lean == "future" and hour.hour < 12 and self.written.hour >= 15:
            first = last = last + _DAY  # "By 7 am", written in the evening.
        if parts.zone and hour is not None and first == last:
            here = datetime.combine(last, hour, ZoneInfo(parts.zone)).astimezone(self.written.tzinfo)
            # The sender's Friday is not shown as Saturday.
            return ((here.date(), here.date()), here.time()) if here.date() <= last else ((last, last), None)
        return (first, last), hour

    def _days(self, parts: Parts) -> Days:
        if parts.is_unknown:
            raise Unreadable
        if parts.span:
            day = self._counted(parts, parts.span)
            return (day, self.today) if parts.span.is_stretch and day < self.today else (day, day)
        if parts.day:
            day = self._date(parts, parts.day)
        elif parts.holiday:
            day = self._in_some_year(parts, (_holiday(parts.holiday, year) for year in self._years(parts)))
        elif parts.offset is not None:
            day = _on_weekday([self.today + parts.offset * _DAY], parts.weekday)[0]
        elif period := self._period(parts):
            return self._within(period, parts)
        else:
            day = self.today if parts.weekday is None else self._weekday(parts.weekday, parts.shift)
        return day, day

    def _range(self, parts: Parts) -> Days:
        assert parts.since
        since, until = parts.since, replace(parts, since=None)
        if until.day and not until.month and since.month:
            until = replace(until, month=since.month, year=since.year)
        last = self._days(until)[1]
        if since.day and not since.month:
            return last.replace(day=since.day) - relativedelta(months=since.day > last.day), last
        if since.month and not since.year:
            first = self._days(replace(since, year=last.year, weekday=None))[0]
            if first > last and not until.year and (start := self._days(since)[0]) > last:
                return start, last + relativedelta(years=1)
            return first - relativedelta(years=first > last), last
        first = self._days(since)[0]
        if first > last and until.of_the_day == {"weekday"}:
            last += _WEEK
        return min(first, last), last

    def _date(self, parts: Parts, day: int) -> date:
        if parts.month is None:
            return self._day_of_month(parts, day)
        orders = [(parts.month, day), (day, parts.month)] if parts.is_swappable else [(parts.month, day)]
        if parts.is_swappable and self.month_first is not None:
            orders = [orders[self.month_first]]
        readings = []
        for month, number in orders:
            with suppress(Unreadable):
                dates = _existing((year, month, number) for year in self._years(parts))
                likely = self._in_some_year(parts, dates)
                near = (one for one in dates if abs(one - self.today) < 183 * _DAY)
                readings.append(_on_weekday([likely, *near], parts.weekday)[0])
        if len(readings) > 1:
            readings = [one for one in readings if (one - self.today).days in _NEAR]
            if self.lean == "future":
                readings = [one for one in readings if one >= self.today]
        if len(readings) != 1:
            raise Unreadable
        return readings[0]

    def _day_of_month(self, parts: Parts, day: int) -> date:
        if parts.months is not None:
            return _on_weekday([(self.today + relativedelta(months=parts.months)).replace(day=day)], parts.weekday)[0]
        months = (self.today + relativedelta(months=ahead) for ahead in (-1, 0, 1))
        dates = _existing((month.year, month.month, day) for month in months)
        coming, gone = [one for one in dates if one >= self.today], [one for one in dates if one < self.today]
        if self.lean == "past" or parts.shift == "last":
            return _on_weekday(gone[-1:] + coming[:1], parts.weekday)[0]
        recent = [one for one in gone if parts.weekday is not None and self.today - one <= 2 * _WEEK]
        return _on_weekday(coming[:1] + recent + coming[1:], parts.weekday)[0]

    def _years(self, parts: Parts) -> list[int]:
        if parts.year or parts.years is not None:
            return [parts.year or self.today.year + (parts.years or 0)]
        return [self.today.year + ahead for ahead in (-1, 0, 1)]

    def _in_some_year(self, parts: Parts, dates: Iterable[date]) -> date:
        """Choose among the same day in successive years."""
        choices, today = list(dates), self.today
        if not choices:
            raise Unreadable
        shift = None if parts.weekday is not None else parts.shift
        if shift == "last":
            return max((one for one in choices if one < today), default=choices[0])
        back = (0, 0) if shift in ("next", "coming") else _LOOK_BACK[self.lean]
        if self.lean == "past":
            return max((one for one in choices if one <= today + 30 * _DAY), default=choices[0])
        return next((one for one in choices if (today - one).days <= back[one.year < today.year]), choices[-1])

    def _weekday(self, weekday: int, shift: str | None) -> date:
        if shift == "next":
            return _next(weekday, self._week(1)[0])
        # Whoever means today says so, and does not name the weekday.
        if shift in ("last", "before_last") or (shift is None and self.lean == "past"):
            return _next(weekday, self.today - _WEEK) - _WEEK * (shift == "before_last")
        return _next(weekday, self.today + _DAY) + _WEEK * (shift == "after_next")

    def _week(self, ahead: int) -> Days:
        first = _next((self.weekend[-1] + 1) % 7, self.today - 6 * _DAY) + ahead * _WEEK
        return first, first + 6 * _DAY

    def _period(self, parts: Parts) -> Days | None:
        today = self.today
        if parts.weeks is not None:
            return self._week(parts.weeks)
        if parts.weekends is not None:
            last = self._week(parts.weekends)[1]
            return last - _DAY, last
        if parts.week:
            mondays = (date.fromisocalendar(year, 1, 1) + (parts.week - 1) * _WEEK for year in self._years(parts))
            monday = self._in_some_year(parts, mondays)
            return monday, monday + 6 * _DAY
        if parts.months is not None:
            return _months(today + relativedelta(months=parts.months), 1)
        if parts.quarters is not None:
            return _months(today + relativedelta(months=3 * parts.quarters - (today.month - 1) % 3), 3)
        if parts.month or parts.quarter:
            month, length = (parts.month, 1) if parts.month else (3 * (parts.quarter or 1) - 2, 3)
            periods = [_months(date(year, month, 1), length) for year in self._years(parts)]
            if self.lean == "past" and not parts.shift:
                return max((one for one in periods if one[0] <= today), default=periods[0])
            if parts.shift and SHIFTS[parts.shift] > 0:
                return next((one for one in periods if one[0] > today), periods[-1])
            last = self._in_some_year(parts, (one[1] for one in periods))
            return next(one for one in periods if one[1] == last)
        if parts.year or parts.years is not None:
            return _months(date(self._years(parts)[0], 1, 1), 12)
        return None

    def _within(self, period: Days, parts: Parts) -> Days:
        """Narrow a period to the day or the part of it that is named."""
        first, last = period
        is_week = last - first < _WEEK
        if parts.nth:
            return self._nth(period, *parts.nth)
        if parts.weekday is not None:
            day = _next(parts.weekday, first)
        elif parts.edge == "start":
            day = first
        elif parts.edge == "middle":
            day = (
                first + 2 * _DAY
                if is_week
                else first.replace(day=15)
                if first.month == last.month
                else first + (last - first) / 2
            )
        elif parts.edge == "end":
            day = last - len(self.weekend) * _DAY if last - first == 6 * _DAY else last
            day = last if day < self.today <= last else day
        else:
            return period
        return day, day

    def _nth(self, period: Days, place: int, what: int | str) -> Days:
        first, last = period
        days = [first + ahead * _DAY for ahead in range((last - first).days + 1)]
        if what == "workday":
            days = [day for day in days if workdays.is_workday(day, self.weekend, self.country)]
        elif what != "day":
            weekday = {"week": (self.weekend[-1] + 1) % 7, "weekend": self.weekend[0]}.get(str(what), what)
            days = [day for day in days if day.weekday() == weekday]
        if abs(place) > len(days):
            raise Unreadable
        day = days[place - (place > 0)]
        return day, min(day + {"week": 6, "weekend": 1}.get(str(what), 0) * _DAY, last)

    def _counted(self, parts: Parts, span: Span) -> date:
        start = self._days(parts.base)[1] if parts.base else self.today + (parts.offset or 0) * _DAY
        if span.unit == "weekday" and parts.weekday is not None:
            weeks = span.count - 1 if span.count > 0 else span.count
            return _next(parts.weekday, start + _DAY * (span.count > 0)) + weeks * _WEEK
        if span.unit == "workday":
            return workdays.add(start, int(span.count), self.weekend, self.country)
        if months := {"month": 1, "quarter": 3, "year": 12}.get(span.unit):
            whole, rest = divmod(span.count * months, 1)
            return start + relativedelta(months=int(whole), days=int(rest * 30))
        day = start + timedelta(**{f"{span.unit}s": span.count})
        if parts.weekday is None:
            return day
        # "Tuesday in three weeks" lies in the week that is three from this one.
        return _next(parts.weekday, replace(self, written=datetime.combine(day, time()))._week(0)[0])


def hour_of(parts: Parts) -> time | None:
    """Return the hour on a clock of 24. Midnight is the last minute of its day."""
    if parts.clock is None:
        return None
    hour, minute = parts.clock
    if hour <= 12 and not parts.is_exact:
        if parts.daypart == "night":
            hour += 12 * (hour > _LAST_AFTERNOON_HOUR)
        elif parts.daypart in ("afternoon", "evening"):
            hour += 12 * (hour < (7 if parts.daypart == "afternoon" else 13))
        elif parts.daypart != "morning" and parts.is_exact is False:
            hour += 12 * (1 <= hour <= _LAST_AFTERNOON_HOUR)
    return time(23, 59) if hour == 24 else time(hour, minute)


def _next(weekday: int, start: date) -> date:
    return start + (weekday - start.weekday()) % 7 * _DAY


def _on_weekday(dates: list[date], weekday: int | None) -> list[date]:
    if not (fitting := [one for one in dates if weekday in (None, one.weekday())]):
        raise Unreadable
    return fitting


def _existing(dates: Iterable[tuple[int, int, int]]) -> list[date]:
    return [date(year, month, day) for year, month, day in dates if day <= monthrange(year, month)[1]]


def _months(start: date, count: int) -> Days:
    first = start.replace(day=1)
    return first, first + relativedelta(months=count, days=-1)


def _holiday(rule: str, year: int) -> date:
    match rule.split():
        case ["easter", days]:
            return date.fromordinal(easter(year).toordinal() + int(days))
        case [month, place, weekday]:
            first, last = _months(date(year, int(month), 1), 1)
            start = first + (int(place) - 1) * _WEEK if int(place) > 0 else last - 6 * _DAY
            return _next(int(weekday), start)
    month, day = rule.split("-")
    return date(year, int(month), int(day))
