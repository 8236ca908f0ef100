"""Reads the words in which the owner names a rule's sender or topic."""

import re
from collections import defaultdict

from mailwright_core.languages import entries, values
from mailwright_core.mail import topics


def bare(text: str) -> str:
    """Return a sender or a topic without the words around it: "landlord" of "mail from my landlord"."""
    words, empty = text.split(), set(entries("rules", "fillers"))
    pointers = set(entries("rules", "pointers"))
    if (pointers - empty).intersection(map(_plain, words)):
        empty.update(entries("rules", "pointed_at"))
    empty |= pointers
    telling = [at for at, word in enumerate(words) if _plain(word) not in empty and any(map(str.isalnum, word))]
    return topics.normalised(" ".join(words[telling[0] : telling[-1] + 1]).strip(",:;!?")) if telling else ""


def points(text: str) -> bool:
    """Whether it only points at the mail in view, as "them" and "mail like this" do."""
    return not bare(text) and not set(map(_plain, text.split())).isdisjoint(entries("rules", "pointers"))


def alternatives(topic: str) -> tuple[str, ...]:
    """Split "rent, heating or repairs" into its three topics."""
    either = "|".join(map(re.escape, entries("rules", "either")))
    return tuple(filter(None, map(bare, re.split(rf",|\s(?:{either})\s", topic, flags=re.IGNORECASE))))


def names_of_role(role: str) -> list[str]:
    """Return a role's name with those that it has in all languages, if it is a known one."""
    known: dict[str, list[str]] = defaultdict(list)
    for roles in values("rules", "roles"):
        for key, names in roles.items():
            known[key] += names
    same = (names for names in known.values() if any(topics.occurs(one, role) for one in names if _is_all(one, role)))
    return [role, *next(same, [])]


def _is_all(name: str, role: str) -> bool:
    """Tell "bank" from "Deutsche Bank", which is no role."""
    return len(topics.words(name)) == len(topics.words(role))


def _plain(word: str) -> str:
    """Return a word as it is listed. "IT" is a name, and no pointer."""
    return (word if word.isupper() and len(word) == 2 else word.casefold()).strip('.,:;!?"«»„“”')
