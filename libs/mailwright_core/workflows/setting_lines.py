"""Words a setting and its value for the owner."""

from mailwright_core.chat.labels import shorten
from mailwright_core.chat.translator import Translator
from mailwright_core.languages import DEFAULT_LANGUAGE, file_of
from mailwright_core.owners.owners import Owner
from mailwright_core.workflows import preference_text


def of(name: str, owner: Owner, words: Translator) -> str:
    values = {"language": words.language, "name": owner.full_name or "—"}
    value = (values | preference_text.shown(words.preferences))[name]
    return words("memory.line", who=words(f"setting.{name}"), what=shorten(label(name, value, words), 300))


def label(name: str, value: str, words: Translator) -> str:
    if name == "language":
        return Translator(value).language_name(value).capitalize()
    if name == "summary_hour":
        return f"{value}:00"
    has_text = name != "name" and value in file_of(DEFAULT_LANGUAGE, "messages")["option"]
    return words(f"option.{value}") if has_text else value
