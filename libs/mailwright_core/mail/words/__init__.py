"""The words of each language, from the TOML files beside this one; en.toml explains the keys.

Entries are regular expressions. Mail mixes languages freely (an English client quotes a Hebrew reply), so most
readers ask for all languages at once.
"""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def _languages() -> dict[str, dict[str, dict[str, list[str]]]]:
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
        for file in sorted(files(__name__).iterdir(), key=lambda file: file.name)
        if file.name.endswith(".toml")
    }


def any_of(key: str, language: str | None = None) -> str:
    """A pattern that matches any entry under a key such as "subject.reply", in one language or in all."""
    table, name = key.split(".")
    entries = [
        entry
        for code, words in _languages().items()
        if language in (None, code)
        for entry in words.get(table, {}).get(name, [])
    ]
    return f"(?:{'|'.join(dict.fromkeys(entries)) or '(?!)'})"


def languages_with(table: str) -> list[str]:
    return [code for code, words in _languages().items() if table in words]
