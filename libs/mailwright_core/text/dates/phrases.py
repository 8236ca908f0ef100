"""Joins neighbouring pieces into phrases, and chooses among the languages' readings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from mailwright_core.text.dates import day_rules, hour_rules, span_rules
from mailwright_core.text.dates.lexicon import Lexicon, lexicons
from mailwright_core.text.dates.parts import ASIDE, SURE, Parts, Piece, Span
from mailwright_core.text.dates.passage import Passage
from mailwright_core.text.dates.rules import Rules
from mailwright_core.text.dates.tokens import number_tags, split

Lean = Literal["past", "future"]

_RULES = Rules(day_rules.RULES, hour_rules.RULES, span_rules.RULES)
_BETWEEN_DAYS = (",", "(", "-", "the", "of", "link")
_BESIDE_HOURS = (*_BETWEEN_DAYS, ")", ":", "on", "at", "by", "joint")
_MOST_JOINTS, _EVENT_WORDS, _NEARBY = 4, 4, 12
_NAMING = (
    "month",
    "weekday",
    "offset",
    "unit",
    "length",
    "period",
    "holiday",
    "day_end",
    "tonight",
    "pm",
    "am",
    "oclock",
    "vague",
    "limit",
    "noon",
    "week_number",
)


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    parts: Parts
    pieces: tuple[Piece, ...]
    """What it is made of. Here all places are offsets into the text."""
    language: str
    lean: Lean | None
    """Which way the words before it point: "by" ahead, "since" back."""
    is_sure: bool


def read(text: str, language: str | None = None, *, doubtful: bool = False) -> list[Phrase]:
    """Return a text's phrases for days and hours, in order. With `doubtful`, also those that may be something else."""
    tokens = split(text)
    numbers = {at: number_tags(text, tokens, at) for at, token in enumerate(tokens) if "0" <= token.word[:1] <= "9"}
    words = {token.word for token in tokens if token.word[:1].isalpha()}
    initials = {word[0] for word in words}
    spoken = [one for one in lexicons() if one.language == language or not one.letters.isdisjoint(initials)]
    passages = [Passage(text, tokens, numbers, lexicon) for lexicon in spoken or lexicons()[:1]]
    overall = {one.language: len(words & one.known) / (len(words) + 1) + (one.language == language) for one in spoken}

    readings = []
    for passage in passages:
        for whole, pieces in _scan(passage, SURE - doubtful):
            local = max(
                spoken, key=lambda one: _fit(one, passage, whole) + overall[one.language], default=passage.lexicon
            )
            if local is passage.lexicon or _is_foreign(passage, whole, local):
                readings.append((whole.start - whole.end, local is not passage.lexicon, passage, whole, pieces))
    taken: set[int] = set()
    found = []
    for _, _, passage, whole, pieces in sorted(readings, key=lambda reading: reading[:2]):
        if taken.isdisjoint(places := range(whole.start, whole.end)):
            taken.update(places)
            found.append(_phrase(passage, whole, pieces))
    return sorted(found, key=lambda phrase: phrase.start)


def _fit(lexicon: Lexicon, passage: Passage, piece: Piece) -> float:
    """Score how well a language fits the words around a piece."""
    nearby = passage.words[max(piece.start - _NEARBY, 0) : piece.end + _NEARBY]
    return sum((word in lexicon.known) + lexicon.letters.issuperset(word) for word in nearby if word[:1].isalpha())


def _is_foreign(passage: Passage, piece: Piece, local: Lexicon) -> bool:
    """Check for a clear word of time that the language around it does not have."""
    places = range(piece.start, piece.end)
    if any(passage.has(at, "weak") and passage.word(at) in local.known for at in places):
        return False
    is_named = any(passage.has(at, *_NAMING) and not (passage.has(at, "weak") and len(places) == 1) for at in places)
    words = (word for word in passage.words[piece.start : piece.end] if word[0].isalpha())
    return is_named and any(local.words.get(word, {}).keys() <= {"measure", "label", "counted"} for word in words)


