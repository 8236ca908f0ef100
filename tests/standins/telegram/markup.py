"""Telegram's HTML mode. An HTML library would mend the very mistakes that must be refused here.

Two things are refused that Telegram would merely show wrongly: an unknown `&name;`, and a quote inside a quote.
"""

import re
import sys
from dataclasses import dataclass, field

from tests.standins.telegram.refusal import Refusal, bad_request

_ENTITY_TYPES = {
    "a": "text_link",
    "b": "bold",
    "strong": "bold",
    "i": "italic",
    "em": "italic",
    "u": "underline",
    "ins": "underline",
    "s": "strikethrough",
    "strike": "strikethrough",
    "del": "strikethrough",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "span": "spoiler",
    "tg-spoiler": "spoiler",
    "tg-emoji": "custom_emoji",
    "tg-time": "date_time",
}
_NAMED_CHARACTERS = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}

_TOKEN = re.compile(
    r"""(?P<words>[^<]+)|<(?P<end>/?)(?P<name>[^\s>]*)(?P<rest>(?:"[^"]*"|'[^']*'|[^>])*)(?P<shut>>?)"""
)
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?""")
_REFERENCE = re.compile(r"&(?:#x(?P<hex>[0-9a-fA-F]{1,6})|#(?P<decimal>[0-9]{1,7})|(?P<name>[a-zA-Z]+));")


@dataclass
class Span:
    """A stretch of formatted text, measured in code points."""

    tag: str
    start: int
    end: int = 0
    entity: dict = field(default_factory=dict)


def parse_html(html: str) -> tuple[str, list[Span]]:
    text = ""
    spans: list[Span] = []
    unclosed: list[Span] = []
    for token in _TOKEN.finditer(html):
        if token["words"]:
            text += _unescape(token["words"])
            continue
        tag = token["name"].lower()
        if not token["shut"]:
            raise _unparsable(f"Unclosed {'end' if token['end'] else 'start'} tag")
        if token["end"]:
            _close(tag, unclosed).end = len(text)
            continue
        if tag == "blockquote" and any(span.tag == tag for span in unclosed):
            raise _unparsable("Blockquotes can't be nested")
        spans.append(Span(tag, start=len(text), entity=_entity(tag, token["rest"])))
        unclosed.append(spans[-1])
    if unclosed:
        raise _unparsable(f'Can\'t find end tag corresponding to start tag "{unclosed[-1].tag}"')
    return text, spans


def _close(tag: str, unclosed: list[Span]) -> Span:
    if not unclosed:
        raise _unparsable("Unexpected end tag")
    if tag != unclosed[-1].tag:
        raise _unparsable(f'Unmatched end tag, expected "</{unclosed[-1].tag}>", found "</{tag}>"')
    return unclosed.pop()


def _entity(tag: str, attribute_text: str) -> dict:
    if tag not in _ENTITY_TYPES:
        raise _unparsable(f'Unsupported start tag "{tag}"')
    if _ATTRIBUTE.sub("", attribute_text).strip():
        raise _unparsable(f'Malformed attribute in the tag "{tag}"')
    attributes = {name: _unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(attribute_text)}
    if tag == "span" and attributes.get("class") != "tg-spoiler":
        raise _unparsable('Tag "span" must have class "tg-spoiler"')
    if tag == "blockquote" and "expandable" in attributes:
        return {"type": "expandable_blockquote"}
    if tag == "a":
        return {"type": "text_link", "url": attributes.get("href", "")}
    return {"type": _ENTITY_TYPES[tag]}


def _unescape(escaped: str) -> str:
    return _REFERENCE.sub(_character, escaped)


def _character(reference: re.Match[str]) -> str:
    if reference["name"] in _NAMED_CHARACTERS:
        return _NAMED_CHARACTERS[reference["name"]]
    code = int(reference["hex"], 16) if reference["hex"] else int(reference["decimal"] or 0)
    if not 0 < code <= sys.maxunicode or 0xD800 <= code <= 0xDFFF:
        raise _unparsable(f'Unsupported HTML entity "{reference[0]}"')
    return chr(code)


def _unparsable(reason: str) -> Refusal:
    return bad_request(f"can't parse entities: {reason}")
