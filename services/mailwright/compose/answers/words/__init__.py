"""What stands around an answer, one TOML file a language. Any other language gets English."""

from mailwright_core.languages import words_in


def words(language: str, key: str, **values: object) -> str:
    texts = words_in(__name__)
    text: str = texts.get(language, texts["en"])[key]
    return text.format(**values)
