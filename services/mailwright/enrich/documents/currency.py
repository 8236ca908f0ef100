"""Finds a document's currency. A sign that several share, such as $, is sure only if the document says which."""

import re

from mailwright.enrich.documents import words
from mailwright.enrich.documents.found import FoundValue
from mailwright.enrich.documents.words import START
from mailwright_core.languages import WORD_END

# A code may be a word too, as in "CAD drawings", so it counts only where a currency would stand.
_BEFORE = re.compile(rf"(?:[.,]\d\d|[(/$¥]|{START}{words.any_of('labels', 'currency')})[ :]*$")
_AFTER = re.compile(r" *(?:[)$¥]|\d[\d,.' ]*[.,]\d\d|$)")
_CONTEXT = 30


def of(amount: FoundValue, text: str) -> FoundValue | None:
    if codes := words.named_in(amount.source, "currencies"):
        return _by_its_name(codes[0], text) if len(codes) == 1 else None
    stated, signs = _stated(text), _signs(amount.source)
    if not signs and stated:
        return _by_its_name(stated[0], text) if len(stated) == 1 else None
    if len(signs := signs or _signs(text)) != 1:
        return None
    possible = signs[0].split()
    named = [code for code in stated if code in possible]
    likely = [code for code in words.named_in(text, "countries") if code in possible]
    # One that does not fit the country may be that of a conversion, or of a second bank account.
    if len(named) == 1 and (named[0] in likely or not likely or _is_declared(named[0], text)):
        return FoundValue(named[0], "")
    return FoundValue([*(code for code in named if code in likely), *likely, *named, *possible][0], "", sure=False)


def _by_its_name(code: str, text: str) -> FoundValue:
    # Belarus calls its currency the rouble too.
    if code == "RUB" and "BYN" in words.named_in(text, "countries"):
        return FoundValue("BYN", "", sure=False)
    return FoundValue(code, "")


def _signs(text: str) -> list[str]:
    """Return the signs that stand beside a number, each as the currencies that share it."""
    signs = {codes: words.any_of("shared", codes) for codes in words.entries("shared")}
    return [codes for codes, sign in signs.items() if re.search(rf"\d[ ,.-]*{sign}{WORD_END}|{START}{sign} *\d", text)]


def _stated(text: str) -> list[str]:
    return [
        code
        for code in words.entries("currencies")
        if any(map(_is_a_currency, words.word("currencies", code).finditer(text)))
    ]


def _is_a_currency(found: re.Match[str]) -> bool:
    if not re.fullmatch("[A-Za-z]{3}", found[0]):
        return True
    before = found.string[max(found.start() - _CONTEXT, 0) : found.start()]
    after = found.string[found.end() :][:_CONTEXT].partition("\n")[0]
    return bool(_BEFORE.search(before) or _AFTER.match(after))


def _is_declared(code: str, text: str) -> bool:
    """Detect "All amounts are in USD", or "Total (USD)"."""
    label, name = words.any_of("labels", "currency"), words.any_of("currencies", code)
    return bool(re.search(rf"(?:{START}{label}[ :]*|\(){name}{WORD_END}(?! ?\$?\d)", text))
