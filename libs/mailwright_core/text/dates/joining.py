"""Joins neighbouring pieces that speak of one moment, of a span and its start, or of a range."""

from collections.abc import Iterator
from dataclasses import replace

from mailwright_core.text.dates import date_rules, hour_rules, period_rules, span_rules
from mailwright_core.text.dates.parts import ASIDE, SURE, DatePiece, Parts, Span
from mailwright_core.text.dates.passage import TaggedText
from mailwright_core.text.dates.rules import Rules

_RULES = Rules(date_rules.RULES, period_rules.RULES, hour_rules.RULES, span_rules.RULES)
_BETWEEN_DAYS = (",", "(", "-", "the", "of", "link")
_BESIDE_HOURS = (*_BETWEEN_DAYS, ")", ":", "on", "at", "by", "joint")
_MOST_JOINTS, _EVENT_WORDS = 4, 4


def scan(passage: TaggedText, least: int) -> Iterator[tuple[DatePiece, list[DatePiece]]]:
    """Yield each phrase of at least that weight, as a whole and in its pieces."""
    end = 0
    for at, tags in enumerate(passage.tags):
        if at < end or not tags or not (pieces := _longest(passage, at)):
            continue
        whole, pieces = _ranged(passage, *_anchored(passage, *_beside_a_date(passage, joined(pieces), pieces)))
        if whole.weight >= least:
            yield whole, pieces
            end = whole.end


def _longest(passage: TaggedText, at: int) -> list[DatePiece]:
    """Return the longest row of pieces that starts here and speaks of one moment."""
    rows = [_grown(passage, first) for first in _RULES.pieces(passage, at) if not first.parts.zone]
    whole = (row for row in rows if row and _is_complete(joined(row).parts))
    return max(whole, key=_merit, default=[])


def _merit(row: list[DatePiece]) -> tuple[int, ...]:
    whole = joined(row)
    return whole.end, len(whole.parts.of_the_day), -len(row), whole.weight


def _grown(passage: TaggedText, first: DatePiece) -> list[DatePiece]:
    pieces, parts = [first], first.parts
    while step := _next_piece(passage, pieces[-1], parts):
        piece, parts = step
        pieces.append(piece)
    return pieces


def _next_piece(passage: TaggedText, last: DatePiece, parts: Parts) -> tuple[DatePiece, Parts] | None:
    at, is_tight = last.end, True
    for _ in range(_MOST_JOINTS + 1):
        pieces = _RULES.pieces(passage, at)
        for piece in pieces:
            if piece.end < pieces[0].end and pieces[0].weight >= SURE:  # The 23 of "23 May" is no hour.
                break
            if _may_follow(passage, last, parts, piece, is_tight) and (both := parts.joined(piece.parts)):
                return piece, both
        after = passage.skip(at, *_BESIDE_HOURS)
        if after == at:
            break
        is_tight = is_tight and passage.has(at, *_BETWEEN_DAYS)
        at = passage.skip(at, *_BETWEEN_DAYS) if is_tight else after
    return None


def _may_follow(passage: TaggedText, last: DatePiece, parts: Parts, piece: DatePiece, is_tight: bool) -> bool:
    """Check what stands between two pieces. `is_tight` says that it is no more than a comma, "of" or the like."""
    later = piece.parts
    if later.zone:
        return bool(last.parts.clock)
    if later.span and piece.weight < SURE:
        return False
    if parts.of_the_day == {"day"} and (later.month or later.months is not None):
        return is_tight and "," not in passage.words[last.end : piece.start]
    if parts.of_the_day == {"day"} and last.weight == ASIDE:
        return False
    return is_tight or not (
        (later.of_the_day and parts.of_the_day) or (later.given.keys() == {"daypart"} and parts.clock)
    )


def joined(pieces: list[DatePiece]) -> DatePiece:
    given = {name: value for piece in pieces for name, value in piece.parts.given.items()}
    return DatePiece(pieces[0].start, pieces[-1].end, Parts(**given), sum(piece.weight for piece in pieces))


