"""Finds the day by which a document wants something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import chain

from mailwright.enrich.documents import labels, words
from mailwright.enrich.documents.found import FoundValue, only
from mailwright_core.languages import traits
from mailwright_core.text import dates
from mailwright_core.text.page_columns import GAP

_FILLER = rf"(?:[ :,–—-]+{words.any_of('dates', 'filler')}){{0,4}}[ :,.–—-]*\Z"
_DUE, _BY, _ON, _WRITTEN = (
    re.compile(words.word("dates", name).pattern + _FILLER) for name in ("due", "by", "on", "written")
)
_UNRELATED = re.compile(words.word("dates", "unrelated").pattern + r"(?:[^.\n]|\.\d)*\Z")
_PERIOD = re.compile(rf"{words.word('dates', 'since').pattern}[ -]*(?:\d[\d./-]*(?: \w+){{0,2}} )?$|\d[./]\d+\.? $")
_FARTHEST = timedelta(days=183)
_HEAD = 1200
_LOOK_BACK = 80


@dataclass(frozen=True)
class _Reader:
    """Reads the dates of one document."""

    language: str | None
    month_first: bool | None
    written: date | None = None

    def mentions(self, text: str, month_first: bool) -> list[dates.DateMention]:
        start = datetime.combine(self.written or date(2000, 1, 1), time(), UTC)
        return dates.find(text, start, language=self.language, month_first=month_first)

    def days(self, text: str) -> Iterator[tuple[dates.DateMention, FoundValue]]:
        """Yield single dates. One without its year needs the document's own date, and is doubtful."""
        found = self.mentions(text, bool(self.month_first))
        may_differ = self.month_first is None and any(one.parts.is_swappable for one in found)
        for one, other in zip(found, self.mentions(text, True) if may_differ else found, strict=True):
            is_dated = one.parts.year or self.written
            if one.form == "date" and one.parts.month and is_dated and (days := {one.day, other.day} - {None}):
                day = min(filter(None, days))
                yield one, FoundValue(day.isoformat(), one.text, sure=len(days) == 1 and bool(one.parts.year))

    def after(self, cue: re.Pattern[str], text: str) -> Iterator[FoundValue]:
        for mention, day in self.days(text):
            before = text[max(0, mention.start - _LOOK_BACK) : mention.start]
            found = cue.search(before)
            if (
                found
                and not _UNRELATED.search(before)
                and not (cue is _BY and _PERIOD.search(before, 0, found.start()))
            ):
                yield day

    def counted(self, text: str) -> Iterator[date]:
        """Yield the ends of spans such as "within 14 days"."""
        for one in self.mentions(text, bool(self.month_first)):
            span, before = one.parts.span, text[max(0, one.start - _LOOK_BACK) : one.start]
            if one.day and span and span.count > 0 and (span.is_stretch or _DUE.search(before)):
                yield one.day


def due(text: str, demands: list[str], language: str | None) -> FoundValue | None:
    """Return the earliest deadline within the months after the document's own date.

    Failing that, and as doubtful: one that is counted from that date, or any other that is named.
    """
    reader = _Reader(language, _month_first(text, language))
    reader = replace(reader, written=(written := _written(text, reader)))
    named = [*_labelled(text, reader), *(day for one in demands for day in reader.after(_BY, one))]
    visits = filter(words.word("acts", "appear").search, demands)
    named += [day for one in visits for day in reader.after(_ON, one)]
    named.sort(key=lambda day: day.value)
    if written is None:
        return only(named)
    # A reminder also names the deadline that was missed.
    if coming := [day for day in named if written <= date.fromisoformat(day.value) <= written + _FARTHEST]:
        return only(sorted(coming, key=lambda day: day.value == written.isoformat()))
    ends = [end for sentence in demands for end in reader.counted(sentence)] or list(reader.counted(text))
    return FoundValue(min(ends).isoformat(), "", sure=False) if ends else named[-1].doubted() if named else None


def _labelled(text: str, reader: _Reader) -> Iterator[FoundValue]:
    rows_apart = (f"{line}\n" if GAP in line else f"{line} " for line in text.splitlines())
    yield from reader.after(_DUE, "".join(rows_apart))
    for label in labels.find(text, "dates", "due"):
        yield from reader.after(re.compile("^$"), label.below)


def _month_first(text: str, language: str | None) -> bool | None:
    """Decide how to read 03/04/2026. In English, only the document's other dates or its currency can tell."""
    if not traits(language).month_first:
        return False
    pairs = [(int(a), int(b)) for a, b in re.findall(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-]20\d\d", text)]
    orders = {b > 12 for a, b in pairs if max(a, b) > 12}
    currencies = " ".join([*words.named_in(text, "currencies"), *words.named_in(text, "shared")]).split()
    if not orders and currencies and not {"USD", "CAD", "JPY", "CNY", "TWD"} & set(currencies):
        return False
    return orders.pop() if len(orders) == 1 else None


def _written(text: str, reader: _Reader) -> date | None:
    """Return the date with a label, or else the first that ends its line, as in "Berlin, 2 March 2026"."""
    head = text[:_HEAD]
    last = (day for line in head.splitlines() for mention, day in reader.days(line) if mention.end == len(line))
    return next((date.fromisoformat(day.value) for day in chain(reader.after(_WRITTEN, head), last)), None)
