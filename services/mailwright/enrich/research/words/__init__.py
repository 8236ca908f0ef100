"""The words of each language, from the TOML files beside this one; en.toml explains the keys."""

import re
from functools import cache

from mailwright_core.languages import words_in
from mailwright_core.research import Topic


@cache
def pattern(key: str) -> re.Pattern[str]:
    """Matches, as whole words, what stands under a key in any language. Hebrew joins small words to the next."""
    entries = (entry for words in words_in(__name__).values() for entry in words.get(key, []))
    return re.compile(rf"(?<![\w/@-])[ובלמהש]{{0,3}}?({'|'.join(entries)})(?![\w@-])", re.IGNORECASE)


def question(topic: Topic, language: str | None) -> str:
    languages = words_in(__name__)
    return str(languages.get(language or "", languages["en"])["question"][topic.kind]).format(name=topic.name)
