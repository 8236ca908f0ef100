"""Splits a text into words, numbers and marks, and says what each number could be."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from mailwright_core.text.dates.lexicon import Tags, lexicons, plain

_LETTERS = r"[^\W\d_]++"
_TOKEN = re.compile(
    r"(?P<link>(?:https?://|www\.)\S++|(?<![\w.+-])[\w.+-]++@\w\S*+)"
    r"|(?P<prefix>[ובלמהכש]{1,3}+(?:[-־–‑] ?)?(?=[0-9]))"
    rf"|(?P<word>{_LETTERS}(?:(?:['’ʼ`׳]|(?<=[א-ת])[\"״”]){_LETTERS})*+(?:(?<=[א-ת])['’׳])?)"
    r"|(?P<number>[0-9]++(?:[.,:/-][0-9]++)*+)"
    r"|(?P<gap>\n[^\S\n]*+\n)"
    r"|[^\s*\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
)
_YEAR = r"(?:19|20)\d\d"
_ISO = re.compile(rf"({_YEAR})([-/.])(\d\d?)\2(\d\d?)")
_DATE = re.compile(rf"(\d\d?)([-/.])(\d\d?)(?:\2({_YEAR}|\d\d))?")
_CLOCK = re.compile(r"([01]?\d|2[0-4])([:.])([0-5]\d)(?::\d\d)?")
_MONTH = re.compile(rf"(0[1-9]|1[0-2])[./]({_YEAR})")
_TWO_NUMBERS = re.compile(rf"([^-]+)(-)([^-]+)|([\d./]+)(,)({_YEAR}|\d\d?:\d\d)")
_LONGEST_WORD = 30


class Token(NamedTuple):
    word: str
    """Its plain spelling. Empty for a link, or for the gap between paragraphs."""
    start: int
    end: int


class Numeric(NamedTuple):
    """A date in digits, in the order in which it is written."""

    first: str
    mark: str
    second: str
    year: str | None


def split(text: str) -> list[Token]:
    return [token for match in _TOKEN.finditer(text) for token in _tokens(match)]


def _tokens(match: re.Match[str]) -> Iterator[Token]:
    written, (start, end) = match[0], match.span()
    if match.lastgroup == "word" and len(written) <= _LONGEST_WORD:
        *heads, (last, _) = _pieces(written)
        for word, length in heads:
            yield Token(word, start, start := start + length)
        yield Token(last, start, end)
    elif match.lastgroup == "prefix" and not _is_a_word(letters := written.rstrip("-־–‑ ")):
        yield from (Token(f"{letter}-", start + at, end) for at, letter in enumerate(letters))
    elif match.lastgroup == "number" and (two := _TWO_NUMBERS.fullmatch(written)):
        yield from (Token(two[at], start + two.start(at), start + two.end(at)) for at in range(1, 7) if two[at])
    else:
        yield Token("" if match.lastgroup in ("link", "gap") else plain(written), start, end)


def _is_a_word(letters: str) -> bool:
    return not any(letters in lexicon.prefixes for lexicon in lexicons())


@lru_cache(maxsize=4096)
def _pieces(written: str) -> list[tuple[str, int]]:
    """Take apart a word such as "Freitagabend" or "במרץ". Return the pieces with their lengths."""
    word = plain(written)
    if word not in _known():
        for lexicon in lexicons():
            if word[0] not in lexicon.letters:
                continue
            for prefix in lexicon.prefixes:
                if word.startswith(prefix) and (rest := word[len(prefix) :]) in lexicon.known and len(rest) > 1:
                    return [*((f"{letter}-", 1) for letter in prefix), (rest, len(rest))]
            for ending in lexicon.endings:
                if word.endswith(ending) and (head := word[: -len(ending)]) in lexicon.known and len(head) > 2:
                    return [(head, len(written) - len(ending)), (ending, len(ending))]
    return [(word, len(written))]


@cache
def _known() -> frozenset[str]:
    return frozenset(word for lexicon in lexicons() for word in lexicon.known)


def number_tags(text: str, tokens: list[Token], at: int) -> Tags:
    """Return what a number can be, going by its shape. In a code such as "RE-12" or "5G" it is nothing."""
    word = tokens[at].word
    if len(word) > len("2026-12-31") or _is_in_a_code(text, tokens, at):
        return {}
    found: dict[str, object] = {}
    if word.isdigit():
        number = int(word)
        limits = {"count": (1, 999, 3), "day": (1, 31, 2), "hour": (0, 24, 2), "year": (1900, 2099, 4)}
        found = {
            kind: number for kind, (low, high, size) in limits.items() if low <= number <= high and len(word) <= size
        }
        if len(word) == 2:
            found["two_digits"] = number
    elif iso := _ISO.fullmatch(word):
        found["iso"] = int(iso[1]), int(iso[3]), int(iso[4])
    elif month := _MONTH.fullmatch(word):
        found["month_year"] = int(month[1]), int(month[2])
    else:
        if date := _DATE.fullmatch(word):
            found["numeric"] = Numeric(date[1], date[2], date[3], date[4])
        if clock := _CLOCK.fullmatch(word):
            found["clock" if clock[2] == ":" else "dotted"] = int(clock[1]), int(clock[3])
        if re.fullmatch(r"\d[.,]5", word):
            found["count"] = int(word[0]) + 0.5
    return {kind: (value, 1) for kind, value in found.items()}


def _is_in_a_code(text: str, tokens: list[Token], at: int) -> bool:
    def is_strange(place: int) -> bool:
        word = tokens[place].word
        return word == "_" or (word[:1].isalpha() and word not in _known())

    def touches(place: int) -> bool:
        return 0 <= place < len(tokens) - 1 and tokens[place].end == tokens[place + 1].start

    if touches(at) and is_strange(at + 1):
        return True
    if not touches(at - 1):
        return False
    mark = text[tokens[at].start - 1]
    return mark in "#№§$€£₪+" or is_strange(at - 1) or (mark in "-/" and touches(at - 2) and is_strange(at - 2))
