"""Reads what a question asks for: which kinds of value, and about what."""

import re
from dataclasses import dataclass
from datetime import datetime

from mailwright.compose.asking_words import names_in, pattern, plain
from mailwright.compose.words import by_language
from mailwright_core.text import dates
from mailwright_core.text.content_words import ContentWord, content_words

_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")
_BEFORE_A_DEADLINE = 16
_FEWEST_WORDS_OF_A_YES_OR_NO = 2
_LONGEST = 300
# Anybody's mail has these, so "your" ones are only in the owner's.
_PERSONAL = frozenset({"address", "phone", "link", "price"})


@dataclass(frozen=True)
class AskedQuestion:
    language: str
    kinds: frozenset[str]
    """The kinds of value that it wants, as in asking.toml. With none, it wants a yes or a no."""
    aspects: frozenset[str]
    topic: tuple[ContentWord, ...]
    numbers: frozenset[str]
    only_the_owner_knows: bool
    is_about_the_past: bool


def read(ask: str, language: str, written: datetime) -> AskedQuestion | None:
    """Return None for what no old mail can answer, such as a proposal or a request to do something."""
    words, text = by_language().get(language), plain(without_remarks(ask, language, written))
    if words is None or len(ask) > _LONGEST or pattern("choosing", language).search(text):
        return None
    kinds, rest = _taken("asked", text, language)
    if pattern("telling", language).search(text) or kinds:
        named, rest = _taken("named", rest, language)
        kinds |= named
    aspects, rest = _taken("aspects", rest, language)
    for key in ("telling", "light"):
        rest = pattern(key, language).sub(" ", rest)
    topic = tuple(content_words(rest))
    if not kinds:
        is_open = words.questions.open.search(text) or words.questions.proposing.search(text)
        is_vague = len(topic) + len(aspects) < _FEWEST_WORDS_OF_A_YES_OR_NO or all(word.common for word in topic)
        if is_open or is_vague or "?" not in ask or words.reuse.passing.search(text):
            return None
    is_personal = kinds & _PERSONAL and pattern("yours", language).search(text)
    return AskedQuestion(
        language=language,
        kinds=frozenset(kinds),
        aspects=frozenset(aspects),
        topic=topic,
        numbers=frozenset(numbers_in(rest)),
        # Changed bank details are the commonest fraud, so nobody else's mail is trusted with them.
        only_the_owner_knows=bool(
            is_personal or "account" in kinds or (not kinds and words.questions.people.search(text))
        ),
        is_about_the_past=bool(pattern("past", language).search(text)),
    )


def without_remarks(ask: str, language: str, written: datetime) -> str:
    """Remove the day by which the answer is wanted, and a reason or a relative clause at the end."""
    for mention in reversed(dates.find(ask, written, language=language)):
        leads = pattern("by", language).finditer(ask, max(0, mention.start - _BEFORE_A_DEADLINE), mention.start)
        if lead := next((one for one in leads if not ask[one.end() : mention.start].strip()), None):
            ask = ask[: lead.start()] + ask[mention.end :].lstrip()
    # In "Tell me, where is it?" the question itself follows the comma.
    for aside in pattern("aside", language).finditer(ask):
        if content_words(pattern("telling", language).sub(" ", ask[: aside.start()])):
            return ask[: aside.start()].rstrip(", ")
    return ask


def numbers_in(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def _taken(table: str, text: str, language: str) -> tuple[set[str], str]:
    """Return the names of a table's lists that match, and the text without their words. An earlier list goes first."""
    found = set()
    for name in names_in(table):
        text, count = pattern(f"{table}.{name}", language).subn(" ", text)
        if count:
            found.add(name)
    return found, text
