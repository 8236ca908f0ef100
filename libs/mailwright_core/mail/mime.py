"""The tree of MIME parts, built by the standard library within our limits."""

import codecs
import re
from email.feedparser import BytesFeedParser
from email.message import Message
from email.policy import Compat32
from itertools import count

from mailwright_core.mail.limits import MAX_BYTES, MAX_DEPTH, MAX_PARTS, TOO_LARGE, Unreadable

_MAIL_FIELD = re.compile(
    rb"^(?:from|to|cc|subject|date|message-id|received|return-path|mime-version|content-type)[ \t]*:", re.I | re.M
)
_FIELD = re.compile(rb"[!-9;-~]{1,200}[ \t]*:")
_BLOCK = 1 << 16


class _Verbatim(Compat32):
    """Hands out header values as they were written. The modern policy parses each, at many times the cost."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        # The standard library takes quadratic time over the parameters of these fields.
        return value[:4096] if name[:8].lower() == "content-" else value[:200_000]


class _Part(Message):
    depth = 0

    def attach(self, payload: Message | str) -> None:
        if self.depth >= MAX_DEPTH:
            raise Unreadable(f"the message nests its parts deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(payload, _Part):
            payload.depth = self.depth + 1
        super().attach(payload)


def read_tree(raw: bytes) -> Message:
    if len(raw) > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    raw = as_sent(raw)
    if not raw or raw.isspace():
        raise Unreadable("the message is empty")
    if not looks_like_mail(raw):
        raise Unreadable("this is not a mail: it does not begin with header fields such as From or Subject")
    made = count(-1)  # the parser makes one part to try the factory, and one is the message itself

    def new_part(policy: Compat32) -> Message:
        if next(made) > MAX_PARTS:
            raise Unreadable(f"the message has more parts than the limit of {MAX_PARTS}")
        return _Part(policy)

    parser = BytesFeedParser(new_part, policy=_Verbatim())  # type: ignore[call-overload]
    for start in range(0, len(raw), _BLOCK):
        parser.feed(raw[start : start + _BLOCK])
    message: Message = parser.close()
    return message


def as_sent(raw: bytes) -> bytes:
    """Undo what editors do on saving: a byte order mark, UTF-16, blank lines on top, doubled carriage returns."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", "replace").encode()
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    return raw.replace(b"\r\r\n", b"\r\n") if b"\r\r\n" in raw[:1000] else raw


def looks_like_mail(start: bytes) -> bool:
    head = header_block(start)
    return bool((_FIELD.match(head) or head.startswith((b"From ", b">From "))) and _MAIL_FIELD.search(head))


def header_block(raw: bytes) -> bytes:
    return raw[: 1 << 18].replace(b"\r\n", b"\n").replace(b"\r", b"\n").partition(b"\n\n")[0]


def content(part: Message) -> bytes:
    """The bytes of a part, with its transfer encoding undone."""
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
