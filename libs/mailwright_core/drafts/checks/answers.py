"""Finds the requests that a reply leaves unanswered. In doubt, one counts as answered."""

import re
from collections.abc import Sequence

from mailwright_core.text import gaps
from mailwright_core.text.check_words import START, any_of, word
from mailwright_core.text.draft_parts import without_gaps
from mailwright_core.text.sentences import sentences

_WORD = re.compile(rf"{START}([^\W\d_]{{3,}}|\d+)")
_EMPTY_WORD = re.compile(any_of("answers.empty"))
_COURTESY = re.compile(rf"\W*+{any_of('answers.courtesy')}[^,;]*+$")
_TO_ALL = re.compile(word("answers.to_all"))
_CLAUSE_END = re.compile(r"[,;:] | [–—-] ")
_STEM = 4
_STEMS_OF_AN_ANSWER = 5


def unanswered(message: str, asks: Sequence[str]) -> list[str]:
    said = [sentence for sentence in sentences(without_gaps(message)) if not is_courtesy(sentence)]
    if _TO_ALL.search(message) or (len(asks) == 1 and (said or "?" not in asks[0])):
        return []
    parts = [_stems(part) for part in (*gaps.find(message), *(c for each in said for c in _CLAUSE_END.split(each)))]
    topics = {ask: _stems(ask) for ask in asks}
    touched, asked = set[str]().union(*parts), set[str]().union(*topics.values())
    # An ask with no topic, such as "What do you think?", is answered with the one before it.
    passed_over = [ask for ask, topic in topics.items() if (topic or not parts) and not topic & touched]
    # What shares no word with any ask may answer one in other words, or in another language.
    spare = sum(1 + len(part) // _STEMS_OF_AN_ANSWER for part in parts if not part & asked)
    spare += sum(len(part - asked) // _STEMS_OF_AN_ANSWER for part in parts if part & asked)
    return passed_over if len(passed_over) > spare else []


def is_courtesy(sentence: str) -> bool:
    return bool(_COURTESY.match(sentence))


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _WORD.findall(text.casefold()) if not _EMPTY_WORD.fullmatch(word)}
