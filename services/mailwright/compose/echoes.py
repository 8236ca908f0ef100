"""Finds where a reply gives the sender's questions back instead of answering them."""

import re
from collections.abc import Sequence

from mailwright.compose.asking_words import pattern, plain
from mailwright_core.drafts.checks.answers import is_courtesy
from mailwright_core.text import gaps
from mailwright_core.text.asks import find_asks
from mailwright_core.text.content_words import content_words, shared
from mailwright_core.text.draft_parts import DraftParts, without_gaps
from mailwright_core.text.sentences import sentences

_QUOTE = re.compile(r"^>.*", re.MULTILINE)
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+")
# "Are you coming?" may well be asked back.
_WORDS_OF_AN_ECHO = 5
_NEARLY_ALL, _HALF = 0.75, 0.5
_MAX_ASKS = 20


def find(body: str, asks: Sequence[str], their_text: str, language: str | None) -> list[str]:
    """Return the sentences that ask a question back. A looser likeness counts only if the reply says nothing else."""
    message, asks = DraftParts.of(_QUOTE.sub("", body)).message, asks[:_MAX_ASKS]
    said = sentences(without_gaps(message))
    loose = [one for one in said if any(_is_like(one, ask, their_text, language) for ask in asks)]
    copied = {_words(one) for one in sentences(their_text)}
    rest = [one for one in said if one not in loose and not is_courtesy(one) and _words(one) not in copied]
    if not rest and not gaps.find(message):
        return loose
    return [one for one in loose if any(_is_the_same(one, ask) for ask in asks)]


def _is_like(sentence: str, ask: str, their_text: str, language: str | None) -> bool:
    if _words(sentence) == _words(ask) and ("?" in sentence or "?" not in ask):
        return True
    text, is_retold = pattern("retelling").subn(" ", plain(sentence))
    is_asking = "?" in sentence or (find_asks([sentence]) and ("?" not in ask or pattern("please").search(sentence)))
    if not (is_retold or is_asking) or (not is_retold and _asks_for_more(text, plain(ask), language)):
        return False
    ours, asked = content_words(text), content_words(plain(ask))
    known = {word.text for word in shared(ours, content_words(plain(their_text)) + asked)}
    new = [word for word in ours if word.text not in known]
    # Another day or number makes it a counter-proposal.
    if set(_NUMBER.findall(text)) - set(_NUMBER.findall(f"{ask} {their_text}")) or any(word.common for word in new):
        return False
    return bool(asked) and len(shared(asked, ours)) >= _HALF * len(asked) and len(new) <= max(1, len(ours) // 3)


def _is_the_same(sentence: str, ask: str) -> bool:
    ours, asked = content_words(plain(sentence)), content_words(plain(ask))
    is_whole = len(shared(asked, ours)) >= _NEARLY_ALL * len(asked) and len(shared(ours, asked)) == len(ours)
    is_long = len(ask.split()) >= _WORDS_OF_AN_ECHO and len(asked) > 1
    is_turned = pattern("turning").match(sentence) and not pattern("turning").match(ask)
    return (
        is_whole
        and not is_turned
        and is_long
        and sentence.endswith("?")
        and not pattern("retelling").search(plain(sentence))
    )


def _asks_for_more(sentence: str, ask: str, language: str | None) -> bool:
    """Detect a question about the question, such as "Which plan do you need?"."""
    return any(
        pattern(key, language).search(sentence) and not pattern(key, language).search(ask)
        for key in ("interrogative", "clarifying")
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))
