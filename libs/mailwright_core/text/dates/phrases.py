"""Finds a text's phrases in each language, and chooses among the readings."""

from dataclasses import dataclass, replace
from typing import Literal

from mailwright_core.text.dates.joining import joined, scan
from mailwright_core.text.dates.lexicon import Lexicon, lexicons
from mailwright_core.text.dates.parts import SURE, DatePiece, Parts
from mailwright_core.text.dates.passage import TaggedText
from mailwright_core.text.dates.tokens import number_tags, split

Lean = Literal["past", "future"]

_NEARBY = 12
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
    pieces: tuple[DatePiece, ...]
    """What it is made of. Here all places are offsets into the text."""
    language: str
    lean: Lean | None
    """Which way the words before it point: "by" ahead, "since" back."""
    is_sure: bool

    def apart(self) -> list["Phrase"]:
        """Return the two phrases that this is if its pieces name two days."""
        second = [at for at, piece in enumerate(self.pieces) if piece.parts.of_the_day][1]
        halves = ((row, joined(list(row))) for row in (self.pieces[:second], self.pieces[second:]))
        return [replace(self, start=whole.start, end=whole.end, parts=whole.parts, pieces=row) for row, whole in halves]


def read(text: str, language: str | None = None, *, doubtful: bool = False) -> list[Phrase]:
    """Return a text's phrases for days and hours, in order. With `doubtful`, also those that may be something else."""
    tokens = split(text)
    numbers = {at: number_tags(text, tokens, at) for at, token in enumerate(tokens) if "0" <= token.word[:1] <= "9"}
    words = {token.word for token in tokens if token.word[:1].isalpha()}
    initials = {word[0] for word in words}
    spoken = [one for one in lexicons() if one.language == language or not one.letters.isdisjoint(initials)]
    passages = [TaggedText(text, tokens, numbers, lexicon) for lexicon in spoken or lexicons()[:1]]
    overall = {one.language: len(words & one.known) / (len(words) + 1) + (one.language == language) for one in spoken}

    readings = []
    for passage in passages:
        for whole, pieces in scan(passage, SURE - doubtful):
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


def _fit(lexicon: Lexicon, passage: TaggedText, piece: DatePiece) -> float:
    """Score how well a language fits the words around a piece."""
    nearby = passage.words[max(piece.start - _NEARBY, 0) : piece.end + _NEARBY]
    return sum((word in lexicon.known) + lexicon.letters.issuperset(word) for word in nearby if word[:1].isalpha())


def _is_foreign(passage: TaggedText, piece: DatePiece, local: Lexicon) -> bool:
    """Check for a clear word of time that the language around it does not have."""
    places = range(piece.start, piece.end)
    if any(passage.has(at, "weak") and passage.word(at) in local.known for at in places):
        return False
    is_named = any(passage.has(at, *_NAMING) and not (passage.has(at, "weak") and len(places) == 1) for at in places)
    words = (word for word in passage.words[piece.start : piece.end] if word[0].isalpha())
    return is_named and any(local.words.get(word, {}).keys() <= {"measure", "label", "counted"} for word in words)


def _phrase(passage: TaggedText, whole: DatePiece, pieces: list[DatePiece]) -> Phrase:
    def in_text(piece: DatePiece) -> DatePiece:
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


def _lean(passage: TaggedText, at: int) -> Lean | None:
    is_over = passage.earlier(at, "was", 4) and not passage.earlier(at, "moved", 4)
    if passage.follows(at, "since") or (is_over and passage.follows(at, "by", "link", "during", "on")):
        return "past"
    return "future" if passage.follows(at, "by") or passage.follows(at - passage.has(at - 1, "on"), "by") else None
