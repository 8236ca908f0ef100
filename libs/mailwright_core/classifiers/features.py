"""Names the words and the runs of letters in a text, as features of a linear model."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

Groups = Sequence[tuple[float, set[str]]]
"""Features in groups, each with its weight. A long text must not drown what is known of its sender."""

_TOKEN = re.compile(r"\w+|[?!:]")
_DIGIT = re.compile(r"\d")


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(_DIGIT.sub("0", text.lower().replace("ё", "е")))


def words(name: str, tokens: Sequence[str]) -> Iterator[str]:
    return (f"{name} {one}" for one in (*tokens, *map(" ".join, pairwise(tokens))))


def letters(name: str, tokens: Sequence[str], shortest: int, longest: int) -> Iterator[str]:
    """Yield the runs of letters within each word, which bridge endings, prefixes and typos."""
    for word in {f" {token[:30]} " for token in tokens}:
        for length in range(shortest, longest + 1):
            yield from (f"{name}:{word[start : start + length]}" for start in range(len(word) - length + 1))
