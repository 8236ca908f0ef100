"""Reads a correction in any of the languages, whichever the bot speaks. en/corrections.toml has the patterns."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast, get_args

from mailwright_core import clock
from mailwright_core.inbox.verdict import Priority
from mailwright_core.languages import words_in
from mailwright_core.learning.corrections import Kind
from mailwright_core.mail import topics
from mailwright_core.text.dates import reminders

_LONGEST, _MAX_WORDS = 200, 8
_WORD = r"[^\s,;:!?]+"
_PARTS = {
    "<x>": rf"(?P<x>{_WORD}(?: {_WORD}){{0,6}}?)",
    "<p>": r"(?:[pр]|prio\w*|пр[иі]оритет) ?(?P<p>[1-4])",
    "<when>": rf"(?P<when>{_WORD}(?: {_WORD}){{0,7}}?)",
}
# What can be told by a word or two, even within other words.
_CUES: tuple[Kind, ...] = ("not_urgent", "not_important", "spam", "shorter", "remind", "urgent")
# What people also put as a question: "Can you make it shorter?"
_REQUESTS: tuple[Kind, ...] = ("shorter", "remind")


@dataclass(frozen=True)
class ParsedCorrection:
    kind: Kind
    value: str = ""
    """Empty for "this"."""
    priority: Priority | None = None
    sure: bool = True


def read(text: str) -> ParsedCorrection | None:
    plain = _plain(text)
    if len(plain) > _LONGEST:
        return None
    for kind, pattern in _sentences():
        if found := pattern.fullmatch(plain):
            parts = found.groupdict()
            if when := parts.get("when"):
                # Whether an hour of today is still ahead depends on the owner's zone, which is not known here.
                if reminders.read(when, clock.now().replace(hour=0, minute=0)):
                    return ParsedCorrection(kind, when)
                continue
            said = parts.get("x") or ""
            value = topics.normalised(said) if kind == "file" else _topic(said)
            return ParsedCorrection(kind, value, cast(Priority, f"P{parts['p']}") if parts.get("p") else None)
    if len(plain.split()) <= _MAX_WORDS:
        kinds = _REQUESTS if "?" in plain else _CUES
        return next((ParsedCorrection(kind, sure=False) for kind in kinds if _any(f"cue_{kind}").search(plain)), None)
    return None


def is_question(text: str) -> bool:
    return "?" in text or _any("question").match(_plain(text)) is not None


def asks_the_assistant(text: str) -> bool:
    """Detect a question about the mail, such as "What does she want?", which is not meant for its sender."""
    return len(text) <= _LONGEST and _any("about_mail").match(_plain(text)) is not None


def means(what: Literal["everything", "done", "send", "help"], text: str) -> bool:
    return _any(what).fullmatch(_plain(text)) is not None


def _topic(said: str) -> str:
    """Strip the padding from a topic: "all mail from my landlord" becomes "landlord". A rule needs all its words."""
    while not (_any("this").fullmatch(said) or _any("padding").fullmatch(said)):
        if (bare := _any("padding", "^{0} | {0}$").sub("", _any("prefix", "^{}").sub("", said))) == said:
            return topics.normalised(said)
        said = bare
    return ""


def _plain(text: str) -> str:
    bare = re.sub("[\u200e\u200f\ufe0f\u2600-\u27bf\U0001f300-\U0001faff]", "", text)  # Direction marks and emoji.
    return " ".join(bare.replace("’", "'").replace("ʼ", "'").split()).strip(" .!")


@cache
def _sentences() -> list[tuple[Kind, re.Pattern[str]]]:
    found = []
    for words in words_in("corrections").values():
        filler = "|".join(words["filler"])
        parts = _PARTS | {f"<{key}>": f"(?:{'|'.join(words[key])})" for key in ("this", "very")}
        for kind in get_args(Kind):
            for entry in words["corrections"].get(kind, ()):
                sentence = "".join(parts.get(piece, piece) for piece in re.split(r"(<\w+>)", entry))
                whole = rf"(?:(?:{filler}),? ){{0,3}}(?:{sentence})(?:,? (?:{filler})){{0,2}}"
                found.append((kind, re.compile(whole, re.IGNORECASE)))
    return found


@cache
def _any(key: str, frame: str = r"(?<!\w){}(?!\w)") -> re.Pattern[str]:
    entries = (entry for words in words_in("corrections").values() for entry in words[key])
    return re.compile(frame.format(f"(?:{'|'.join(entries)})"), re.IGNORECASE)
