"""Sentences that look like a question or a request and expect no answer, such as "Please find the file attached"."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

# A sentence this long says more than its formula.
_LONGEST = 200


def without_courtesies(asks: Iterable[str]) -> list[str]:
    return [ask for ask in asks if not _is_courtesy(" ".join(ask.replace("’", "'").split()))]


def _is_courtesy(sentence: str) -> bool:
    if len(sentence) > _LONGEST:
        return False
    if _pattern("small_talk").fullmatch(sentence.rstrip("?!. ")):
        return True
    asks_more = "?" in sentence or _pattern("requests").search(sentence)
    return not asks_more and _pattern("formulas").search(sentence) is not None


@cache
def _pattern(key: str) -> re.Pattern[str]:
    languages = tomllib.loads(files("mailwright_core").joinpath("courtesies.toml").read_text(encoding="utf-8"))
    entries = "|".join(entry for words in languages.values() for entry in words[key])
    return re.compile(rf"\b(?:{entries})\b", re.IGNORECASE)
