"""From text to terms: the numbers under which its words are filed."""

import re
import unicodedata
import zlib
from functools import lru_cache

from mailwright_core.index.stems import stems

_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u00ad\u200b-\u200f]")
_WORD = re.compile(r"[^\W_]+")
_PART = 5


def words(text: str) -> list[tuple[int, ...]]:
    """The terms of each word."""
    return [_terms(word) for word in _WORD.findall(_MARKS.sub("", unicodedata.normalize("NFKC", text).casefold()))]


@lru_cache(maxsize=1 << 16)
def _terms(word: str) -> tuple[int, ...]:
    forms = stems(word)
    forms += [forms[0][:_PART], forms[0][-_PART:]]
    return tuple({zlib.crc32(form.encode()) for form in forms})
