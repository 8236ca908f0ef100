"""Checks whether the parts of two outlines are the same words in the same roles."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from mailwright_core.cache.same_question.alignment import alike
from mailwright_core.cache.same_question.outline import COMPOUND, TIMES, OutlinePart
from mailwright_core.cache.same_question.words import Vocabulary

Frame = Literal["same", "voice", "noun"]
"""How the sentences differ: not at all, as passive and active, or as a verb (the first) and its noun."""


def same_roles(a: list[OutlinePart], b: list[OutlinePart], words: Vocabulary, frame: Frame) -> bool:
    return len(a) == len(b) > 0 and any(
        all(
            _same_word(one, other, words, frame, first=not at) and _same_link(one, other, order[at - 1], words, frame)
            for at, (one, other) in enumerate(zip(order, b, strict=True))
        )
        for order in _orders(a, words)
    )


def _orders(parts: list[OutlinePart], words: Vocabulary) -> Iterator[list[OutlinePart]]:
    """Yield the parts as they stand, and with one phrase such as "у Миши" or "am Montag" in each other place."""
    yield parts
    links = [part.link for part in parts]
    for start, part in enumerate(parts):
        kind = "free_time_links" if part.term.kind in TIMES else "free_links"
        if words.among(kind, part.link) and links.count(part.link) == 1:
            for end in range(start + 1, start + 1 + sum(other.phrase == part.phrase for other in parts[start:])):
                rest = [*parts[:start], *parts[end:]]
                yield from ([*rest[:at], *parts[start:end], *rest[at:]] for at in range(len(rest) + 1))


def _same_word(one: OutlinePart, other: OutlinePart, words: Vocabulary, frame: Frame, *, first: bool) -> bool:
    terms = [one.term, other.term]
    recased = frame != "same" or one.link != other.link
    if recased and words.verbs_move:
        terms = [replace(term, article=None) for term in terms]
    if alike(terms[0], terms[1], words):
        return True
    if {term.kind for term in terms} - {"word", "name" if words.capital_nouns else "word"}:
        return False
    # In Hebrew the article is a letter, which a noun may take or leave once another stands before it.
    if not first and (article := words.grammar.get("attached_article")):
        return article + terms[0].key == terms[1].key or article + terms[1].key == terms[0].key
    if frame == "noun" and other.link == COMPOUND:
        plurals = {ending.sub(plural, other.term.key, count=1) for ending, plural in words.plurals}
        if one.term.key in plurals and not words.among("false_plurals", one.term.key):
            return True
    # A case ending may change, but not that of a plural.
    if any(words.among("plural_forms", term.written) for term in (terms[:1] if frame == "noun" else terms)):
        return False
    return recased and len({words.noun_ending.sub("", term.written.lower()) for term in terms}) == 1


def _same_link(one: OutlinePart, other: OutlinePart, head: OutlinePart, words: Vocabulary, frame: Frame) -> bool:
    links = {one.link, other.link}
    if len(links) == 1 or links in words.stand_ins:
        return True
    named = "name" in (one.term.kind, other.term.kind) and not words.capital_nouns
    owner = words.grammar.get("possessive")
    if frame == "noun" and not one.link:
        # "When is Anna's payment" is "when does Anna pay", not "when do I pay Anna".
        if not one.after_verb and not words.verbs_move:
            return other.link in (COMPOUND, owner) or words.among("owning_links", other.link)
        return not named and (other.link == COMPOUND or words.among("weak_links", other.link))
    if frame == "noun" and not other.link:
        # What I pay for the sofa is its price. What I pay on the loan is not its amount.
        return not named and words.among("weak_links", one.link) and not words.among("place_links", one.link)
    implicit = {COMPOUND, owner} if one.term.kind in TIMES else {COMPOUND}
    if not links & implicit or words.among("false_compounds", f"{one.term.key}_{head.term.key}"):
        return False
    spelt = other if one.link in implicit else one
    if words.among("journeys", head.term.key):
        return words.among("journey_links", spelt.link)
    # After a verb, "in March" may say when it was done. And a glass of wine is no wine glass.
    of_the_verb = spelt.after_verb and words.among("circumstance_links", spelt.link)
    a_kind = spelt.term.kind == "word" and not spelt.term.article and words.among("owning_links", spelt.link)
    unclear = named and words.among("things_sent", head.term.key)
    return words.among("weak_links", spelt.link) and not (of_the_verb or a_kind or unclear)
