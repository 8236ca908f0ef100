"""Builds patterns from the language packs' asking.toml, whose English one explains the keys."""

import re
from functools import cache

from mailwright_core import languages
from mailwright_core.text.check_words import START, any_of

_PLAIN = str.maketrans("’ʼёЁ", "''еЕ")


@cache
def pattern(key: str, language: str | None = None) -> re.Pattern[str]:
    """Return a pattern for a list such as "asked.price", in one language or in all."""
    listed = languages.alternation(languages.entries("asking", key, language), "i")
    number = rf"(?:\d+(?:[.,]\d+)?|{any_of('numbers.words')})"
    return re.compile(rf"{START}{listed.replace('<n>', number)}(?!\w)")


def names_in(table: str) -> list[str]:
    return list(languages.file_of(languages.DEFAULT_LANGUAGE, "asking")[table])


def plain(text: str) -> str:
    """Spell a text as the lists do. Every letter keeps its place."""
    return text.translate(_PLAIN)
