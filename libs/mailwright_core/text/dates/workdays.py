"""Counts working days, which skip the weekend and public holidays."""

from collections.abc import Collection, Container
from datetime import date, timedelta, tzinfo
from functools import cache


def country_of(zone: tzinfo) -> str | None:
    """Return the code of the country that a time zone lies in, such as "DE". UTC has none."""
    from babel.core import get_global

    name = str(zone)
    countries = get_global("zone_territories")
    country = str(countries.get(name) or countries.get(get_global("zone_aliases").get(name, ""), ""))
    return country if country.isalpha() and country != "ZZ" else None


def is_workday(day: date, weekend: Collection[int], country: str | None) -> bool:
    return day.weekday() not in weekend and day not in _holidays(country, day.year)


def add(day: date, count: int, weekend: Collection[int], country: str | None) -> date:
    step = timedelta(days=1 if count > 0 else -1)
    for _ in range(abs(count)):
        day += step
        while not is_workday(day, weekend, country):
            day += step
    return day


@cache
def _holidays(country: str | None, year: int) -> Container[date]:
    if country is None:
        return ()
    import holidays  # It takes a while to import, and few mails need it.

    try:
        return frozenset(holidays.country_holidays(country, years=year))
    except NotImplementedError:
        return ()
