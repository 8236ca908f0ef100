"""Finds amounts, long numbers such as those of phones, identifiers, and all other numbers."""

import re
from collections.abc import Iterator

from mailwright_core.languages import WORD_END
from mailwright_core.text.check_words import START, any_of, in_order, word
from mailwright_core.text.facts.dates import either_half
from mailwright_core.text.facts.fact import WORD, Fact, Key, stem

_NUMBER = r"(?<!\d)(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3}(?!\d)){1,4}(?:[.,]\d{1,2}(?!\d))?|\d{1,40}(?:[.,]\d{1,40}){0,6})"
_SCALES = [re.compile(names) for names in in_order("numbers.scales")]
_UNITS = [re.compile(names) for names in in_order("numbers.units")]
_SCALED = rf"(?P<number>{_NUMBER})(?: ?(?P<scale>{'|'.join(scale.pattern for scale in _SCALES)}){WORD_END})?"
_UNIT = "|".join(unit.pattern for unit in _UNITS)
_AMOUNT = re.compile(
    rf"(?:(?P<before>[$€£₪₴₽]|\b(?:USD|EUR|GBP|ILS|UAH|RUB|CHF)) ?)?{_SCALED}"
    rf"(?(before)|(?:,-)?\.? ?(?P<after>{_UNIT}){WORD_END})"
)
_PLAIN = re.compile(rf"{_SCALED}(?P<ordinal>{any_of('dates.ordinal')}{WORD_END}|\.(?= [a-zäöü]))?")
_LONG = re.compile(r"(?<![\w.,])(?<!\w-)(?:[A-Z]{2}(?=\d\d))?\+?\(?\d(?:[ ()/-]{0,3}\d){6,33}(?![.,]?\d)")
_IDENTIFIER = re.compile(r"(?<![A-Za-z\d])[A-Za-z]{1,12}+-?\d[A-Za-z\d]{0,40}+(?:[-/.]\d{1,12}+){0,6}")
_SPELT = [re.compile(START + names + WORD_END) for names in in_order("numbers.spelt")]
_SPELT_VALUES = (*range(1, 13), 14, 15, 20, 30, 50, 100)
_NUMBER_WORD = any_of("numbers.words")
_IN_WORDS = re.compile(
    rf"{START}(?P<words>{_NUMBER_WORD}(?:[ -]{START}(?:{any_of('numbers.joints')} )?{_NUMBER_WORD}){{0,8}})"
    rf" (?:(?P<unit>{_UNIT})|{any_of('numbers.spans')}){WORD_END}"
)
_BEFORE_AN_HOUR = re.compile(rf"(?:{word('times.at')}[ -]|[\d\0] ?[-–] ?)\Z")
_BEFORE_A_TIME = re.compile(rf"(?: ?[-–] ?| {any_of('dates.until')} )\0")
_US_DOLLARS = re.compile(r"\bus(?:d(?![a-z])| ?\$|[ -]dollar)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3}(?:\1\d{3})*)")


def amounts(text: str) -> Iterator[Fact]:
    """Yield amounts. Their currency must agree with any that the evidence names; a bare $ does not prove USD."""
    names_us_dollars = bool(_US_DOLLARS.search(text))
    for match in _AMOUNT.finditer(text):
        unit = next(place for place, names in enumerate(_UNITS) if names.fullmatch(match["before"] or match["after"]))
        values = _values(match)
        keys: list[Key] = [("amount", value, unit) for value in values]
        implied: list[Key] = [("number", value) for value in values]
        if names_us_dollars and _UNITS[unit].fullmatch("$"):
            exact: list[Key] = [("amount", value, "USD") for value in values]
            keys, implied = exact if _US_DOLLARS.search(match[0]) else keys, [*implied, *keys, *exact]
        yield Fact.of(match, keys, implied)


