"""The words of a language are a data file named by its code, so that adding a language touches no logic."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def words_in(package: str) -> dict[str, dict[str, Any]]:
    """A package's files, by language code and in that order."""
    found = {file.name.removesuffix(".toml"): file for file in files(package).iterdir() if file.name.endswith(".toml")}
    return {code: tomllib.loads(found[code].read_text(encoding="utf-8")) for code in sorted(found)}


def english_name(code: str) -> str:
    """For a prompt. An unknown code stands for itself."""
    from babel import Locale

    return str(Locale("en").languages.get(code, code))
