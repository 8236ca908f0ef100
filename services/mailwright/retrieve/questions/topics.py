"""Tells whether a mail mentions a topic: in any form of the word, and for the common topics in any language."""

import re
from collections.abc import Sequence
from functools import lru_cache

from mailwright_core.mail.message import Mail
from mailwright_core.questions import words
from mailwright_core.text.stems import stems

_LONGEST_MARK, _SHORTEST_PART = 6, 5
_MAX_TEXT = 20_000
_WORD = re.compile(r"\w+")


def is_common(word: str) -> bool:
    return len(_wordings(word.lower())) > 1


def marks(topics: Sequence[str]) -> set[str]:
    """Return strings of which a mail about any of the topics has at least one."""
    return {mark for topic in topics for word in _WORD.findall(topic.lower())[:1] for mark in _marks(word)}


def is_about(mail: Mail, topics: Sequence[str]) -> bool:
    parts = (mail.subject, str(mail.sender), *(one.filename for one in mail.attachments), mail.new_text, mail.forwarded)
    text = "\n".join(part[:_MAX_TEXT] for part in (*parts, mail.attached_text)).lower()
    written = set(_WORD.findall(text))
    return any(all(_is_among(word, written) for word in _WORD.findall(topic.lower())) for topic in topics)


def _is_among(word: str, written: set[str]) -> bool:
    its_marks = _marks(word)
    alike = (one for one in written if any(mark in one for mark in its_marks))
    return any(_has(one, wording) for one in alike for wording in _wordings(word))


@lru_cache(1 << 12)
def _has(written: str, word: str) -> bool:
    """Check for a form of a word, or for a compound with it, such as "Stromkosten" and "Ökostrom"."""
    is_a_part = len(word) >= _SHORTEST_PART and (written.startswith(word) or written.endswith(word))
    return is_a_part or not stems(word).isdisjoint(stems(written))


@lru_cache(256)
def _wordings(word: str) -> frozenset[str]:
    """Return a word, and all words for the common topic that it names."""
    listed = map(words.listed, words.keys("topics"))
    fitting = (some for some in listed if any(_has(word, one) for one in some))
    return frozenset({word}.union(*fitting))


@lru_cache(256)
def _marks(word: str) -> frozenset[str]:
    # A stem may be spelt otherwise than the word, without its umlaut for one.
    starts = (stem if stem in one else one[: len(stem)] for one in _wordings(word) for stem in stems(one))
    return frozenset(start[:_LONGEST_MARK] for start in starts)
