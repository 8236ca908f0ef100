"""Two questions are the same only if every term of each is accounted for, in its place and tense."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from mailwright_core.sameness.conflicts import conflict, contrast
from mailwright_core.sameness.reading import Reading, read
from mailwright_core.sameness.spelling import tidy
from mailwright_core.sameness.terms import Term
from mailwright_core.sameness.wording import LONGEST, language_of
from mailwright_core.sameness.words import vocabulary

_SURE_OF_LANGUAGE = 0.5
_QUOTED = re.compile(r'(?<!\w)"([^"]+)"|「([^」]+)」')


@dataclass(frozen=True)
class Comparison:
    verdict: Literal["same", "different", "unsure"]
    reason: str


def compare(a: str, b: str) -> Comparison:
    a, b = tidy(a), tidy(b)
    if not a or not b:
        return Comparison("different", "A question is empty.")
    if a.lower() == b.lower():
        return Comparison("same", "They differ at most in case, spacing and final punctuation.")
    if max(len(a), len(b)) > LONGEST:
        return Comparison("unsure", "They are too long to compare word by word.")

    guesses = language_of(a), language_of(b)
    languages = [language for language, confidence in guesses if language and confidence >= _SURE_OF_LANGUAGE]
    if len(set(languages)) > 1:
        return Comparison("different", f"They are in different languages: {' and '.join(languages)}.")
    words = vocabulary(languages[0] if languages else None)

    first, second = read(a, words), read(b, words)
    if not (doubt := _doubt(first, second) or _other_quotes(a, b)):
        return Comparison("same", "They agree on every word that counts, and on its role.")
    if reason := conflict(first, second, words):
        return Comparison("different", reason)
    return Comparison("unsure", doubt)


def _doubt(a: Reading, b: Reading) -> str | None:
    first, second = _unmatched(a, b), _unmatched(b, a)
    if first or second:
        return f"The wording differs: {contrast(first, second)}."
    if not a.terms:
        return "They have no words to compare."
    if [term.key for term in a.placed] != [term.key for term in b.placed]:
        return "The words stand in another order, which may change their roles."
    if a.tenses != b.tenses:
        return "The tense differs."
    return None


def _unmatched(reading: Reading, other: Reading) -> list[Term]:
    spare = Counter(term.key for term in reading.terms) - Counter(term.key for term in other.terms)
    return list({term.key: term for term in reading.terms if term.key in spare}.values())


def _other_quotes(a: str, b: str) -> str | None:
    """What stands in quotation marks is meant to the letter."""
    for one, other in ((a.lower(), b.lower()), (b.lower(), a.lower())):
        for quoted in map("".join, _QUOTED.findall(one)):
            if quoted not in other:
                return f'Only one of them quotes "{quoted}".'
    return None
