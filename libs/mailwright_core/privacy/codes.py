"""PINs and one-time codes."""

import re
from collections.abc import Iterator

from mailwright_core.privacy.words import END, any_of, word

_DIGITS = r"(?:[A-Z]{1,2}-)?(?:\d{3}[ -]\d{3}|\d{4}[ -]\d{4}|\d(?: \d){3,7}|\d{4,10})"
_MIXED = r"(?=[A-Z-]{0,9}\d)(?=[\d-]{0,9}[A-Z])(?:[A-Z\d]{3,5}(?:-[A-Z\d]{3,5}){1,3}|[A-Z\d]{5,10})"
_CODE = re.compile(
    rf"(?<![\w$€£₪#+/])(?<!\w[.,-])(?<!\d[: ])(?:{_DIGITS}|{_MIXED})"
    rf"(?![\w%]|[.,:/ -]\d| ?(?:[$€£₪₴₽]|{any_of('labels.currency')}{END}))"
)
_JOINT = rf"(?:[\s:=*\"'«„“–—-]{{0,12}}+{any_of('secrets.is')}{END}){{0,2}}[\s:=*#\"'«„“(–—-]{{0,12}}+"
_CLAUSE = r"[^.!?\n]{0,70}"
_ANNOUNCED = re.compile(
    rf"{word('secrets.login_code')}(?:{_CLAUSE}(?::|\s[–—-]|\b{any_of('secrets.is')}|[.!]?\s*\n))?{_JOINT}\Z"
    rf"|{word('secrets.pin')}(?: {any_of('secrets.for')}[^.!?\n]{{1,40}}(?::|\b{any_of('secrets.is')}))?{_JOINT}\Z"
)
_ANY_CODE_BEFORE = re.compile(rf"{word('secrets.any_code')}{_JOINT}\Z")
_IS_YOUR = rf"[\s*]{{1,3}}{any_of('secrets.is_your')}[^.!?\n\d]{{0,30}}?"
_EXPLAINED = re.compile(rf"{_IS_YOUR}(?:{word('secrets.login_code')}|{word('secrets.pin')})")
_ANY_CODE_AFTER = re.compile(rf"{_IS_YOUR}{word('secrets.code')}|\s{{1,3}}{any_of('secrets.to_sign_in')}")
_OTHER_CODE = re.compile(word("secrets.other_code"))
_OTHER_NUMBER = re.compile(rf"(?:{word('labels.reference')}|{word('labels.phone')})[^\n]{{0,12}}\Z")
_CARD_CHECK = re.compile(rf"{word('secrets.card_check')}{_JOINT}(\d{{3,4}})\b")
_YEAR = re.compile(r"(?:19|20)\d\d")
_REACH = 120


def find(text: str) -> Iterator[tuple[int, int]]:
    yield from (match.span(1) for match in _CARD_CHECK.finditer(text))
    for code in _CODE.finditer(text):
        before, after = text[max(0, code.start() - _REACH) : code.start()], text[code.end() : code.end() + _REACH]
        if _is_secret(before, code[0], after):
            yield code.span()


def _is_secret(before: str, code: str, after: str) -> bool:
    if _EXPLAINED.match(after) or (_ANNOUNCED.search(before) and not _OTHER_NUMBER.search(before)):
        return True
    label = _ANY_CODE_BEFORE.search(before)
    if _YEAR.fullmatch(code) or not (label or _ANY_CODE_AFTER.match(after)):
        return False
    # A bare "code" is taken for a secret unless its line speaks of discounts, errors or the post.
    line = (before.rstrip() if label else before).rpartition("\n")[2][-60:] + " " + after.partition("\n")[0][:60]
    return not _OTHER_CODE.search(line)
