"""All that the owner is told, from a data file. The result is plain text, to be escaped by whoever shows it."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def words(key: str, **values: object) -> str:
    section, name = key.split(".")
    text: str = _texts()[section][name]
    return text.format(**values)


@cache
def _texts() -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath("en.toml").read_text(encoding="utf-8"))