def _is_complete(parts: Parts) -> bool:
    return parts.of_the_day not in ({"edge"}, {"nth"})


def _beside_a_date(passage: TaggedText, whole: DatePiece, pieces: list[DatePiece]) -> tuple[DatePiece, list[DatePiece]]:
    """Read "the Monday after Easter" and "the second Friday before 1 May"."""
    at = passage.skip(whole.end, "after", "before")
    if whole.parts.given.keys() != {"weekday"} or at == whole.end or not (row := _longest(passage, at)):
        return whole, pieces
    base, place = joined(row), passage.value(whole.start - 1, "nth")
    if not (base.parts.holiday or (base.parts.day and (place or passage.follows(whole.start, "the")))):
        return whole, pieces
    span = Span((place or 1) * (-1 if passage.has(whole.end, "before") else 1), "weekday")
    parts = replace(whole.parts, span=span, base=base.parts)
    return DatePiece(whole.start - bool(place), base.end, parts, SURE), pieces + row


def _anchored(passage: TaggedText, whole: DatePiece, pieces: list[DatePiece]) -> tuple[DatePiece, list[DatePiece]]:
    """Read what a span counts from: "a week from Friday", "within 14 days of receipt", "3 days before departure"."""
    span = whole.parts.span
    if span is None or span.amount < 0 or whole.parts.of_the_day != {"span"}:
        return whole, pieces
    is_limit = passage.has(whole.start, "within", "limit") or (span.is_stretch and whole.weight >= SURE)
    is_back = passage.has(whole.end, "before") and not (
        passage.has(whole.start, "within") and passage.traits.month_first
    )
    at = passage.skip(whole.end, "before") if is_back else passage.skip(whole.end, "after", *["counted_of"] * is_limit)
    if at == whole.end:
        return whole, pieces
    if (row := _longest(passage, passage.skip(at, "the"))) and (base := joined(row)).weight and base.parts.of_the_day:
        counted = span._replace(amount=-span.amount if is_back else span.amount, is_stretch=False)
        parts = Parts(span=counted, base=base.parts, clock=base.parts.clock, is_exact=base.parts.is_exact)
        return DatePiece(whole.start, base.end, parts, SURE), pieces + row
    end = _end_of_event(passage, at)
    if not is_back and passage.later(at, "receipt", _EVENT_WORDS) and not passage.later(at, "goods", _EVENT_WORDS + 1):
        return whole._replace(end=end, weight=SURE), pieces
    if (end == at == whole.end + 1 and not is_back) or (
        span.unit in ("minute", "year") and whole.weight < SURE and not is_back
    ):
        return whole, pieces
    return DatePiece(whole.start, end, Parts(is_unknown=True), SURE), pieces


def _end_of_event(passage: TaggedText, at: int) -> int:
    """Return the place after the first word that is no small one, or this place if there is none."""
    for place in range(at, at + _EVENT_WORDS):
        if not passage.word(place)[:1].isalpha():
            break
        if not passage.has(place, "common", "the", "shift", "of"):
            return place + 1
        if place == at and passage.has(place, "common") and passage.lexicon.bare_units:
            break
    return at


def _ranged(passage: TaggedText, whole: DatePiece, pieces: list[DatePiece]) -> tuple[DatePiece, list[DatePiece]]:
    """Read on over "to" or a dash, if a second day follows."""
    at = passage.skip(whole.end, "to", "-", *["and"] * passage.follows(whole.start, "from"))
    first = whole.parts
    if at == whole.end or first.since or not first.of_the_day & {"day", "month", "weekday"}:
        return whole, pieces
    if passage.earlier(whole.start, "moved", 8) or passage.later(at, "moved", 8):
        return whole, pieces
    row = _longest(passage, passage.skip(at, "the"))
    if not row or (last := joined(row)).parts.since or not last.parts.of_the_day & first.of_the_day - {"year"}:
        return whole, pieces
    return DatePiece(
        whole.start, last.end, replace(last.parts, since=first), max(whole.weight, last.weight)
    ), pieces + row
