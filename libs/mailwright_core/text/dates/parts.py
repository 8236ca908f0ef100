"""Defines what a phrase says about a day or an hour, before any calendar is asked."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

_OF_THE_HOUR = {"clock", "is_exact", "daypart", "zone", "until"}
_DATE = {"day", "month", "year", "is_swappable"}
# The fields that can describe one day together.
_SHAPES = (
    {"weekday", "shift", "offset", *_DATE},
    {"weekday", "weeks", *_DATE},
    {"weekday", "weekends"},
    {"weekday", "week", "year"},
    {"weekday", "span"},
    {"offset", "span"},
    {"weekday", "day", "months"},
    {"weekday", "day", "month", "years"},
    {"holiday", "year", "shift"},
    *({within, "month", "year", "shift"} for within in ("edge", "nth")),
    *(
        {within, named, year}
        for within in ("edge", "nth")
        for named in ("month", "quarter")
        for year in ("year", "years")
    ),
    *({within, period} for within in ("edge", "nth") for period in ("week", "weeks", "months", "quarters")),
)


class Span(NamedTuple):
    count: float
    """Negative for the past."""
    unit: str
    is_stretch: bool = False
    """Whether all the days up to its end are meant, as in "within a week" or "the last ten days"."""


@dataclass(frozen=True)
class Parts:
    year: int | None = None
    month: int | None = None
    day: int | None = None
    is_swappable: bool | None = None
    """Whether day and month may be the other way round, as in 03/04."""
    weekday: int | None = None
    is_repeated: bool | None = None
    """Whether every such weekday is meant."""
    shift: str | None = None
    """Which weekday, month or holiday of that name: "next", "last" and the other keys of `words.shift`."""
    offset: int | None = None
    """Days from today. The five fields that follow count from the present period likewise."""
    weeks: int | None = None
    weekends: int | None = None
    months: int | None = None
    quarters: int | None = None
    years: int | None = None
    week: int | None = None
    quarter: int | None = None
    holiday: str | None = None
    edge: str | None = None
    """The "start", "middle" or "end" of the period."""
    nth: tuple[int, int | str] | None = None
    """Which weekday or unit of the period. The last is -1."""
    span: Span | None = None
    base: "Parts | None" = None
    """The day that the span counts from, if that is not today."""
    since: "Parts | None" = None
    """The first day of a range."""
    is_unknown: bool | None = None
    clock: tuple[int, int] | None = None
    is_exact: bool | None = None
    """Whether the hour is surely one of 24. If False, a small one is taken for the afternoon.

    If None, as for "5:30" in a language that counts to 24, only a part of the day moves it.
    """
    daypart: str | None = None
    zone: str | None = None
    until: "Parts | None" = None
    """The end of a range of hours."""

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def of_the_day(self) -> set[str]:
        """The names of the given fields, without those of the hour."""
        return self.given.keys() - _OF_THE_HOUR

    def joined(self, later: Self) -> Self | None:
        """Return what both say together, or None if they cannot speak of one moment."""
        mine, theirs = self.given, later.given
        if mine.keys() & theirs.keys():
            return None
        both = type(self)(**mine, **theirs)
        if not (self.of_the_day and later.of_the_day):
            return both
        fields = both.of_the_day
        if later.edge or later.nth or not any(fields <= shape for shape in _SHAPES):
            return None
        if both.span and (both.span.is_stretch or both.span.unit not in ("day", "week") or both.base):
            return None
        if self.span and (self.span.unit != "week" or later.weekday is None):
            return None
        # "Friday in March" and "today, 2026" name no single day.
        return None if fields & {"weekday", "offset"} and fields & _DATE and both.day is None else both


class Piece(NamedTuple):
    """Parts, and the tokens that say them."""

    start: int
    end: int
    parts: Parts
    weight: int
    """A phrase counts if its pieces add up to SURE."""


SURE, WEAK, ASIDE = 2, 1, 0
