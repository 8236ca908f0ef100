"""Whether a reader would see the text of an HTML element.

Hidden text is how preview snippets, and instructions meant for a model, are slipped past the person who reads.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import parse_color

from mailwright_core.mail.limits import MAX_CSS_CHARACTERS, MAX_CSS_MATCHES, Unreadable

Style = Mapping[str, str]
_Colour = tuple[float, ...]

_RELEVANT = re.compile(
    r"display|visibility|opacity|font(?:-size)?|color|background(?:-color|-image)?|(?:max-)?(?:height|width)"
    r"|overflow(?:-[xy])?|text-indent|(?:margin-)?(?:left|top)|right|clip(?:-path)?|transform|white-space"
)
_STYLING = {"hidden", "color", "text", "href", "bgcolor", "background"}
_ONLY_OF_LOOK = {"color", "font-size", "background-color", "white-space"}
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)|circle\(0[a-z%]*\)|scale[xy]?\(0[,)]")
_LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,9})([a-z%]*)")
_LEGIBLE_PIXELS = 3
_OFF_SCREEN_PIXELS = -500
_LEGIBLE_CONTRAST = 0.06


@dataclass(frozen=True)
class Look:
    """What an element hands down to its children, any of which may set it back."""

    visible: bool = True
    font_pixels: float = 16
    colour: _Colour = (0, 0, 0, 1)
    background: _Colour | None = (1, 1, 1, 1)
    """None over a picture."""

    @cached_property
    def legible(self) -> bool:
        if not self.visible or self.font_pixels < _LEGIBLE_PIXELS or self.colour[3] < 0.1:
            return False
        if self.background is None:
            return True
        return any(abs(self.colour[channel] - self.background[channel]) > _LEGIBLE_CONTRAST for channel in range(3))

    def under(self, style: Style) -> "Look":
        return _look_under(self, tuple(style.items()))


@lru_cache(maxsize=1024)
def _look_under(outer: Look, declarations: tuple[tuple[str, str], ...]) -> Look:
    style = dict(declarations)
    font = re.search(r"(?:^| )(0|[\d.]{1,9}[a-z%]+)", style.get("font", ""))
    size = _pixels(style.get("font-size") or (font[1] if font else ""), outer.font_pixels)
    if style.get("font-size", "").endswith(("small", "medium", "large", "initial")):
        size = 16
    backgrounds = " ".join(style.get(name, "") for name in ("background-color", "background", "background-image"))
    paper = _colour(backgrounds)
    background = paper if paper and paper[3] > 0.5 else outer.background
    return Look(
        visible=style["visibility"] not in ("hidden", "collapse") if "visibility" in style else outer.visible,
        font_pixels=outer.font_pixels if size is None else size,
        colour=_colour(style.get("color", "")) or outer.colour,
        background=None if "url(" in backgrounds or "gradient(" in backgrounds else background,
    )


class Styles:
    """The styles of a document's elements: attributes, then style sheets, then `style`, then what is !important."""

    def __init__(self, document: LexborHTMLParser, tags: int) -> None:
        self._from_sheets: dict[int, dict[str, str]] = {}
        css = "\n".join(sheet.text() for sheet in document.css("style") if _on_screen(sheet.attributes.get("media")))
        # Applying only some of the rules would show what the others hide.
        if len(css) > MAX_CSS_CHARACTERS or len(_sheet(css)) * tags > MAX_CSS_MATCHES:
            raise Unreadable("the message has more style rules than the limit")
        for selector, style in _sheet(css):
            try:
                matches = document.css(selector)
            except SelectolaxError:
                continue
            for node in matches:
                self._from_sheets.setdefault(node.mem_id, {}).update(style)

    def of(self, node: LexborNode) -> Style:
        attributes = node.attributes
        if _STYLING.isdisjoint(attributes) and node.mem_id not in self._from_sheets:
            return _inline(css) if (css := attributes.get("style")) else {}
        style = {"display": "none"} if "hidden" in attributes else {}
        if node.tag == "font" and attributes.get("color"):
            style["color"] = _legacy_colour(attributes["color"])
        elif node.tag == "body" and attributes.get("text"):
            style["color"] = _legacy_colour(attributes["text"])
        elif node.tag == "a" and "href" in attributes:
            style["color"] = "blue"
        if attributes.get("bgcolor"):
            style["background-color"] = _legacy_colour(attributes["bgcolor"])
        if attributes.get("background"):
            style["background-image"] = "url()"
        style |= self._from_sheets.get(node.mem_id, {})
        style |= _declarations(attributes.get("style") or "")
        return _with_important(style)


