"""The text whose vector stands for a question."""

from mailwright_core.sameness.spelling import tidy
from mailwright_core.sameness.terms import terms_of
from mailwright_core.sameness.wording import LONGEST, language_of, plainly
from mailwright_core.sameness.words import vocabulary


def for_embedding(question: str) -> str:
    """Its terms. As typed, a "please" or one synonym can put a short question under the threshold."""
    text = tidy(question)
    if len(text) > LONGEST or not (words := vocabulary(language_of(text))).known:
        return text.lower()
    keys = (term.key.replace("_", " ") for term in terms_of(plainly(text, words), words))
    return ("" if words.unspaced else " ").join(keys) or text.lower()
