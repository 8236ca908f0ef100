"""All that the owner is told, from one data file a language. It is plain text, to be escaped by whoever shows it."""

import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale
from babel.dates import format_skeleton

from mailwright_core import clock
from mailwright_core.store import owners
from mailwright_core.store.database import Tx

LANGUAGES = tuple(sorted(file.name[:-5] for file in files(__name__).iterdir() if file.name.endswith(".toml")))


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


@cache
def texts(language: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{language}.toml").read_text(encoding="utf-8"))
