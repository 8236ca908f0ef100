"""Checks whether two questions match term for term, as they stand or after a reordering that keeps every role."""

from collections.abc import Sequence
from itertools import pairwise

from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.reordering import orders
from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.words import Vocabulary


def aligned(a: QuestionTerms, b: QuestionTerms, words: Vocabulary) -> bool:
    # Only one side is reordered: "the invoice from the garage" and "for the garage" would meet in "the garage invoice".
    return _match(a.movable, b.movable, words) and any(
        _match(order, other.placed, words) and _breaks(order) == _breaks(other.placed)
        for one, other in ((a, b), (b, a))
        for order in orders(one.placed, words)
    )


def alike(one: Term, other: Term, words: Vocabulary) -> bool:
    # "Про отпуск" is "насчет отпуска", since each preposition takes its own case.
    recased = bool(one.governor and other.governor and one.governor != other.governor)
    recased = recased and not any(_is_plural_object(term, words) for term in (one, other))
    if recased and one.kind == other.kind == "word" and _bare(one, words) == _bare(other, words):
        return True
    same_word = one.key == other.key or {one.key, other.key} in words.stand_ins
    return (same_word or _counts(one, other) or _counts(other, one)) and (recased or _articles_agree(one, other, words))


def _is_plural_object(term: Term, words: Vocabulary) -> bool:
    """Detect "доставят заказы", whose ending is not that of another case."""
    governor = words.synonyms.get(term.governor or "", term.governor or "")
    by_verb = words.among("governing", governor) and words.verb_shape.fullmatch(term.governor or "")
    return bool(by_verb) and words.among("plural_forms", term.written)


def _bare(term: Term, words: Vocabulary) -> str:
    return words.noun_ending.sub("", term.key)


def _counts(singular: Term, plural: Term) -> bool:
    return plural.key in singular.plurals and plural.kind == "word" and not plural.particular


def _articles_agree(one: Term, other: Term, words: Vocabulary) -> bool:
    """Whether the articles allow the same role and the same owner. A synonym may have another gender."""
    articles = {one.article or "", other.article or ""}
    if any(words.among("case_articles", article) for article in articles):
        synonyms = one.written.lower() != other.written.lower()
        genders = synonyms and all(words.among("subject_articles", article) for article in articles)
        return len(articles) == 1 or articles in words.stand_ins or genders
    return words.grammar.get("own") not in articles or not any(words.among("indefinite", one) for one in articles)


def _match(first: Sequence[Term], second: Sequence[Term], words: Vocabulary) -> bool:
    return len(first) == len(second) and all(alike(*pair, words) for pair in zip(first, second, strict=True))


def _breaks(terms: Sequence[Term]) -> list[int]:
    """Return where an article parts two nouns: "send the bank the form" is not "send the bank form"."""
    verb = next((at for at, term in enumerate(terms) if term.kind == "verb"), len(terms))
    pairs = enumerate(pairwise(terms[verb:]))
    return [at for at, (one, other) in pairs if other.article and one.kind in ("word", "name")]
