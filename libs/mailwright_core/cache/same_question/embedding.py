"""Reduces a question to the text that is embedded."""

import re

from mailwright_core.cache.same_question.reading import read
from mailwright_core.cache.same_question.spelling import tidy
from mailwright_core.cache.same_question.wording import LONGEST, language_of
from mailwright_core.cache.same_question.words import vocabulary


def for_embedding(question: str) -> str:
    """Return a question's terms as text.

    As typed, a "please" or one synonym can put a short question under the threshold.
    """
    text = tidy(question)
    if len(text) > LONGEST or not (words := vocabulary(language_of(text))).known:
        return text.lower()
    reading = read(text, words)
    terms = (term for term in reading.terms if term.kind != "link" and term.key != words.grammar.get("possessive"))
    keys = [re.sub("[_+]", " ", words.stands_for.get(term.key, term.key)) for term in terms]
    # The tense is added, lest "when was it" stand in the way of "when is it" as the nearest entry.
    keys += ["past"] if "past" in reading.tenses else []
    return ("" if words.unspaced else " ").join(keys) or text.lower()
