"""All that the owner is told, from one data file a language. It is plain text, to be escaped by whoever shows it."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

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
        return texts(self.language)[section][name].format(**values)

    def day(self, when: date) -> str:
        return format_skeleton("MMMEd" if when.year == clock.now().year else "yMMMd", when, locale=self.language)

    def language_name(self, code: str) -> str:
        return str(Locale(self.language).languages.get(code, code))


@cache
def texts(language: str) -> dict[str, dict[str, str]]:
    """By section and name. Each folder here holds the texts of one feature."""
    folders = [one.name for one in files(__name__).iterdir() if one.joinpath("en.toml").is_file()]
    merged: dict[str, dict[str, str]] = {}
    for package in (__name__, *(f"{__name__}.{folder}" for folder in folders)):
        for section, named in words_in(package)[language].items():
            merged.setdefault(section, {}).update(named)
    return merged
