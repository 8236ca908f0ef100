"""Loads the words of dates and times. en/dates.toml explains the keys."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from mailwright_core.languages import DEFAULT_LANGUAGE, words_in

Tags = dict[str, tuple[Any, int]]
"""What a token can be, by the key in dates.toml: its value there, and how many tokens the phrase has."""

_PLAIN = str.maketrans("’ʼ`׳״”ё–—−־‑", "''''\"\"е-----")
_PIECE = re.compile(r"(?<![א-ת])[א-ת]-|'?[^\W\d_]+(?:['\"][^\W\d_]+)*'?|[\d/]+|\S")


@dataclass
class Lexicon:
    language: str
    letters: frozenset[str]
    next_skips_this_week: bool
    bare_units: bool
    prefixes: list[str]
    endings: list[str]
    words: dict[str, Tags] = field(default_factory=dict)
    phrases: dict[str, dict[tuple[str, ...], Tags]] = field(default_factory=dict)
    """Entries of several words, by the first and then by all."""
    known: set[str] = field(default_factory=set)

    def add(self, form: str, kind: str, value: object) -> None:
        words = (form,) if form.isalpha() else tuple(_PIECE.findall(form))
        self.known.update(words)
        if len(words) == 1:
            self.words.setdefault(words[0], {})[kind] = value, 1
        else:
            self.phrases.setdefault(words[0], {}).setdefault(words, {})[kind] = value, len(words)


def plain(word: str) -> str:
    """Return the one spelling by which a word is looked up."""
    return word.casefold().translate(_PLAIN)


@cache
def lexicons() -> list[Lexicon]:
    """Return each language's words, the default language's first."""
    packs = sorted(words_in("dates").items(), key=lambda pack: pack[0] != DEFAULT_LANGUAGE)
    return [_load(language, pack) for language, pack in packs]


def _load(language: str, pack: dict[str, Any]) -> Lexicon:
    prefixes, endings = (sorted(_forms(pack[key]), key=len) for key in ("prefixes", "endings"))
    letters = frozenset(pack["letters"] + "'\"-")
    lexicon = Lexicon(language, letters, pack["next_skips_this_week"], pack["bare_units"], prefixes, endings)
    for kind, entry in pack["words"].items():
        for value, forms in _meanings(entry):
            for form in _forms(forms):
                lexicon.add(form, kind, value)
    return lexicon


def _meanings(entry: str | list[str] | dict[str, str]) -> Iterator[tuple[object, str]]:
    if isinstance(entry, str):
        yield True, entry
    elif isinstance(entry, list):
        yield from enumerate(entry)
    else:
        yield from ((int(key) if key.lstrip("-").isdigit() else key, forms) for key, forms in entry.items())


def _forms(entry: str) -> list[str]:
    """Spell out an entry: "jan(uary)?|jän" has three forms."""
    forms = _choices(iter(re.findall(r"\)\??|[(|]|[^()|?]\?|[^()|?]+(?!\?)", plain(entry))))
    return list(dict.fromkeys(filter(None, map(str.strip, forms))))


def _choices(pieces: Iterator[str]) -> list[str]:
    """Spell out the pieces up to the closing bracket."""
    done: list[str] = []
    forms = [""]
    for piece in pieces:
        if piece[0] == ")":
            return done + forms + [""] * piece.endswith("?")
        if piece == "|":
            done, forms = done + forms, [""]
        else:
            tails = _choices(pieces) if piece == "(" else [piece[0], ""] if piece.endswith("?") else [piece]
            forms = [form + tail for form in forms for tail in tails]
    return done + forms
