"""Finds a question's language, and simplifies its wording."""

import re
from collections import Counter

from mailwright_core.cache.same_question.words import QUESTION_WORDS, Vocabulary, languages, vocabulary
from mailwright_core.text.language import detect

LONGEST = 500
"""Beyond this many characters a text is no single question, and the rules leave it alone."""
_SURE = 0.5


def language_of(question: str) -> str | None:
    """Return the language, or None in doubt. One's fillers are another's grammar: "pagó a Ana" is not "pagó Ana"."""
    # The detector skips words with digits in them, and a question without spaces is one word.
    for known in languages():
        if vocabulary(known).script.search(question):
            return known
    language, confidence = detect(question.lower() if question.isupper() else question)
    opening = question.lower().partition(" ")[0]
    if confidence >= _SURE or vocabulary(language).kind(opening) in QUESTION_WORDS:
        return language
    return _by_small_words(re.findall(r"\w{2,}", question.lower()))


def _by_small_words(typed: list[str]) -> str | None:
    """Return the one language that has the most of these words among its pronouns, prepositions and the like."""
    counts = Counter({code: sum(_is_small(word, vocabulary(code)) for word in typed) for code in languages()})
    (language, most), (_, next_most) = counts.most_common(2)
    return language if most >= 2 and most > next_most else None


def _is_small(word: str, words: Vocabulary) -> bool:
    return bool(words.kind(word)) or word in words.auxiliaries


def simplified(question: str, words: Vocabulary) -> str:
    """Remove courtesies, and replace each phrase that has variants with one wording."""
    text = question
    for pattern in words.courtesy:
        text = pattern.sub("", text).strip(" ,、") or text
    for pattern, plain in words.rewrites:
        text = pattern.sub(plain, text)
    return text
