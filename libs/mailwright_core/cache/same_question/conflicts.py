"""Finds proof that two questions differ, so that no model is asked. Each check gives a reason or None."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.words import Vocabulary
from mailwright_core.text.stems import stems

_FACTS = {"numbers": ("number",), "dates": ("date", "day")}
# "What" is left out: "what is the deadline" may well ask when.
_ASKS = {"when": "a time", "where": "a place", "who": "a person", "why": "a reason", "amount": "an amount"}
_PARTIES = ("name", "word", "person", "number", "date", "day")


def conflict(a: QuestionTerms, b: QuestionTerms, words: Vocabulary) -> str | None:
    return (
        _facts(a, b)
        or _names(a, b, words)
        or _negation(a, b)
        or _asks(a, b)
        or _exchanged(a, b, words)
        or _roles(a, b, words)
    )


def contrast(first: Sequence[Term], second: Sequence[Term]) -> str:
    one, other = (", ".join(f'"{term.written}"' for term in terms) for terms in (first, second))
    if one and other:
        return f"{one} against {other}"
    return f"only the {'first' if one else 'second'} has {one or other}"


def _facts(a: QuestionTerms, b: QuestionTerms) -> str | None:
    for subject, kinds in _FACTS.items():
        first, second = _lacking(a.of_kind(*kinds), b.terms), _lacking(b.of_kind(*kinds), a.terms)
        if first or second:
            return f"The {subject} differ: {contrast(first, second)}."
    return None


def _names(a: QuestionTerms, b: QuestionTerms, words: Vocabulary) -> str | None:
    # Unless names are declined, one letter makes another person.
    match = _akin if words.case_endings else _spelt_alike
    first, second = _lacking(a.of_kind("name"), b.terms, match), _lacking(b.of_kind("name"), a.terms, match)
    if not (first or second):
        # A pronoun on one side only may be a way of speaking: "how do I pay", "how to pay".
        first, second = (_lacking(x.of_kind("person", "possessive"), y.terms) for x, y in ((a, b), (b, a)))
        if not (first and second) or first[0].kind != second[0].kind:
            return None
    return f"They name different people or things: {contrast(first, second)}."


def _negation(a: QuestionTerms, b: QuestionTerms) -> str | None:
    first, second = a.of_kind("negation", "negated"), b.of_kind("negation", "negated")
    return f"The negation differs: {contrast(first, second)}." if len(first) != len(second) else None


def _asks(a: QuestionTerms, b: QuestionTerms) -> str | None:
    first, second = (sorted({_ASKS[term.kind] for term in reading.of_kind(*_ASKS)}) for reading in (a, b))
    if first and second and first != second:
        return f"The first asks for {' and '.join(first)}, the second for {' and '.join(second)}."
    return None


def _exchanged(a: QuestionTerms, b: QuestionTerms, words: Vocabulary) -> str | None:
    """Check whether two parties have changed places while all else has stayed."""
    if len(a.placed) != len(b.placed):
        return None
    moved = [at for at, pair in enumerate(zip(a.placed, b.placed, strict=True)) if not _akin(*pair)]
    if len(moved) != 2:
        return None
    left, right = moved
    one, other, between = a.placed[left], a.placed[right], a.placed[left + 1 : right]
    if not (_akin(one, b.placed[right]) and _akin(other, b.placed[left]) and {one.kind, other.kind} <= {*_PARTIES}):
        return None
    listed = any(term.kind == "conjunction" for term in between)
    neighbours = not between and not words.verbs_move and "word" in (one.kind, other.kind)
    # An ending that travels with its word keeps the word's role.
    endings_kept = words.case_endings and not a.of_kind("direction") and one.key == b.placed[right].key
    if listed or neighbours or endings_kept:
        return None
    return f'The roles differ: "{one.written}" and "{other.written}" have changed places.'


def _roles(a: QuestionTerms, b: QuestionTerms, words: Vocabulary) -> str | None:
    """Check whether a party stands after another preposition, or in another case."""
    for before, party in pairwise(a.placed):
        matches = [pair for pair in pairwise(b.placed) if _akin(party, pair[1])]
        if len(matches) != 1 or sum(_akin(party, term) for term in a.placed) != 1:
            continue
        other_before, other = matches[0]
        if before.kind == other_before.kind == "direction" and before.key != other_before.key:
            return f"The roles differ: {contrast([before], [other_before])}."
        bare = not {before.kind, other_before.kind} & {"direction", "link"}
        if words.case_endings and party.kind == "name" and bare and party.key != other.key:
            return f"The roles differ: {contrast([party], [other])}."
    return None


def _akin(one: Term, other: Term) -> bool:
    """Compare by stems.

    That is too loose to prove two words the same (Daniel, Daniela), so it only rules out a conflict.
    """
    return one.key == other.key or not _stems(one.written).isdisjoint(_stems(other.written))


def _spelt_alike(one: Term, other: Term) -> bool:
    return one.key == other.key or one.written.lower() == other.written.lower()


def _lacking(wanted: list[Term], among: list[Term], match: Callable[[Term, Term], bool] = _akin) -> list[Term]:
    return [term for term in wanted if not any(match(term, other) for other in among)]


@lru_cache(maxsize=4096)
def _stems(written: str) -> frozenset[str]:
    word = written.lower()
    return frozenset({word, *stems(word)} if word.isalpha() else {word})
