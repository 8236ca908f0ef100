"""Compares two questions by rules. They are the same only if all their terms match, in place and tense."""

import re
from dataclasses import dataclass
from typing import Literal

from mailwright_core.cache.same_question.alignment import aligned, alike
from mailwright_core.cache.same_question.capitals import other_capitals
from mailwright_core.cache.same_question.conflicts import conflict, contrast
from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.reading import read
from mailwright_core.cache.same_question.recasting import recast
from mailwright_core.cache.same_question.spelling import tidy
from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.wording import LONGEST, language_of
from mailwright_core.cache.same_question.words import Vocabulary, vocabulary

_QUOTED = re.compile(r'(?<!\w)"([^"]+)"|「([^」]+)」')


@dataclass(frozen=True)
class Comparison:
    verdict: Literal["same", "different", "unsure"]
    reason: str


def compare(a: str, b: str) -> Comparison:
    a, b = tidy(a), tidy(b)
    if not a or not b:
        return Comparison("different", "A question is empty.")
    if reason := other_capitals(a, b):
        return Comparison("different", reason)
    if a.lower() == b.lower():
        return Comparison("same", "They differ at most in case, spacing and final punctuation.")
    if max(len(a), len(b)) > LONGEST:
        return Comparison("unsure", "They are too long to compare word by word.")

    languages = list(dict.fromkeys(filter(None, map(language_of, (a, b)))))
    if len(languages) < 2:
        return _by_words(a, b, vocabulary(languages[0] if languages else None))
    # A short question can pass for another language. Two that agree word for word are in one.
    for language in languages:
        if (comparison := _by_words(a, b, vocabulary(language))).verdict == "same":
            return comparison
    return Comparison("different", f"They are in different languages: {' and '.join(languages)}.")


def _by_words(a: str, b: str, words: Vocabulary) -> Comparison:
    first, second = read(a, words), read(b, words)
    if not (doubt := _doubt(first, second, words) or _other_quotes(a, b)):
        return Comparison("same", "They agree on every word that counts, and on its role.")
    if reason := conflict(first, second, words):
        return Comparison("different", reason)
    return Comparison("unsure", doubt)


def _doubt(a: QuestionTerms, b: QuestionTerms, words: Vocabulary) -> str | None:
    if not a.terms or not b.terms:
        return "A question has no words to compare."
    if aligned(a, b, words):
        return None if a.tenses & b.tenses else "The tense differs."
    if recast(a, b, words):
        return None
    first, second = _unmatched(a, b, words), _unmatched(b, a, words)
    if first or second:
        return f"The wording differs: {contrast(first, second)}."
    return "The words stand in another order, which may change their roles."


def _unmatched(reading: QuestionTerms, other: QuestionTerms, words: Vocabulary) -> list[Term]:
    spare, unmatched = other.terms, []
    for term in reading.terms:
        if partner := next((candidate for candidate in spare if alike(term, candidate, words)), None):
            spare.remove(partner)
        else:
            unmatched.append(term)
    return unmatched


def _other_quotes(a: str, b: str) -> str | None:
    """Name a quotation that only one question has. Quoted text has to match to the letter."""
    for one, other in ((a.lower(), b.lower()), (b.lower(), a.lower())):
        for quoted in map("".join, _QUOTED.findall(one)):
            if quoted not in other:
                return f'Only one of them quotes "{quoted}".'
    return None
