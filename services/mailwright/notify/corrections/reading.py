"""Reads a correction in any of the languages, whichever the bot speaks. words/en.toml explains the patterns."""

import re
from dataclasses import dataclass
from functools import cache
from typing import cast, get_args

from mailwright_core import topics
from mailwright_core.languages import words_in
from mailwright_core.store.corrections import Kind
from mailwright_core.verdict import Priority

_LONGEST, _MOST_WORDS = 200, 8
_WORD = r"[^\s,;:!?]+"
_PARTS = {"<x>": rf"(?P<x>{_WORD}(?: {_WORD}){{0,4}}?)", "<p>": "[pр] ?(?P<p>[1-4])"}
# What can be told by a word or two, even within other words.
_CUES: tuple[Kind, ...] = ("not_urgent", "not_important", "spam", "shorter", "remind", "urgent")


@dataclass(frozen=True)
class Reading:
    kind: Kind
    value: str = ""
    """Empty for "this"."""
    priority: Priority | None = None
    sure: bool = True


def read(text: str) -> Reading | None:
    plain = _plain(text)
    if len(plain) > _LONGEST or "?" in plain:
        return None
    for kind, pattern in _sentences():
        if found := pattern.fullmatch(plain):
            parts = found.groupdict()
            value = "" if _any("this").fullmatch(parts.get("x") or "") else topics.typed(parts.get("x") or "")
            return Reading(kind, value, cast(Priority, f"P{parts['p']}") if parts.get("p") else None)
    if len(plain.split()) <= _MOST_WORDS:
        return next((Reading(kind, sure=False) for kind in _CUES if _any(f"cue_{kind}").search(plain)), None)
    return None


def is_question(text: str) -> bool:
    return "?" in text or _any("question").match(_plain(text)) is not None


def asks_the_assistant(text: str) -> bool:
    """Such as "What does she want?", which is hardly meant for her."""
    return len(text) <= _LONGEST and _any("about_mail").match(_plain(text)) is not None


def means_everything(text: str) -> bool:
    return _any("everything").fullmatch(_plain(text)) is not None


def _plain(text: str) -> str:
    return " ".join(re.sub("[\u200e\u200f]", "", text).replace("’", "'").replace("ʼ", "'").split()).strip(" .!")


@cache
def _sentences() -> list[tuple[Kind, re.Pattern[str]]]:
    found = []
    for words in words_in(f"{__package__}.words").values():
        filler = "|".join(words["filler"])
        for kind in get_args(Kind):
            for entry in words["corrections"].get(kind, ()):
                sentence = re.sub("<[xp]>", lambda part: _PARTS[part[0]], entry)
                whole = rf"(?:(?:{filler}),? ){{0,3}}(?:{sentence})(?:,? (?:{filler})){{0,2}}"
                found.append((kind, re.compile(whole, re.IGNORECASE)))
    return found


@cache
def _any(key: str) -> re.Pattern[str]:
    entries = (entry for words in words_in(f"{__package__}.words").values() for entry in words[key])
    return re.compile(rf"(?<!\w)(?:{'|'.join(entries)})(?!\w)", re.IGNORECASE)
