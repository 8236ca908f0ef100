"""Finds account, identity, invoice and reference numbers."""

import re
from collections.abc import Iterator
from itertools import cycle

from stdnum.de import idnr as german_tax_id
from stdnum.il import idnr as teudat_zehut
from stdnum.ru import inn
from stdnum.ua import rntrc

from mailwright.enrich.documents import labels, words
from mailwright.enrich.documents.found import FoundValue, only
from mailwright_core.privacy import numbers as private
from mailwright_core.text.facts import dates

_ID = re.compile(r"\d(?:[ -]?\d){7,11}(?![\w/.-]*\d)|(?:[A-ZА-Я]{1,2} ?)?[A-Z\d]*\d[A-Z\d]{4,}(?!\w)")
_BY_LENGTH = {8: teudat_zehut, 9: teudat_zehut, 10: rntrc, 11: german_tax_id, 12: inn}
# ICAO 9303: the number and its check digit, on a card's first line or a passport's second.
_MACHINE_ZONE = re.compile(
    r"^(?:[IAC][A-Z<][A-Z][A-Z<]{2}(?=\w{5}.*<<)|(?=.{10}[A-Z<]{3}\d{7}[MFX<]\d{7}))([A-Z\d<]{9}\d)", re.MULTILINE
)
_PIECE = r"(?>[\w./-]*\d[\w/-]*)"
_INVOICE_NUMBER = re.compile(rf"(?:[A-ZА-Я]{{1,4}} (?=\d))?(?:\d{{2,4}}(?: \d{{3,4}})+(?![\w/-]|[.,]\d)|{_PIECE})")
# Such as "S 12 AS 345/26" or "IV B 3 - 17/26".
_REFERENCE = re.compile(
    rf"(?:(?:{_PIECE}|[A-ZА-Я][A-Za-zА-Я]{{0,3}}\.?|[-/]) ){{0,6}}{_PIECE}(?:-[^\W\d]+| [A-Z]{{1,3}}$)?"
)
_SUM = re.compile(r"[\d.,]+[.,]\d\d")
# Up to this length, as 12/26, it is likelier a number than a day.
_SHORT_DAY = 5


def iban(text: str) -> FoundValue | None:
    return only(FoundValue(one.value, text[one.start : one.end], proven=True) for one in private.ibans(text))


def id_number(text: str) -> FoundValue | None:
    found = list(labelled_ids(text))
    proven = [one for one in found if one.proven]
    # A passport's printed number has no check digit. One that fails its check is misread or mistyped.
    unchecked = (one.doubted() for one in found if not one.value.isdigit())
    return only(proven) or in_machine_zone(text) or only(unchecked)


def labelled_ids(text: str) -> Iterator[FoundValue]:
    for label in labels.find(text, "labels", "id_number"):
        if written := label.value(_ID):
            value = private.compact(written)
            check = _BY_LENGTH.get(len(value)) if value.isdigit() else None
            valid = check.is_valid(value) if check else len(value) == 10 and _has_icao_check_digit(value)
            yield FoundValue(value.zfill(9) if value.isdigit() else value, written, proven=valid)


def in_machine_zone(text: str) -> FoundValue | None:
    numbers = _MACHINE_ZONE.findall(text.replace(" ", ""))
    return only(FoundValue(one[:9].strip("<"), one, proven=True) for one in numbers if _has_icao_check_digit(one))


def invoice_number(text: str) -> FoundValue | None:
    return only(_labelled(text, "number", _INVOICE_NUMBER))


def reference(text: str) -> FoundValue | None:
    return next(_labelled(text, "reference", _REFERENCE), None)


def _labelled(text: str, name: str, shape: re.Pattern[str]) -> Iterator[FoundValue]:
    theirs = re.compile(words.word("labels", "theirs").pattern + " $")
    for label in labels.find(text, "labels", name):
        value = label.value(shape)
        if label.after.startswith(("-", "_", "/")) and value:  # The label is the number's own start.
            value = label.text + value if label.after.startswith(value) and " " not in label.text else ""
        is_day = any(not day.start and len(day.text) > _SHORT_DAY for day in dates.dates(label.beside or value))
        if value and not is_day and not _SUM.fullmatch(value) and not theirs.search(label.before):
            yield FoundValue(value, value)


def _has_icao_check_digit(number: str) -> bool:
    if not re.fullmatch(r"[A-Z0-9<]+[0-9]", number):
        return False
    values = (0 if one == "<" else int(one, 36) for one in number[:-1])
    return sum(value * weight for value, weight in zip(values, cycle((7, 3, 1)))) % 10 == int(number[-1])
