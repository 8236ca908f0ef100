"""Loads the words that questions are read by from the language packs.

Every language has its say on every question, because a short one often hides which it is in.
"""

import re
from functools import cache
from typing import Any

from mailwright_core.languages import DEFAULT_LANGUAGE, words_in

_WHO = r"(?P<who>[\w.'’@+-]*\w(?: [\w'’-]*\w)?)"


@cache
def patterns(key: str) -> list[re.Pattern[str]]:
    """Return a key's patterns, which match whole words in any letter case."""
    return [
        re.compile(rf"(?<!\w)(?:{_filled(entry, words)})(?!\w)", re.IGNORECASE)
        for words in words_in("questions").values()
        for entry in _at(words, key) or ()
    ]


def has(key: str, text: str) -> bool:
    return any(pattern.search(text) for pattern in patterns(key))


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(word for words in words_in("questions").values() for word in (_at(words, key) or "").split())


@cache
def table(key: str) -> dict[str, Any]:
    return {name: value for words in words_in("questions").values() for name, value in (_at(words, key) or {}).items()}


def reworded(key: str, text: str) -> str:
    """Apply a table of patterns and their replacements."""
    for pattern, replacement in table(key).items():
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def keys(section: str) -> list[str]:
    """Return the keys of a section, as the English pack has them."""
    return [f"{section}.{name}" for name in words_in("questions")[DEFAULT_LANGUAGE][section]]


def _filled(entry: str, words: dict[str, Any]) -> str:
    slots = {"{who}": _WHO, **{f"{{{name}}}": f"(?:{choices})" for name, choices in words["slots"].items()}}
    return re.sub(r"\{[a-z]+\}", lambda slot: slots[slot[0]], entry)


def _at(words: dict[str, Any], key: str) -> Any:
    section, name = key.split(".")
    return words[section].get(name)
