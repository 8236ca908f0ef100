"""Removes what would let a reader sign in as the owner."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from mailwright_core.privacy import codes, keys, lookalikes, passwords
from mailwright_core.privacy.words import hints_at

SECRET_MARK = "[secret removed]"

Finder = Callable[[str], Iterable[tuple[int, int]]]

_QUOTE_MARKS = re.compile(r"\n>[> ]*")


def without_secrets(text: str, subject: str = "") -> str:
    """The subject of the text's mail may hold the label of a secret in it."""
    finders: list[Finder] = [keys.in_links, keys.by_shape]
    around = f"{subject}\n{text}".lower()
    if hints_at("code", around):
        finders += [codes.find, partial(codes.under, subject)]
    if hints_at("password", around):
        finders += [passwords.find, passwords.changed, lookalikes.near_a_label, partial(lookalikes.under, subject)]
    unquoted = _unquoted(text)
    for finder in finders:
        if spans := list(finder(unquoted)):
            text = _without(text, spans)
            unquoted = _unquoted(text)
    return text


def holds_secret(text: str) -> bool:
    """Or held one: stored mail has only the mark left."""
    return SECRET_MARK in without_secrets(text)


def _unquoted(text: str) -> str:
    """Of the same length. Quote marks would part a label from a value on the next line."""
    return _QUOTE_MARKS.sub(lambda marks: "\n".ljust(len(marks[0])), f"\n{text}")[1:] if "\n>" in text else text


def _without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position and not text.startswith(SECRET_MARK.split()[0], start):
            pieces += [text[position:start], SECRET_MARK]
            position = end
    return "".join(pieces) + text[position:]
