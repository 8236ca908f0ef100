"""Parses a question into terms whose order counts, terms that may stand anywhere, and its tense."""

from itertools import pairwise

from mailwright_core.cache.same_question import fixed_order, free_order
from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.terms import Term, terms_of
from mailwright_core.cache.same_question.wording import simplified
from mailwright_core.cache.same_question.words import QUESTION_WORDS, Vocabulary


def read(question: str, words: Vocabulary) -> QuestionTerms:
    terms = terms_of(simplified(question, words), words)
    if not words.grammar:
        return QuestionTerms(terms, [], {"present"})
    parsed = (free_order if words.verbs_move else fixed_order).parse(terms, words)
    days = [term for term in parsed.placed if _is_free_day(term, terms)]
    return QuestionTerms(
        placed=[term for term in parsed.placed if term not in days],
        movable=sorted([*parsed.movable, *days], key=lambda term: term.key),
        tenses=parsed.tenses,
    )


def _is_free_day(term: Term, terms: list[Term]) -> bool:
    """Whether it is a word such as "today" that can only belong to the verb.

    After a noun it may not: "was the meeting today cancelled" is not "was the meeting cancelled today".
    """
    if term.kind != "day" or any(day is term and one.kind == "word" and not one.form for one, day in pairwise(terms)):
        return False
    rivals = ("day", "date", "link", "direction", "negation", "possessive", "clause", *QUESTION_WORDS)
    return not any(other.kind in rivals for other in terms[1:] if other is not term)
