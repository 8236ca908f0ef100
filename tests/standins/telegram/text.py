"""What becomes of a text between the sender and the screen, and which texts never get there."""

import re
from dataclasses import dataclass
from html import escape

from tests.standins.telegram.markup import Span, parse_html
from tests.standins.telegram.refusal import bad_request

_MAX_CHARACTERS = 4096
_MAX_BYTES_WITH_MARKUP = 32768
_MAX_ENTITIES = 100

# As TDLib's clean_input_string has it.
_REMOVED = re.compile("[\r\u2028-\u202e]")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f]")
_MARK_BEFORE_MARK = re.compile("[\u200e\u200f](?=[\u200e\u200f])")
_BLANK = " \n"
_INVISIBLE = _BLANK + "\u00a0\u200b\u200c\u200d\u200e\u200f\ufeff"


@dataclass(frozen=True)
class Content:
    text: str
    entities: list[dict]
    html: str


def display(source: str, parse_mode: str | None = None) -> Content:
    if len(source.encode()) > _MAX_BYTES_WITH_MARKUP:
        raise bad_request("text is too long")
    if parse_mode is None:
        source = escape(source, quote=False)
    elif parse_mode.lower() != "html":
        raise bad_request("unsupported parse_mode (the stand-in reads only HTML)")

    written, spans = parse_html(source)
    text = _altered(written).rstrip(_BLANK)
    if not text.strip(_INVISIBLE):
        raise bad_request("message text is empty")
    if len(text) > _MAX_CHARACTERS:
        raise bad_request("message is too long")
    return Content(text, _entities(written, spans, text), html=source)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _altered(text: str) -> str:
    text = _CONTROL.sub(" ", _REMOVED.sub("", text))
    return _MARK_BEFORE_MARK.sub("\u200c", text).lstrip(_BLANK)


def _entities(written: str, spans: list[Span], displayed: str) -> list[dict]:
    def offset(position: int) -> int:
        return utf16_length(displayed[: len(_altered(written[:position]))])

    entities = []
    for span in spans:
        start, end = offset(span.start), offset(span.end)
        if end > start:
            entities.append({**span.entity, "offset": start, "length": end - start})
    return entities[:_MAX_ENTITIES]
