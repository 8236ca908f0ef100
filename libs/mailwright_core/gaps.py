"""Gaps: the marked places in a draft that only the owner can fill. A draft with one cannot be sent."""

import re

OPENING = "[✎"
# The closing bracket is optional, so that a half-deleted gap still holds the draft back.
_GAP = re.compile(re.escape(OPENING) + r"([^\]\n]*)\]?")
_BRACKETS = str.maketrans("[]", "()")


def mark(question: str) -> str:
    return f"{OPENING} {' '.join(question.translate(_BRACKETS).split())}]"


def find(body: str) -> list[str]:
    return [question.strip() for question in _GAP.findall(body)]


def fill_first(body: str, answer: str) -> str:
    return _GAP.sub(lambda _: answer, body, count=1)