def _phrase(passage: Passage, whole: Piece, pieces: list[Piece]) -> Phrase:
    def in_text(piece: Piece) -> Piece:
        start = piece.start
        while passage.word(start - 1)[1:] == "-" and passage.word(start)[0].isalpha():  # Not half a word.
            start -= 1
        return piece._replace(start=passage.tokens[start].start, end=passage.tokens[piece.end - 1].end)

    has_article = passage.has(whole.start - 1, "the") and passage.has(whole.start, "nth", "day")
    words = passage.words[whole.start : whole.end]
    has_bracket = words.count("(") > words.count(")") and passage.word(whole.end) == ")"
    start = whole.start - (has_article and not passage.traits.capital_nouns)
    start, end, parts, _ = in_text(whole._replace(start=start, end=whole.end + has_bracket))
    language, lean = passage.lexicon.language, _lean(passage, whole.start)
    return Phrase(start, end, parts, tuple(map(in_text, pieces)), language, lean, whole.weight >= SURE)


def _lean(passage: Passage, at: int) -> Lean | None:
    is_over = passage.earlier(at, "was", 4) and not passage.earlier(at, "moved", 4)
    if passage.follows(at, "since") or (is_over and passage.follows(at, "by", "link", "during", "on")):
        return "past"
    return "future" if passage.follows(at, "by") or passage.follows(at - passage.has(at - 1, "on"), "by") else None


def _scan(passage: Passage, least: int) -> Iterator[tuple[Piece, list[Piece]]]:
    end = 0
    for at, tags in enumerate(passage.tags):
        if at < end or not tags or not (pieces := _longest(passage, at)):
            continue
        whole, pieces = _ranged(passage, *_anchored(passage, *_beside_a_date(passage, _whole(pieces), pieces)))
        if whole.weight >= least:
            yield whole, pieces
            end = whole.end


def _longest(passage: Passage, at: int) -> list[Piece]:
    """Return the longest row of pieces that starts here and speaks of one moment."""
    rows = [_grown(passage, first) for first in _RULES.pieces(passage, at) if not first.parts.zone]
    whole = (row for row in rows if row and _is_complete(_whole(row).parts))
    return max(whole, key=_merit, default=[])


def _merit(row: list[Piece]) -> tuple[int, ...]:
    whole = _whole(row)
    return whole.end, len(whole.parts.of_the_day), -len(row), whole.weight


def _grown(passage: Passage, first: Piece) -> list[Piece]:
    pieces, parts = [first], first.parts
    while step := _next_piece(passage, pieces[-1], parts):
        piece, parts = step
        pieces.append(piece)
    return pieces


def _next_piece(passage: Passage, last: Piece, parts: Parts) -> tuple[Piece, Parts] | None:
    at, is_tight = last.end, True
    for _ in range(_MOST_JOINTS + 1):
        for piece in _RULES.pieces(passage, at):
            is_day = bool(piece.parts.of_the_day)
            if (is_day and parts.of_the_day and not is_tight) or (piece.parts.zone and not last.parts.clock):
                continue
            if piece.parts.span and piece.weight < SURE:
                continue
            if (
                parts.of_the_day == {"day"}
                and last.weight == ASIDE
                and not (piece.parts.month or piece.parts.months is not None)
            ):
                continue
            if both := parts.joined(piece.parts):
                return piece, both
        after = passage.skip(at, *_BESIDE_HOURS)
        if after == at:
            break
        is_tight = is_tight and passage.has(at, *_BETWEEN_DAYS)
        at = passage.skip(at, *_BETWEEN_DAYS) if is_tight else after
    return None


def _whole(pieces: list[Piece]) -> Piece:
    given = {name: value for piece in pieces for name, value in piece.parts.given.items()}
    return Piece(pieces[0].start, pieces[-1].end, Parts(**given), sum(piece.weight for piece in pieces))


