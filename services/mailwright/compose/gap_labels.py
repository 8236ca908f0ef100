"""Names an outline's gaps. The card shows the request above the draft, so a gap need not repeat it."""

import re
from collections.abc import Sequence

from mailwright.compose.asking_words import pattern, plain
from mailwright.compose.brief import Brief
from mailwright.compose.offers import values
from mailwright.compose.offers.questions import without_remarks
from mailwright_core.text import gaps
from mailwright_core.text.content_words import content_words
from mailwright_core.text.formatting import first_line

_MAX_GAPS = 5
_FEW_WORDS, _PREPOSITION = 6, 2
_WIDTH, _WIDTH_IN_FULL = 56, 200
_EDGES = re.compile(r"^[\s,]+|[\s,.?!:;]+$")


def by_question(questions: Sequence[str], brief: Brief, your_reply: str) -> dict[str, str]:
    """Return each gap's words, in the sender's order. If there are too many, questions go before requests."""
    if len(questions) == 1 and questions[0] not in brief.open_asks and brief.mail.asks:
        return {questions[0]: your_reply}
    kept = sorted(sorted(questions, key=lambda question: "?" not in question)[:_MAX_GAPS], key=questions.index)
    short = [_in_a_few_words(question, brief) for question in kept]
    # Two gaps with one name could not be told apart.
    labels = (label if short.count(label) == 1 else in_full(one) for one, label in zip(kept, short, strict=True))
    return {one: gaps.find(gaps.mark(label))[0] for one, label in zip(kept, labels, strict=True)}


def in_full(question: str) -> str:
    return first_line(question, _WIDTH_IN_FULL)


def _in_a_few_words(question: str, brief: Brief) -> str:
    """Keep what lies between the first and the last word of substance."""
    if len(question.split()) <= _FEW_WORDS:
        return first_line(question, _WIDTH)
    language = brief.mail.language or brief.language
    words = without_remarks(in_full(question), language, values.written(brief.mail)).split()
    telling = [place for place, word in enumerate(words) if _tells(plain(word), language)]
    # A question word keeps the preposition before it.
    is_led = bool(telling) and telling[0] > 0 and pattern("interrogative", language).match(words[telling[0]])
    start = telling[0] - 1 if is_led and len(words[telling[0] - 1]) <= _PREPOSITION else next(iter(telling), 0)
    kept = words[start : telling[-1] + 1] if telling else words
    label = first_line(_EDGES.sub("", " ".join(kept)), _WIDTH) or first_line(question, _WIDTH)
    return f"{label}?" if question.endswith("?") and not label.endswith("…") else label


def _tells(word: str, language: str) -> bool:
    if pattern("interrogative", language).match(word) or any(map(str.isdigit, word)):
        return True
    return bool(content_words(word)) and not pattern("telling", language).match(word)
