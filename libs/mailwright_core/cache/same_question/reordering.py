"""Finds the other orders in which a question's terms say the same."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.words import Vocabulary

_NOUNS = ("word", "name")
_TIMES = ("date", "day")
_STEPS = 2
_MOST = 200


def orders(terms: list[Term], words: Vocabulary) -> Iterator[list[Term]]:
    """Yield the terms as they stand, and then as each one or two reorderings leave them."""
    return islice(_orders(terms, words, _STEPS), _MOST)


def _orders(terms: list[Term], words: Vocabulary, steps: int) -> Iterator[list[Term]]:
    yield terms
    for at in range(1, len(terms)) if steps else ():
        for move in (_as_compound, _as_one_word, _without_possessive, _recipient_first, _commuted):
            for order in move(terms, at, words):
                yield from _orders(order, words, steps - 1)


def _as_compound(terms: list[Term], at: int, words: Vocabulary) -> Iterator[list[Term]]:
    """Reorder "the date of the meeting" as "the meeting date" and "the meeting's date"."""
    if "possessive" not in words.grammar or not (terms[at - 1].kind == "word" or terms[at - 1].written.isupper()):
        return
    # "The call tomorrow" has no preposition.
    link, first = (terms[at].key, at + 1) if terms[at].kind != "day" else ("", at)
    # The phrase may end before the last noun, as in "is the invoice from Acme due".
    for end in range(first + 1, first + 1 + (_run(terms[first:], _TIMES) or _run(terms[first:], _NOUNS))):
        if _describes(terms[:at], link, terms[first:end], words):
            yield from _fronted(terms, at, terms[first:end], terms[end:], words)


def _fronted(
    terms: list[Term], at: int, thing: list[Term], rest: list[Term], words: Vocabulary
) -> Iterator[list[Term]]:
    """Put the thing before each run of nouns that ends at the preposition."""
    mark = Term("'s", words.grammar["possessive"], "possessive")
    owns = thing[0].kind in _TIMES or words.among("owning_links", terms[at].key)
    for start in range(at - _run(terms[:at][::-1], _NOUNS), at):
        head = [replace(terms[start], article=None), *terms[start + 1 : at]]
        if owns:
            yield [*terms[:start], *thing, mark, *head, *rest]
        # "Who sent Marta photos" is not "who sent photos of Marta".
        if terms[start].article or not start or terms[start - 1].kind != "verb":
            opening = replace(thing[0], article=terms[start].article)
            yield [*terms[:start], opening, *thing[1:], *head, *rest]


def _describes(before: list[Term], link: str, thing: list[Term], words: Vocabulary) -> bool:
    """Whether a phrase says which one of its kind the noun before it is, in the way that a compound would.

    The thing must be a particular one: the number of guests is not the guest number.
    """
    head, named = before[-1].key, thing[0].kind == "name"
    if words.among("false_compounds", f"{thing[-1].key}_{head}") or (thing[0].kind == "word" and not thing[0].article):
        return False
    if thing[0].kind in _TIMES or words.among("circumstance_links", link):
        # "Did I pay the invoice in March" is not about the March invoice.
        of_the_verb = any(term.kind == "verb" for term in before) and not words.among("events", head)
        timed = thing[0].kind not in _TIMES or not link or words.among("time_links", link)
        return timed and not (of_the_verb and not words.among("compound_links", link))
    if words.among("journeys", head):
        return words.among("journey_links", link)
    if named and words.among("things_sent", head):
        return words.among("owning_links", link)
    return words.among("compound_links", link)


def _as_one_word(terms: list[Term], at: int, words: Vocabulary) -> Iterator[list[Term]]:
    """Join "Termin beim Zahnarzt" into "Zahnarzt-Termin" and "Zahnarzttermin"."""
    if "joints" not in words.grammar or at + 1 == len(terms):
        return
    head, link, thing = terms[at - 1 : at + 2]
    # "Die Rechnung für Jonas" is not "die Jonas-Rechnung".
    links = "joining_links" if thing.article else "owning_links"
    if words.among(links, link.key) and head.capital and thing.capital:
        yield [*terms[: at - 1], replace(thing, article=head.article), replace(head, article=None), *terms[at + 2 :]]
        for stem in {thing.written.lower(), words.noun_ending.sub("", thing.written.lower())}:
            for joint in ("", *words.grammar["joints"].split()):
                word = stem + joint + head.written.lower()
                joined = replace(head, written=word, key=words.synonyms.get(word, word))
                yield [*terms[: at - 1], joined, *terms[at + 2 :]]


def _without_possessive(terms: list[Term], at: int, words: Vocabulary) -> Iterator[list[Term]]:
    """Shorten "Friday's meeting" and "the hotel's address"."""
    if terms[at].key == words.grammar.get("possessive"):
        nouns = terms[at + 1 : at + 1 + _run(terms[at + 1 :], _NOUNS)]
        attribute = nouns and words.among("attributes", nouns[-1].key)
        if terms[at - 1].kind == "date" or (terms[at - 1].article and attribute):
            yield [*terms[:at], *terms[at + 1 :]]


def _recipient_first(terms: list[Term], at: int, words: Vocabulary) -> Iterator[list[Term]]:
    """Reorder "send the lease to Marta" as "send Marta the lease"."""
    if terms[at].key != words.grammar.get("recipient"):
        return
    start, end = at - _run(terms[:at][::-1], _NOUNS), at + 1 + _run(terms[at + 1 :], (*_NOUNS, "person"))
    verb = terms[start - 1]
    # With no thing after the verb, the question must begin with it: "what did I send Marta".
    has_thing = terms[start].article if start < at else terms[0].kind in ("what", "amount")
    if start and end > at + 1 and verb.kind == "verb" and words.among("giving", verb.key) and has_thing:
        yield [*terms[:start], *terms[at + 1 : end], *terms[start:at], *terms[end:]]


def _commuted(terms: list[Term], at: int, words: Vocabulary) -> Iterator[list[Term]]:
    """Swap the sides of "and": single words only, unless after "between". In "red wine and beer", both may be red."""
    if terms[at].kind != "conjunction":
        return
    start, end = at - _run(terms[:at][::-1], _NOUNS), at + 1 + _run(terms[at + 1 :], _NOUNS)
    left, right = terms[start:at], terms[at + 1 : end]
    bounded = start > 0 and terms[start - 1].key == words.grammar.get("pair") and end == len(terms)
    simple = sum(term.kind == "verb" for term in terms) < 2 and not any(term.kind == "possessive" for term in terms)
    if simple and (bounded or len(left) == len(right) == 1):
        yield [*terms[:start], *right, terms[at], *left, *terms[end:]]


def _run(terms: list[Term], kinds: tuple[str, ...]) -> int:
    """How many of the first terms are of these kinds."""
    return next((count for count, term in enumerate(terms) if term.kind not in kinds), len(terms))
