"""Letters on a page become lines, in the order in which they are read."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mailwright_core.documents.extraction.page import GAP

# As shares of a letter's height.
_SPACE, _COLUMN, _SAME_LINE, _PARAGRAPH = 0.12, 0.9, 0.4, 1.9
HEBREW = re.compile("[א-ת]")
# What runs from left to right within Hebrew, and any other single character.
_RUN = re.compile(r"[A-Za-z](?:[A-Za-z\d .,:/@_-]*[A-Za-z\d])?|\d(?:[\dA-Za-z.,:/-]*[\dA-Za-z])?%?|.")
_OPENING, _CLOSING = re.compile(r"(?<!\S)\)(?=\w)"), re.compile(r"(?<=\S)\((?!\w)")


class Glyph(NamedTuple):
    letter: str
    left: float
    right: float
    baseline: float
    height: float


def as_text(glyphs: Sequence[Glyph]) -> str:
    return in_reading_order(list(_lines(glyphs)))


def in_reading_order(lines: Sequence[str]) -> str:
    """From lines as they look, from left to right."""
    everything = "".join(lines)
    from_the_right = 3 * len(HEBREW.findall(everything)) > sum(map(str.isalpha, everything))
    columns = ([turned(column) for column in line.split(GAP)] for line in lines)
    text = "\n".join(GAP.join(reversed(line) if from_the_right else line) for line in columns)
    # Some files mirror their brackets and some do not, so only a bracket's place tells which it is.
    return _CLOSING.sub(")", _OPENING.sub("(", text)) if from_the_right else text


def _lines(glyphs: Sequence[Glyph]) -> Iterator[str]:
    rows: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=lambda one: -one.baseline):
        if not rows or rows[-1][0].baseline - glyph.baseline > _SAME_LINE * glyph.height:
            rows.append([])
        rows[-1].append(glyph)
    for above, row in zip([*rows[:1], *rows], rows, strict=False):
        if above[0].baseline - row[0].baseline > _PARAGRAPH * row[0].height:
            yield ""
        ordered = sorted(row, key=lambda one: one.left)
        yield ordered[0].letter + "".join(_between(one, other) + other.letter for one, other in pairwise(ordered))


def _between(one: Glyph, other: Glyph) -> str:
    gap, height = other.left - one.right, max(one.height, other.height)
    return GAP if gap > _COLUMN * height else " " if gap > _SPACE * height else ""


def turned(text: str) -> str:
    """From how Hebrew looks to how it is read, or back."""
    return "".join(reversed(_RUN.findall(text))) if HEBREW.search(text) else text
