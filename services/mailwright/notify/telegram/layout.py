"""Blocks of plain text as Telegram's HTML, in as many messages as they need."""

import html
import re
from collections.abc import Iterator, Sequence

from mailwright.notify.blocks import Block

LIMIT = 4096
"""In UTF-16 units, which never count less than Telegram does."""

_TAGS = {
    "plain": ("", ""),
    "bold": ("<b>", "</b>"),
    "quote": ("<blockquote>", "</blockquote>"),
    "folded": ("<blockquote expandable>", "</blockquote>"),
}
# Telegram drops or changes these. What the owner approves must not hide anything, so they are shown as damage.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\u202a-\u202e]")
_LINE_BREAKS = re.compile("\r\n|[\u2028\u2029]")


def pages(blocks: Sequence[Block], reserve: int = 0) -> list[str]:
    """`reserve` units stay free on every page, so that a status can be added without moving any text."""
    room = LIMIT - reserve
    done: list[list[Block]] = [[]]
    used = 0
    for piece in (piece for block in blocks for piece in _pieces(block, room - 1)):
        if used + _length(piece.text) + 1 > room:
            done.append([])
            used = 0
        done[-1].append(piece)
        used += _length(piece.text) + 1
    return [render(page) for page in done if any(block.text.strip() for block in page)]


def render(blocks: Sequence[Block]) -> str:
    def markup(block: Block) -> str:
        opening, closing = _TAGS[block.style if block.text.strip() else "plain"]
        text = _INVISIBLE.sub("\ufffd", _LINE_BREAKS.sub("\n", block.text))
        return f"{opening}{html.escape(text, quote=False)}{closing}"

    return "\n".join(map(markup, blocks)).strip()


def _pieces(block: Block, room: int) -> Iterator[Block]:
    rest = block.text
    while _length(rest[: room + 1]) > room:
        # Half of a surrogate pair at the cut is ignored, which leaves the whole character to the next piece.
        fits = rest[:room].encode("utf-16-le")[: 2 * room].decode("utf-16-le", errors="ignore")
        breaks = (fits.rfind(mark, len(fits) // 2) + 1 for mark in ("\n", " "))
        cut = next(filter(None, breaks), len(fits))
        yield Block(rest[:cut], block.style)
        rest = rest[cut:]
    yield Block(rest, block.style)


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
