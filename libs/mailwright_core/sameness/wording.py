"""A question's language, and its plainest wording in that language."""

from mailwright_core.mail.language import detect
from mailwright_core.sameness.spelling import tidy
from mailwright_core.sameness.words import Vocabulary, languages, vocabulary

LONGEST = 500
"""Beyond this many characters a text is no single question, and the rules leave it alone."""


def language_of(question: str) -> tuple[str | None, float]:
    # The detector skips words with digits in them, and a question without spaces is one word.
    for language in languages():
        if vocabulary(language).script.search(question):
            return language, 1.0
    return detect(question.lower())


def plainly(question: str, words: Vocabulary) -> str:
    """Without courtesies, and with one wording for the phrases that have several."""
    text = question
    for pattern in words.courtesy:
        text = pattern.sub("", text).strip(" ,、") or text
    for pattern, plain in words.rewrites:
        text = pattern.sub(plain, text)
    return text


def for_embedding(question: str) -> str:
    """The text whose vector is compared. "Please tell me" alone can push a short question under the threshold."""
    text = tidy(question)
    if len(text) > LONGEST:
        return text
    return plainly(text, vocabulary(language_of(text)[0])).lower()
