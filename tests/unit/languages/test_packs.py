"""A pack that the bot speaks has all that the English one has, but for what optional.toml lists."""

import shutil
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from mailwright_core import languages

PACKS = Path(languages.__file__).parent
ENGLISH = sorted((PACKS / "en").glob("*.toml"))
OPTIONAL = tomllib.loads((PACKS / "optional.toml").read_text())


def keys(file):
    def flat(table, prefix=""):
        for name, value in table.items():
            yield from flat(value, f"{prefix}{name}.") if isinstance(value, dict) else [prefix + name]

    return set(flat(tomllib.loads(file.read_text())))


def missing_from(pack):
    missing = []
    for file in ENGLISH:
        if not (pack / file.name).exists():
            missing.append(file.name)
            continue
        for key in sorted(keys(file) - keys(pack / file.name)):
            if not any(fnmatchcase(key, pattern) for pattern in OPTIONAL.get(file.stem, [])):
                missing.append(f"{file.name}: {key}")
    return missing


@pytest.mark.parametrize("code", languages.LANGUAGES)
def test_pack_is_complete(code):
    assert missing_from(PACKS / code) == []


def test_missing_files_and_keys_are_named(tmp_path):
    pack = shutil.copytree(PACKS / "de", tmp_path / "de")
    (pack / "triage.toml").unlink()
    (pack / "messages.toml").write_text((pack / "messages.toml").read_text().replace("no_subject =", "x ="))
    assert missing_from(pack) == ["messages.toml: card.no_subject", "triage.toml"]


def test_no_pack_has_a_file_that_nothing_reads():
    found = {file.name for file in PACKS.glob("*/*") if file.parent.name != "__pycache__"}
    assert found == {"places.toml", *(file.name for file in ENGLISH)}


def test_every_optional_key_is_one_of_the_english_pack():
    for reader, patterns in OPTIONAL.items():
        english = keys(PACKS / "en" / f"{reader}.toml")
        assert [one for one in patterns if not any(fnmatchcase(key, one) for key in english)] == []


def test_no_language_data_lies_outside_the_packs():
    source = [PACKS.parent, PACKS.parents[2] / "services"]
    assert [file for folder in source for code in languages.LANGUAGES for file in folder.rglob(f"{code}.toml")] == []
