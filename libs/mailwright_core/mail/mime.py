"""The tree of MIME parts, built by the standard library within our limits."""

import binascii
import codecs
import re
from email.errors import InvalidBase64LengthDefect
from email.feedparser import BytesFeedParser
from email.message import Message
from email.policy import Compat32
from itertools import count

from mailwright_core.mail.charsets import decode
from mailwright_core.mail.headers import decode_words, from_8bit, one_line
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
        return value[:4096].strip() if name[:8].lower() == "content-" else value[:200_000]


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
    raw = _with_mended_header(raw)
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
    if not isinstance(data, bytes):
        return b""
    if any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):
        # Cut off one character into a group of four, at which the standard library gives up on all of it.
        digits = re.sub(rb"[^A-Za-z0-9+/]", b"", data)
        return binascii.a2b_base64(digits[: len(digits) // 4 * 4])
    return data


def children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else None
    return [child for child in payload if isinstance(child, Message)] if isinstance(payload, list) else []


def parameter(part: Message, name: str, field: str = "Content-Type", charset: str | None = None) -> str:
    """A parameter of a field, encoded by RFC 2231 or, as most clients do in spite of it, by RFC 2047."""
    try:
        value = part.get_param(name, "", field)
    except (TypeError, ValueError):  # continuations that are numbered only in part
        return ""
    if isinstance(value, tuple):
        return one_line(decode(value[2].encode("latin-1", "surrogateescape"), value[0]))
    return decode_words(from_8bit(value, charset).replace("\\", ""))  # it quotes any character (RFC 5322 §3.2.1)


def _with_mended_header(raw: bytes) -> bytes:
    """Fold stray lines into the field above. The parser would end the header there and lose the fields below."""
    head = header_block(raw)
    last = max((field.end() for field in _MAIL_FIELD.finditer(head)), default=0)
    lines = head[:last].split(b"\n")
    mended = [_mended(line) for line in lines[:-1]]
    if mended == lines[:-1]:
        return raw
    return b"\n".join([*mended, re.split(rb"\r\n?|\n", raw, maxsplit=len(mended))[-1]])


def _mended(line: bytes) -> bytes:
    if field := _FIELD.match(line):
        return field[0][:-1].rstrip() + line[field.end() - 1 :]  # "Subject :" is obsolete, but legal (RFC 5322 §4.5)
    return line if line.startswith((b" ", b"\t", b"From ")) else b" " + line
