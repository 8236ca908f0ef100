"""Reduces a simple question to what it asks for, its verb, and its other words with each head before its modifiers.

"My March phone bill" and "my phone bill for March" both become "bill, phone, March".
"""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace

from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.words import QUESTION_WORDS, Vocabulary

COMPOUND = "+"
TIMES = ("date", "day")
_PREPOSITIONS = ("link", "direction")
_BEYOND = ("negation", "negated", "conjunction", "clause")


@dataclass(frozen=True)
class OutlinePart:
    term: Term
    link: str
    """What ties it to the rest: a preposition, a possessive mark, COMPOUND, or nothing."""
    phrase: int
    after_verb: bool


@dataclass(frozen=True)
class QuestionOutline:
    asks: Term | None
    """None if the answer is yes or no."""
    verb: Term | None
    auxiliaries: Set[str]
    parts: list[OutlinePart]
    loose_links: Set[str]
    """Prepositions that belong to the question word, as in "where does it leave from"."""
    tenses: Set[str]


def outline(reading: QuestionTerms, words: Vocabulary) -> QuestionOutline | None:
    """Return the outline, or None if there is a negation or a second clause, whose reach an outline would lose."""
    verbs, asking = reading.of_kind("verb"), reading.of_kind(*QUESTION_WORDS)
    if not words.grammar or reading.of_kind(*_BEYOND) or len(verbs) > 1 or len(asking) > 1:
        return None
    auxiliaries = {term.key for term in reading.of_kind("auxiliary")}
    terms, loose = list(reading.placed), set()
    if asking and terms[0].kind in _PREPOSITIONS:
        loose.add(terms.pop(0).key)
    if asking and terms.pop(0) is not asking[0]:
        return None
    while terms and terms[-1].kind in _PREPOSITIONS:
        loose.add(terms.pop().key)
    if not (asking or verbs or auxiliaries or words.verbs_move):
        asking = [Term(words.grammar["asks"], words.grammar["asks"], "what")]
    terms += [term for term in reading.movable if term.kind not in ("verb", "auxiliary")]
    parts = list(_parts(terms, words))
    tenses = _tenses(reading, auxiliaries, words)
    return QuestionOutline(next(iter(asking), None), next(iter(verbs), None), auxiliaries, parts, loose, tenses)


def _tenses(reading: QuestionTerms, auxiliaries: Set[str], words: Vocabulary) -> Set[str]:
    """Return a tense that holds whatever the verb's form: "wird geprüft" is the present, and "отменили" the past."""
    if reading.tenses == {"present past"} and words.grammar.get("passive") in auxiliaries:
        return {"present"}
    past = any(words.among("past_forms", verb.key) for verb in reading.of_kind("verb"))
    return {"past"} if past and reading.tenses == {"present"} else reading.tenses


def _parts(terms: list[Term], words: Vocabulary) -> Iterator[OutlinePart]:
    after_verb = False
    for number, phrase in enumerate(_phrases(terms, words)):
        if phrase[0].kind in ("verb", "auxiliary"):
            after_verb = True
            continue
        link = phrase.pop(0).key if phrase[0].kind in _PREPOSITIONS and len(phrase) > 1 else ""
        if not link and words.among("genitive_articles", phrase[0].article or ""):
            link = words.grammar["genitive"]
        parts = [OutlinePart(term, "" if at else link, number, after_verb) for at, term in enumerate(phrase)]
        yield from parts if words.verbs_move else _head_first(parts, words)


def _phrases(terms: list[Term], words: Vocabulary) -> list[list[Term]]:
    alone = ("verb", "auxiliary", "person")
    phrases: list[list[Term]] = []
    for at, term in enumerate(terms):
        before = terms[at - 1]
        opens = (
            term.kind in (*alone, "day")
            or term.article
            or before.kind in alone
            or words.among("time_openers", term.key)
            # A name is rarely the head of a compound: "what size did the shop send Marta".
            or (term.kind == "name" and before.kind == "word" and not words.verbs_move)
        )
        if not at or term.kind in (*_PREPOSITIONS, "verb") or (opens and before.kind not in _PREPOSITIONS):
            phrases.append([])
        phrases[-1].append(term)
    return phrases


def _head_first(parts: list[OutlinePart], words: Vocabulary) -> list[OutlinePart]:
    """Reverse a compound, but not a name or "room 8". "Who sent Marta photos" may have none, so it stays."""
    first, mark = parts[0], words.grammar["possessive"]
    owned = any(part.term.key == mark for part in parts)
    if first.after_verb and not (first.link or first.term.article or owned) and first.term.kind == "name":
        return parts
    found, link = [], first.link
    for part in reversed(parts):
        if part.term.key == mark:
            link = mark
        else:
            found.append(replace(part, link=link, term=replace(part.term, article=first.term.article)))
            link = COMPOUND
    return found
