"""The words that triage looks for, one TOML file a language; en.toml explains the keys."""

import re
from functools import cache
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from mailwright_core.languages import words_in
from mailwright_core.verdict import Folder

AnyOf = Annotated[str, BeforeValidator(lambda entries: f"(?:{'|'.join(entries)})")]
"""A list of regular expressions in the file, and their alternation here."""

Signal = Literal[
    "urgent",
    "not_urgent",
    "no_reply",
    "click",
    "thanks",
    "small_talk",
    "small_print",
    "own_errand",
    "reader",
    "routine",
    "obligation",
    "confirm",
    "pay",
    "owed",
    "attend",
    "sign",
    "check",
    "settled",
    "called_off",
    "hedge",
    "offer",
    "finance",
    "orders",
    "travel",
]


class Calendar(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    by: AnyOf
    filler: AnyOf
    clock: AnyOf
    day_suffix: str
    month_prefix: str
    month_first: bool
    range_start: AnyOf
    days_ahead: list[str]
    weekdays: list[str]
    weekend: list[int]
    next_week: AnyOf
    end_of_week: AnyOf
    end_of_month: AnyOf
    within: AnyOf
    numbers: dict[str, int]
    spans: dict[str, int]
    working_days: AnyOf


class Words(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    signals: dict[Signal, AnyOf]
    folders: dict[Folder, str]
    calendar: Calendar


@cache
def by_language() -> dict[str, Words]:
    return {code: Words.model_validate(words) for code, words in words_in(__name__).items()}


def says(signal: Signal, text: str) -> bool:
    """In any language, since a short mail's own is easily mistaken."""
    return _pattern(signal).search(text.replace("’", "'").replace("ʼ", "'")) is not None


def names_of(folder: Folder) -> str:
    return " ".join(words.folders.get(folder, "") for words in by_language().values())


@cache
def _pattern(signal: Signal) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.signals[signal] for words in by_language().values())})\b", re.IGNORECASE)
