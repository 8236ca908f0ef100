"""Finds the people whom a typed name means, also if it is inflected or in another alphabet."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from mailwright_core.mail.message import Address
from mailwright_core.questions import words
from mailwright_core.text.content_words import content_words, shared

_PIECE = re.compile(r"[^\W\d_]{2,}")
_SHORTEST_STEM = 3


def is_named(person: Address, text: str) -> bool:
    """Whether a text has the person's first or last name, inflected or in another alphabet."""
    names, said = content_words(person.name or person.address.partition("@")[0]), content_words(text)
    names, said = ([word for word in found if word.text.isalpha() and not word.common] for found in (names, said))
    pairs = ((word.text, name.text) for word in said for name in names)
    return bool(shared(names, said)) or any(_is_spelt_like(*pair) or _sounds_like(*pair) for pair in pairs)


def bearers(name: str, known: Sequence[Address]) -> set[str]:
    """Return the addresses of those who bear every word of a name, or who have that address or domain."""
    name = name.casefold()
    if "@" in name or "." in name:
        return {one.address for one in known if one.address == name or one.address.endswith((f"@{name}", f".{name}"))}
    if not (typed := _PIECE.findall(name)):
        return set()
    for alike in (_is_spelt_like, _sounds_just_like, _sounds_like):
        if found := {one.address for one in known if all(any(alike(a, b) for b in _names(one)) for a in typed)}:
            return found
    return set()


def _names(person: Address) -> list[str]:
    """Return the words of a name and of its address: people speak of a firm by its domain."""
    return _PIECE.findall(f"{person.name} {person.address.rpartition('.')[0]}".casefold())


def _is_spelt_like(typed: str, name: str) -> bool:
    # Only the typed word may lose a Latin ending: "Annas" is Anna, but Jona is not Jonas.
    return not _stems(typed).isdisjoint({name} if name.isascii() else _stems(name))


def _sounds_like(typed: str, name: str) -> bool:
    if _alphabet(typed) == _alphabet(name):
        return False
    return len(sound := _sound(name)) > 1 and any(_sound(stem) == sound for stem in _stems(typed))


def _sounds_just_like(typed: str, name: str) -> bool:
    """Check that vowels stand in the same places too, which tells "Озон" from "Yasno"."""
    if "HEBREW" in (_alphabet(typed), _alphabet(name)):
        return False
    return _sounds_like(typed, name) and any(_sound(stem, "'") == _sound(name, "'") for stem in _stems(typed))


@lru_cache(1 << 14)
def _stems(word: str) -> frozenset[str]:
    bare = (word.removesuffix(ending) for ending in words.listed("people.endings"))
    return frozenset({word, *(stem for stem in bare if len(stem) >= _SHORTEST_STEM)})


@lru_cache(1 << 14)
def _sound(word: str, vowel: str = "") -> str:
    """Reduce a word to its consonants, none doubled, with a mark for a first vowel. Hebrew writes little else."""
    sounds = words.table("people.sounds")
    plain = "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
    heard = [sounds.get(letters, letters) for letters in _letters().findall(plain)]
    inner = "".join(one or vowel for one in heard).strip("'")
    return re.sub(r"(.)\1+", r"\1", inner if heard[0] else f"'{inner}")


@cache
def _letters() -> re.Pattern[str]:
    return re.compile("|".join([*sorted(words.table("people.sounds"), key=len, reverse=True), "."]))


def _alphabet(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]
