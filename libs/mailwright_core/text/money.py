"""Finds sums of money. The names of currencies are in the language packs' documents.toml."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from mailwright_core import languages
from mailwright_core.languages import WORD_END, alternation
from mailwright_core.text.check_words import in_order


def _names(table: str) -> dict[str, str]:
    keys = dict.fromkeys(key for listed in languages.values("documents", table) for key in listed)
    return {key: alternation(languages.entries("documents", f"{table}.{key}"), "i") for key in keys}


_CURRENCIES, _SCALES = _names("currencies"), in_order("numbers.scales")
CURRENCY = "|".join([*_CURRENCIES.values(), *_names("shared").values()])
"""A pattern for any sign, code or name of a currency."""

# One character for another, so that no place moves.
_PLAIN = str.maketrans("\u00a0\u202f\u2009’״”\u2010\u2011−", '   \'""---')
_MARKS = "[ \u200e\u200f]{0,2}"
_START = r"(?<![^\W\d_])"
# Hebrew joins "for" and "about" to a number with a hyphen. After any other word, a hyphen makes an identifier.
_NUMBER = re.compile(
    r"(?<![\d/])(?<!\d[.,])(?<![ .][.,])(?<![^\Wא-ת]-)"
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[ .,'])\d{3}(?:(?P=group)\d{3}){0,2}|[1-9]\d{0,8}|0)"
    r"(?:(?!(?P=group))[.,](?P<cents>\d\d?|--?|[–—]))?(?![.,/-]?\d| ?%)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)}){WORD_END})?"
)
_BEFORE = re.compile(rf"{_START}(?P<name>{CURRENCY}){_MARKS}(?:(?<! )-)?\Z")
_AFTER = re.compile(rf"{_MARKS}(?P<name>{CURRENCY}){WORD_END}")
_CENTS_APART = re.compile(rf"\.? (\d\d) ?{alternation(languages.entries('documents', 'parts.cents'), 'i')}{WORD_END}")
_MINUS_BEFORE, _MINUS_AFTER = re.compile(r"(?<![^\s:(])-"), re.compile(r"(?<=[.,]\d\d)-(?!\S)")
_NEXT_SUM = re.compile(r"\d| \d[\d.,']{0,14}[.,]\d\d(?![.,]?\d)")
# As in "Euro 2028" and "rub 2 apples".
_NO_PRICE = re.compile(r"[A-Z]?[a-z]+ 20\d\d|[a-z]{3,} \d+")
_LONGEST_NAME = 30


@dataclass(frozen=True)
class Money:
    start: int
    end: int
    text: str
    """As it is written, with its currency."""
    value: Decimal
    currency: str | None
    """The ISO code. None for a sign that several currencies share, such as $, and for a bare number."""
    has_currency: bool
    has_cents: bool


def find(text: str) -> list[Money]:
    """Return the sums in running text, in their order. A number counts only with a currency beside it."""
    return [one for one in figures(text) if one.has_currency]


def figures(text: str) -> Iterator[Money]:
    """Yield every number that is written as a sum of money may be, with a currency or without."""
    plain, taken = text.translate(_PLAIN), 0
    while number := _NUMBER.search(plain, taken):
        start, end = number.span()
        before = _BEFORE.search(plain, max(taken, start - _LONGEST_NAME), start)
        if before and _NO_PRICE.fullmatch(plain, before.start(), end):
            before = None
        start = before.start() if before else start
        is_negative = bool(before and before[0].endswith("-"))
        if start > taken and _MINUS_BEFORE.match(plain, start - 1):
            start, is_negative = start - 1, True
        elif _MINUS_AFTER.match(plain, end):
            end, is_negative = end + 1, True
        cents = (number["cents"] or "").strip("-–—")
        after = _AFTER.match(plain, end + bool(number["scale"] and plain.startswith(".", end)))
        # In "invoice 4711 EUR 250.00" and "€5 €6", the currency is the next number's.
        if after and (before or not number["cents"]) and _NEXT_SUM.match(plain, after.end()):
            after = None
        end = after.end() if after else end
        if after and not cents and (apart := _CENTS_APART.match(plain, end)):
            cents, end = apart[1], apart.end()
        value = Decimal(re.sub(r"\D", "", number["whole"]) + f".{cents:0<2}") * _factor(number["scale"])
        names = [one["name"] for one in (before, after) if one]
        signed = -value if is_negative else value
        yield Money(start, end, text[start:end], signed, _code(names), bool(names), bool(cents or number["cents"]))
        taken = end


def _factor(scale: str | None) -> int:
    return next((1000**at for at, names in enumerate(_SCALES, 1) if scale and re.search(f"{names}$", f"1{scale}")), 1)


def _code(names: list[str]) -> str | None:
    return next((code for name in names for code, known in _CURRENCIES.items() if re.fullmatch(known, name)), None)