def _is_complete(parts: Parts) -> bool:
    return parts.of_the_day not in ({"edge"}, {"nth"})


def _beside_a_date(passage: Passage, whole: Piece, pieces: list[Piece]) -> tuple[Piece, list[Piece]]:
    """Read "the Monday after Easter" and "the second Friday before 1 May"."""
    at = passage.skip(whole.end, "after", "before")
    if whole.parts.given.keys() != {"weekday"} or at == whole.end or not (row := _longest(passage, at)):
        return whole, pieces
    base, place = _whole(row), passage.value(whole.start - 1, "nth")
    if not (base.parts.holiday or (base.parts.day and (place or passage.follows(whole.start, "the")))):
        return whole, pieces
    span = Span((place or 1) * (-1 if passage.has(whole.end, "before") else 1), "weekday")
    parts = replace(whole.parts, span=span, base=base.parts)
    return Piece(whole.start - bool(place), base.end, parts, SURE), pieces + row


def _anchored(passage: Passage, whole: Piece, pieces: list[Piece]) -> tuple[Piece, list[Piece]]:
    """Read what a span counts from: "a week from Friday", "within 14 days of receipt", "3 days before departure"."""
    span = whole.parts.span
    if span is None or span.count < 0 or whole.parts.of_the_day != {"span"}:
        return whole, pieces
    is_limit = passage.has(whole.start, "within", "limit") or (span.is_stretch and whole.weight >= SURE)
    is_back = passage.has(whole.end, "before") and not (
        passage.has(whole.start, "within") and passage.traits.month_first
    )
    at = passage.skip(whole.end, "before") if is_back else passage.skip(whole.end, "after", *["counted_of"] * is_limit)
    if at == whole.end:
        return whole, pieces
    if (row := _longest(passage, passage.skip(at, "the"))) and (base := _whole(row)).weight and base.parts.of_the_day:
        counted = span._replace(count=-span.count if is_back else span.count, is_stretch=False)
        parts = Parts(span=counted, base=base.parts, clock=base.parts.clock, is_exact=base.parts.is_exact)
        return Piece(whole.start, base.end, parts, SURE), pieces + row
    end = _end_of_event(passage, at)
    if not is_back and passage.later(at, "receipt", _EVENT_WORDS) and not passage.later(at, "goods", _EVENT_WORDS + 1):
        return whole._replace(end=end, weight=SURE), pieces
    if (end == at == whole.end + 1 and not is_back) or (
        span.unit in ("minute", "year") and whole.weight < SURE and not is_back
    ):
        return whole, pieces
    return Piece(whole.start, end, Parts(is_unknown=True), SURE), pieces


def _end_of_event(passage: Passage, at: int) -> int:
    """Return the place after the first word that is no small one, or this place if there is none."""
    for place in range(at, at + _EVENT_WORDS):
        if not passage.word(place)[:1].isalpha():
            break
        if not passage.has(place, "common", "the", "shift", "of"):
            return place + 1
        if place == at and passage.has(place, "common") and passage.lexicon.bare_units:
            break
    return at


def _ranged(passage: Passage, whole: Piece, pieces: list[Piece]) -> tuple[Piece, list[Piece]]:
    """Read on over "to" or a dash, if a second day follows."""
    at = passage.skip(whole.end, "to", "-", *["and"] * passage.follows(whole.start, "from"))
    first = whole.parts
    if at == whole.end or first.since or not first.of_the_day & {"day", "month", "weekday"}:
        return whole, pieces
    if passage.earlier(whole.start, "moved", 8) or passage.later(at, "moved", 8):
        return whole, pieces
    row = _longest(passage, passage.skip(at, "the"))
    if not row or (last := _whole(row)).parts.since or not last.parts.of_the_day & first.of_the_day - {"year"}:
        return whole, pieces
    return Piece(whole.start, last.end, replace(last.parts, since=first), max(whole.weight, last.weight)), pieces + row
