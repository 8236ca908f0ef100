"""The pieces of what the owner is shown, before Telegram or a terminal gives them a look."""

import zlib
from dataclasses import dataclass
from typing import Literal

from mailwright_core.privacy import without_secrets

Style = Literal["plain", "bold", "quote", "folded"]


@dataclass(frozen=True)
class Block:
    """One or more lines of plain text. A "folded" quote opens at a tap."""

    text: str
    style: Style = "plain"


BREAK = Block("")


def shorten(text: str, length: int) -> str:
    """Mail text as one line, so that it cannot pass for a line of the card's own."""
    return cut(" ".join(without_secrets(text[: 4 * length]).split()), length)


def cut(text: str, length: int) -> str:
    """`length` is in UTF-16 units, as Telegram's limits are, so an emoji counts twice."""
    units = text[: length + 1].encode("utf-16-le", errors="replace")
    if len(units) <= 2 * length:
        return text
    return f"{units[: 2 * (length - 1)].decode('utf-16-le', errors='ignore').rstrip()}…"


def tag(text: str) -> str:
    """Stands for an address or a name that is too long to type, or for the 64 bytes of a button's data."""
    return f"{zlib.crc32(text.encode()):08x}"
