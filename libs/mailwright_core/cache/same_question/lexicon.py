"""Expands a language's synonyms and verbs into all their forms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

Tense = Literal["base", "present", "past", "future", "ongoing"]

_COLUMNS: tuple[Tense, ...] = ("base", "present", "past", "ongoing")


@dataclass(frozen=True)
class VerbForm:
    lemma: str
    tenses: frozenset[Tense]
    """Several if the form is ambiguous, as "put" and "bezahlt" are."""


def synonyms_in(data: dict[str, Any]) -> dict[str, str]:
    """Map each word to the first of its group. In a paradigm, each form has a group of its own."""
    groups = [
        [form.replace("~", stem) for stem in stems.split()]
        for paradigm in data.get("paradigms", [])
        for stems in _groups(paradigm["stems"])
        for form in paradigm["forms"].split()
    ]
    groups += map(str.split, _groups(data.get("synonyms", "")))
    return {word: group[0] for group in groups for word in group}


def meanings_in(data: dict[str, Any]) -> dict[str, str]:
    """Map each verb to the first of its group. A verb with a particle is written "pick+up"."""
    return {verb: group[0] for group in map(str.split, _groups(data.get("verbs", ""))) for verb in group}


def auxiliaries_in(data: dict[str, Any]) -> dict[str, VerbForm]:
    return _by_word(list(_table(data.get("auxiliaries", ""))))


def verbs_in(data: dict[str, Any]) -> dict[str, VerbForm]:
    """Return every form of every verb: from the table if it is irregular, and otherwise by the rules."""
    forms = list(_table(data.get("irregular_verbs", "")))
    verbs = [verb.partition("+") for verb in meanings_in(data)]
    for lemma in sorted({lemma for lemma, _, _ in verbs} - {lemma for _, lemma, _ in forms}):
        forms.append((lemma, lemma, "base"))
        for tense, rules in data["conjugation"].items():
            forms += [(re.sub(end, new, lemma, count=1), lemma, tense) for end, new in rules if re.search(end, lemma)]
    if data.get("particles_attach"):
        forms += [
            (particle + word, f"{lemma}+{particle}", tense)
            for base, _, particle in verbs
            for word, lemma, tense in forms
            if particle and lemma == base
        ]
    return _by_word(forms)


def _groups(text: str) -> list[str]:
    return [group for group in re.split("[,\n]", text) if group.strip()]


def _table(table: str) -> Iterator[tuple[str, str, Tense]]:
    """Parse a table of verbs. A line holds the dictionary, present, past and ongoing forms, between bars."""
    for line in table.strip().splitlines():
        for tense, words in zip(_COLUMNS, line.split("|"), strict=False):
            yield from ((word, line.split()[0], tense) for word in words.split())


def _by_word(forms: list[tuple[str, str, Tense]]) -> dict[str, VerbForm]:
    tenses: dict[tuple[str, str], set[Tense]] = defaultdict(set)
    for word, lemma, tense in forms:
        tenses[word, lemma].add(tense)
    return {word: VerbForm(lemma, frozenset(found)) for (word, lemma), found in reversed(tenses.items())}
