"""Splitting an mbox (RFC 4155) as a stream.

The standard library splits at every line that begins with "From ", and many exporters leave such lines unescaped.
Here a separator must also carry a time of day and be followed by a header.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import BinaryIO

from mailwright_core.mail.dates import parse_date
from mailwright_core.mail.limits import MAX_BYTES

_BLOCK = 1 << 20
_LONGEST_SEPARATOR = 1024
_SEPARATOR = re.compile(
    rb"From (?:[^\r\n]{0,300}?(?P<date>(?:[A-Za-z]{3},? +)?(?:[A-Za-z]{3} +\d\d?|\d\d? [A-Za-z]{3} \d{4}) +\d\d?:\d\d"
    rb"[-+:\w ()]{0,60})|[-\w.+=]{0,200}(?:@[-\w.]{1,200})? ?)(?:\r*\n|\r)(?=>?[A-Za-z][-\w.]{0,80}:)"
)
_ESCAPED = re.compile(rb"(?<=[\r\n])>(?=>*+From )")


@dataclass(frozen=True)
class Entry:
    raw: bytes | None
    """None when the message is larger than the limit."""
    saved_at: datetime | None


def starts_mbox(head: bytes) -> bool:
    return bool(_SEPARATOR.match(head))


def entries(file: BinaryIO) -> Iterator[Entry]:
    """The messages of a file that stands at its first separator. Holds one message in memory at a time."""
    message: bytearray | None = None
    saved_at = None
    for piece in _pieces(file):
        if isinstance(piece, re.Match):
            if message is not None:
                yield _entry(message, saved_at)
            message, saved_at = bytearray(), parse_date((piece["date"] or b"").decode())
        elif message is not None and len(message) <= MAX_BYTES:
            message += piece
    if message is not None:
        yield _entry(message, saved_at)


def _pieces(file: BinaryIO) -> Iterator[bytes | re.Match[bytes]]:
    """The file as separators and the bytes between them. Reads blocks, since a line may be of any length."""
    window = b"\n"  # the first byte of the window is already handled, and only shows whether a line begins
    while True:
        block = file.read(_BLOCK)
        window += block
        start, end = 1, max(1, len(window) - _LONGEST_SEPARATOR) if block else len(window)
        for separator in _SEPARATOR.finditer(window, 1):
            if separator.start() < end and _separates(separator):
                yield window[start : separator.start()]
                yield separator
                start = separator.end()
        yield window[start:end]
        window = window[max(start, end) - 1 :]
        if not block:
            return


def _separates(line: re.Match[bytes]) -> bool:
    if line.string[line.start() - 1] not in b"\r\n":
        return False
    # A few exporters write no date; one plain word there is more likely prose, as in "From Anna".
    sender = line[0][5:].strip()
    return bool(line["date"]) or sender in (b"", b"-", b"MAILER-DAEMON") or b"@" in sender


def _entry(message: bytearray, saved_at: datetime | None) -> Entry:
    return Entry(None if len(message) > MAX_BYTES else _ESCAPED.sub(b"", message), saved_at)
