"""Tells which words of one language a text in another has too.

The search model puts a word and its translation almost on one point, and "breakfast" and "dinner" well apart. Whole
sentences do not part so cleanly, so only single words are compared.
"""

import math
from collections.abc import Callable, Sequence

from mailwright_core.languages import traits
from mailwright_core.text.content_words import ContentWord

Embed = Callable[[Sequence[str]], list[list[float]]]

_SAME_WORD = 0.8
# Each word takes a few milliseconds, and the card waits.
_MAX_WORDS = 120


class Translations:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._vectors: dict[str, list[float]] = {}

    def shared(
        self, words: Sequence[ContentWord], language: str, others: Sequence[ContentWord], their_language: str
    ) -> list[ContentWord]:
        """Return those of `words` whose translation is among `others`. Past the limit, no new word has one."""
        if not (words and others):
            return []
        ours, theirs = [_spelt(one, language) for one in words], [_spelt(one, their_language) for one in others]
        unknown = [text for text in dict.fromkeys((*ours, *theirs)) if text.isalpha() and text not in self._vectors]
        if new := unknown[: _MAX_WORDS - len(self._vectors)]:
            self._vectors.update(zip(new, self._embed(new), strict=True))
        pairs = zip(words, ours, strict=True)
        return [word for word, text in pairs if any(self._cosine(text, other) >= _SAME_WORD for other in theirs)]

    def _cosine(self, one: str, other: str) -> float:
        first, second = self._vectors.get(one), self._vectors.get(other)
        return math.fsum(a * b for a, b in zip(first, second, strict=True)) if first and second else 0


def _spelt(word: ContentWord, language: str) -> str:
    """Give a German word its capital back, without which the model does not know a noun."""
    return word.text.capitalize() if traits(language).capital_nouns else word.text
