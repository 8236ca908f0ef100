"""Loads the few words that triage looks for besides the judge."""

import re
from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

from mailwright_core.inbox.judgement import Folder
from mailwright_core.languages import words_in

Signal = Literal["deadline", "urgent", "not_urgent", "thanks", "small_talk", "settled", "hedge"]


class TriageWords(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    signals: dict[Signal, list[str]]
    folders: dict[Folder, str]


@cache
def by_language() -> dict[str, TriageWords]:
    return {code: TriageWords.model_validate(words) for code, words in words_in("triage").items()}


def says(signal: Signal, text: str) -> bool:
    """Look for a signal in every language, since a short mail's own is easily mistaken."""
    return _pattern(signal).search(text.replace("’", "'").replace("ʼ", "'")) is not None


def names_of(folder: Folder) -> str:
    return " ".join(words.folders.get(folder, "") for words in by_language().values())


@cache
def _pattern(signal: Signal) -> re.Pattern[str]:
    entries = (entry for words in by_language().values() for entry in words.signals[signal])
    return re.compile(rf"\b(?:{'|'.join(entries)})\b", re.IGNORECASE)
