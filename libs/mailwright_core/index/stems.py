"""The stems that a word may have.

A query is too short to tell its language, and mail mixes them. So every language whose letters can spell the word
has its say, and a word has the same stems wherever it stands.
"""

import re
import unicodedata
from functools import cache

from mailwright_core.languages import words_in

_SHORTEST_STEM = 3


class _Language:
    def __init__(
        self, letters: str, snowball: str = "", prefixes: str = "", suffixes: str = "", folds: str = ""
    ) -> None:
        self.spells = re.compile(f"[{letters}]+").fullmatch
        self._snowball = snowball
        self._prefixes = prefixes.split()
        self._suffixes = sorted(suffixes.split(), key=len, reverse=True)
        self._folds = {ord(letter): plain for letter, plain in (tuple(pair) for pair in folds.split())}

    def stems(self, word: str) -> list[str]:
        if self._snowball:
            import Stemmer  # type: ignore[import-not-found, import-untyped, unused-ignore]

            # A stemmer cannot be shared between threads, and costs next to nothing to make.
            return [Stemmer.Stemmer(self._snowball, 0).stemWord(word)]
        # A first letter may be a prefix or part of the root, so both readings are kept.
        bare = [word.removeprefix(prefix) for prefix in self._prefixes if word.startswith(prefix)]
        forms = [word, *(form for form in bare if len(form) >= _SHORTEST_STEM)]
        return [self._without_suffix(form).translate(self._folds) for form in forms]

    def _without_suffix(self, word: str) -> str:
        for suffix in self._suffixes:
            if word.endswith(suffix) and len(word) - len(suffix) >= _SHORTEST_STEM:
                return word.removesuffix(suffix)
        return word


@cache
def _languages() -> list[_Language]:
    return [_Language(**words) for words in words_in(f"{__package__}.languages").values()]


def stems(word: str) -> set[str]:
    found = {stem for language in _languages() if language.spells(word) for stem in language.stems(word)}
    return found or {_without_accents(word)}


def _without_accents(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
