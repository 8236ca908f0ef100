"""What stands around an answer, one TOML file a language. Any other language gets English."""

import tomllib
from functools import cache
from importlib.resources import files


def words(language: str, key: str, **values: object) -> str:
    return _texts().get(language, _texts()["en"])[key].format(**values)


@cache
def _texts() -> dict[str, dict[str, str]]:
    paths = (path for path in files(__name__).iterdir() if path.name.endswith(".toml"))
    return {path.name.removesuffix(".toml"): tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}
