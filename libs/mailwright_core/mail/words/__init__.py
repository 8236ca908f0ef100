"""The words of each language, from the TOML files beside this one; en.toml explains the keys.

Mail mixes languages freely (an English client quotes a Hebrew reply), so most readers ask for all languages at once.
"""

from mailwright_core.languages import words_in


def entries(key: str, language: str | None = None) -> list[str]:
    """What stands under a key such as "subject.reply", in one language or in all."""
    table, name = key.split(".")
    chosen = (words for code, words in words_in(__name__).items() if language in (None, code))
    return list(dict.fromkeys(entry for words in chosen for entry in words.get(table, {}).get(name, [])))


def any_of(key: str, language: str | None = None) -> str:
    """A pattern that matches any of those entries."""
    return f"(?:{'|'.join(entries(key, language)) or '(?!)'})"


def languages_with(table: str) -> list[str]:
    return [code for code, words in words_in(__name__).items() if table in words]
