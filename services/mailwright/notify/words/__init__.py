"""All that the owner is told, from one data file a language. It is plain text, to be escaped by whoever shows it."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from babel import Locale
from babel.dates import format_skeleton

from mailwright_core import clock
from mailwright_core.languages import words_in
from mailwright_core.store import owners
from mailwright_core.store.database import Tx

LANGUAGES = tuple(words_in(__name__))


@dataclass(frozen=True)
class Words:
    language: str = "en"

    @classmethod
    def of(cls, tx: Tx, owner: str) -> "Words":
        language = owners.get(tx, owner).language
        return cls(language) if language in LANGUAGES else cls()

    def __call__(self, key: str, **values: object) -> str:
        section, name = key.split(".")
        text: str = texts(self.language)[section][name]
        return text.format(**values)

    def day(self, when: date) -> str:
        return format_skeleton("MMMEd" if when.year == clock.now().year else "yMMMd", when, locale=self.language)

    def language_name(self, code: str) -> str:
        return str(Locale(self.language).languages.get(code, code))


def texts(language: str) -> dict[str, Any]:
    return words_in(__name__)[language]
