"""Reduces a question to the text that is embedded."""

import re

from mailwright_core.cache.same_question.derivation import action_of
from mailwright_core.cache.same_question.outline import outline
from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.reading import read
from mailwright_core.cache.same_question.spelling import tidy
from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.wording import LONGEST, language_of
from mailwright_core.cache.same_question.words import Vocabulary, vocabulary


def for_embedding(question: str) -> str:
    """Return a question's terms as text.

    As typed, a "please" or one synonym can put a short question under the threshold.
    """
    text = tidy(question)
    if len(text) > LONGEST or not (words := vocabulary(language_of(text))).known:
        return text.lower()
    reading = read(text, words)
    terms = _in_one_order(reading, words)
    keys = [re.sub("[_+]", " ", words.stands_for.get(term.key, term.key)) for term in terms]
    # The tense is added, lest "when was it" stand in the way of "when is it" as the nearest entry.
    keys += ["past"] if "past" in reading.tenses else []
    return ("" if words.unspaced else " ").join(keys) or text.lower()


def _in_one_order(reading: QuestionTerms, words: Vocabulary) -> list[Term]:
    """Return the terms so that "when is the bin collection" reads much like "when are the bins collected"."""
    if not (simple := outline(reading, words)) or not simple.asks:
        return [term for term in reading.terms if term.kind != "link" and term.key != words.grammar.get("possessive")]
    terms = [part.term for part in simple.parts if not words.among("speakers", part.term.written)]
    verb = simple.verb
    if not verb and terms and (verb := action_of(terms[0], simple.asks, words)):
        del terms[0]
    # Prepositions such as "from" and modal verbs are left to the rules.
    return [*reading.of_kind(simple.asks.kind), *filter(None, [verb]), *terms]