def long_numbers(text: str) -> Iterator[Fact]:
    for match in _LONG.finditer(text):
        if re.fullmatch(_NUMBER, match[0]) and " " in match[0]:
            continue
        digits = "".join(filter(str.isdigit, match[0].replace("(0)", ""))).lstrip("0")
        # A phone number is the same with and without its country's code.
        prefixes = (1, 2, 3) if "+" in match[0] else (1,) if len(digits) == 11 else ()
        whole = Fact.of(match, (("digits", digits[length:]) for length in (0, *prefixes)))
        groups = frozenset(("number", int(group)) for group in re.findall(r"\d+", match[0]))
        yield Fact(whole.start, whole.text, (*whole.readings, groups), whole.implies)


def identifiers(text: str) -> Iterator[Fact]:
    """Yield identifiers, ignoring their punctuation: RE-2024-0815 is RE2024/0815, and B210 is B 210."""
    for match in _IDENTIFIER.finditer(text):
        parts = re.findall(r"[a-z]+|\d+", match[0].lower())
        apart = frozenset(("number", int(part)) if part.isdigit() else ("word", part) for part in parts)
        whole = frozenset([("identifier", "".join(parts))])
        yield Fact(match.start(), match[0], (whole, apart) if len(parts) == 2 else (whole,), frozenset())


def plain(text: str) -> Iterator[Fact]:
    for match in _PLAIN.finditer(text):
        values = _values(match)
        keys: list[Key] = [("number", value) for value in values]
        implied: list[Key] = [key for value in values for key in _in_any_unit(value)]
        implied += [("number", int(group)) for group in match["number"].split() if group.isdigit()]
        if match["ordinal"]:
            keys += [("nth", value) for value in values]
            implied += [("day", value) for value in values]
        elif re.fullmatch(r"[0-2]?\d(?:\.[0-5]\d)?", match[0]) and _may_be_an_hour(match):
            hour, _, minute = match[0].partition(".")
            keys += either_half(int(hour), int(minute or 0))
        yield Fact.of(match, keys, implied)


def in_words(text: str) -> Iterator[Fact]:
    """Yield amounts and spans of time such as "four hundred euros". Without a unit, such words are mostly idiom."""
    for match in _IN_WORDS.finditer(text):
        values = [value for value, names in zip(_SPELT_VALUES, _SPELT, strict=True) if names.fullmatch(match["words"])]
        units = [place for place, names in enumerate(_UNITS) if names.fullmatch(match["unit"] or "")]
        keys: list[Key] = [("amount", value, *units) if units else ("number", value) for value in values]
        same_words = frozenset(("word", stem(each)) for each in WORD.findall(match["words"]))
        by_value = Fact.of(match, keys)
        yield Fact(by_value.start, by_value.text, (*by_value.readings, same_words), frozenset())


def spelt_out(text: str) -> Iterator[Key]:
    for value, names in zip(_SPELT_VALUES, _SPELT, strict=True):
        for match in names.finditer(text):
            yield from (("number", value), *_in_any_unit(value))
            yield from either_half(value, 0) if _may_be_an_hour(match) else ()


def _in_any_unit(value: float | str) -> list[Key]:
    return [("amount", value, unit) for unit in (*range(len(_UNITS)), "USD")]


def _may_be_an_hour(match: re.Match[str]) -> bool:
    before = _BEFORE_AN_HOUR.search(match.string, max(0, match.start() - 12), match.start())
    return bool(before or _BEFORE_A_TIME.match(match.string, match.end()))


def _values(match: re.Match[str]) -> list[float | str]:
    """Return a number's readings: 1,234 has an English and a German one. A version such as 4.6.1 stays text."""
    written = re.sub(r"[^\d.,]", "", match["number"])
    whole, fraction = re.findall(r"^(.*?)(?:[.,](\d+))?$", written)[0]
    values: list[float] = [int(re.sub(r"\D", "", written))] if _THOUSANDS.fullmatch(written) else []
    if not fraction:
        values.append(int(whole))
    elif whole.isdigit() or (_THOUSANDS.fullmatch(whole) and written[len(whole)] not in whole):
        values.append(float(re.sub(r"\D", "", whole) + "." + fraction))
    scale = next((1000 ** (at + 1) for at, names in enumerate(_SCALES) if names.fullmatch(match["scale"] or "")), 1)
    return [round(value * scale, 9) for value in values] or [written]