def hides_everything(style: Style) -> bool:
    """Whether the element is out of sight with all that it holds."""
    if style.keys() <= _ONLY_OF_LOOK:
        return False

    def below(limit: float, *names: str) -> bool:
        return any(name in style and (size := _pixels(style[name])) is not None and size < limit for name in names)

    cuts_off = any(style.get(name) in ("hidden", "clip") for name in ("overflow", "overflow-x", "overflow-y"))
    return (
        style.get("display") == "none"
        or below(0.1, "opacity")
        or (cuts_off and below(_LEGIBLE_PIXELS, "height", "max-height", "width", "max-width"))
        or below(_OFF_SCREEN_PIXELS, "left", "top", "right", "margin-left", "margin-top", "text-indent")
        or any(_CLIPPED.match(style[name]) for name in ("clip", "clip-path", "transform") if name in style)
    )


@lru_cache(maxsize=16)  # every mail from Outlook carries the same sheet
def _sheet(css: str) -> list[tuple[str, Style]]:
    """Selectors with their styles, the most specific last."""
    rules = _rules(tinycss2.parse_stylesheet(css, True, True))
    return sorted(rules, key=lambda rule: (rule[0].count("#"), rule[0].count(".")))


def _rules(parsed: list[Any], nested: bool = False) -> Iterator[tuple[str, Style]]:
    for rule in parsed:
        if rule.type == "qualified-rule" and (style := _declarations(tinycss2.serialize(rule.content))):
            yield from ((selector.strip(), style) for selector in tinycss2.serialize(rule.prelude).split(","))
        elif not nested and _is_for_screens(rule):
            yield from _rules(tinycss2.parse_rule_list(rule.content or [], True, True), nested=True)


def _is_for_screens(rule: Any) -> bool:
    return rule.type == "at-rule" and rule.lower_at_keyword == "media" and _on_screen(tinycss2.serialize(rule.prelude))


def _on_screen(media: str | None) -> bool:
    """We read as on a wide screen, so rules for phones, for print and for dark mode do not apply."""
    queries = (media or "")[:500].lower().split(",")
    return any(not re.search(r"print|max-|prefers|not |speech", query) for query in queries)


@lru_cache(maxsize=1024)  # a client repeats a few styles on every paragraph
def _declarations(css: str) -> Style:
    """The properties that can hide text; an important one has "!" before its name."""
    return {
        "!" * each.important + each.lower_name: tinycss2.serialize(each.value).strip().lower()
        for each in tinycss2.parse_blocks_contents(re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css), True, True)
        if each.type == "declaration" and _RELEVANT.fullmatch(each.lower_name)
    }


@lru_cache(maxsize=1024)
def _inline(css: str) -> Style:
    return _with_important(_declarations(css))


def _with_important(style: Style) -> Style:
    return {**style, **{name[1:]: value for name, value in style.items() if name[0] == "!"}}


def _pixels(value: str, font_pixels: float = 16) -> float | None:
    if not (length := _LENGTH.fullmatch(value)):
        return None
    units = {"pt": 4 / 3, "em": font_pixels, "%": font_pixels / 100, "rem": 16, "in": 96, "cm": 38, "mm": 3.8, "pc": 16}
    return float(length[1]) * units.get(length[2], 10 if length[2].startswith("v") else 1)


@lru_cache(maxsize=256)
def _colour(value: str) -> _Colour | None:
    colours = (parse_color(token) for token in tinycss2.parse_component_value_list(value[:200]))
    return next((tuple(colour) for colour in colours if isinstance(colour, tuple)), None)


@lru_cache(maxsize=256)
def _legacy_colour(value: str | None) -> str:
    return re.sub(r"^(?=[0-9a-f]{6}$)", "#", (value or "").strip().lower())
