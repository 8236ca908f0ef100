"""Tags a text's tokens by one language's words, and answers what stands around a place."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from mailwright_core.languages import traits
from mailwright_core.text.dates.lexicon import Lexicon, Tags, lexicons
from mailwright_core.text.dates.tokens import Token

_NOTHING: Tags = {}
_MARKS: dict[str, Tags] = {mark: {mark: (True, 1)} for mark in ".,:()-/"}
_LONGEST_PHRASE = 5
_NO_NOUNS = ("common", "by", "at", "joint", "to", "and", "on", "from", "daypart", "offset")
_SENTENCE_ENDS = ("", ".", "!", "?", ";")


class Passage:
    """A text as one language reads it. Places count tokens."""

    def __init__(self, text: str, tokens: list[Token], numbers: dict[int, Tags], lexicon: Lexicon) -> None:
        self.text, self.tokens, self.lexicon = text, tokens, lexicon
        self.traits = traits(lexicon.language)
        self.words = words = [token.word for token in tokens]
        self.tags = tags = [lexicon.words.get(word) or _MARKS.get(word, _NOTHING) for word in words]
        for at, word in enumerate(words):
            if word in _MARKS:
                tags[at] = tags[at] | _MARKS[word]
            if phrases := lexicon.phrases.get(word):
                for length in range(2, _LONGEST_PHRASE + 1):
                    if found := phrases.get(tuple(words[at : at + length])):
                        tags[at] = tags[at] | found
        for at, found in numbers.items():
            tags[at] = tags[at] | found
        for at in range(len(tags)):
            if "idiom" in tags[at] and not (at in numbers and self.follows(at, "by", "on")):
                tags[at : self.skip(at, "idiom")] = [_NOTHING] * tags[at]["idiom"][1]
            elif "day" in tags[at] or "number" in tags[at]:
                tags[at] = tags[at] | self._counted(at)

    def _counted(self, at: int) -> Tags:
        """Read "12th", "twelve", "twenty-one" and "twenty-first"."""
        if "day" in self.tags[at]:
            end = self.skip(at + 1, "ordinal")
            is_apart = end == at + 1 or (self.words[at + 1] == "." and not self.touches(at + 1))
            return {} if is_apart else {"nth": (self.value(at, "day"), end - at)}
        number, length = self.tags[at]["number"]
        found: Tags = {}
        if number >= 20:
            ones = at + 1 + (self.word(at + 1) == "-" or self.word(at + 1).endswith("-"))
            if 0 < (self.value(ones, "nth") or 0) < 10:
                found["nth"] = number + self.value(ones, "nth"), ones + 1 - at
            if 0 < (self.value(ones, "number") or 0) < 10:
                number, length = number + self.value(ones, "number"), ones + 1 - at
        return found | {kind: (number, length) for kind in ("count", "hour") if kind == "count" or number <= 24}

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def tags_at(self, at: int) -> Tags:
        return self.tags[at] if 0 <= at < len(self.tags) else _NOTHING

    def value(self, at: int, kind: str) -> Any:
        return self.tags_at(at).get(kind, (None,))[0]

    def has(self, at: int, *kinds: str) -> bool:
        return not self.tags_at(at).keys().isdisjoint(kinds)

    def skip(self, at: int, *kinds: str) -> int:
        """Return the place after the longest phrase of these kinds that starts here, or else this place."""
        tags = self.tags_at(at)
        return at + max((tags[kind][1] for kind in kinds if kind in tags), default=0)

    def follows(self, at: int, *kinds: str) -> bool:
        """Check for a phrase of these kinds right before a place. An article or a colon may stand between."""
        for end in range(at, max(at - 3, 0), -1):
            for start in range(max(end - _LONGEST_PHRASE, 0), end):
                tags = self.tags[start]
                if tags and any(kind in tags and start + tags[kind][1] == end for kind in kinds):
                    return True
            if not self.has(end - 1, "the", ":"):
                break
        return False

    def earlier(self, at: int, kind: str, reach: int) -> bool:
        """Check for a word of this kind among the last few of the sentence."""
        return any(self.has(place, kind) for place in self._sentence(range(at - 1, at - 1 - reach, -1)))

    def later(self, at: int, kind: str, reach: int) -> bool:
        return any(self.has(place, kind) for place in self._sentence(range(at, at + reach)))

    def _sentence(self, places: range) -> Iterator[int]:
        for place in places:
            if self.word(place) in _SENTENCE_ENDS and not self.has(place - 1, "nth", "numeric"):
                return
            yield place

    def touches(self, at: int) -> bool:
        """Check that no space stands before a token."""
        return 0 < at < len(self.tokens) and self.tokens[at - 1].end >= self.tokens[at].start

    def starts_line(self, at: int) -> bool:
        return not 0 < at < len(self.tokens) or "\n" in self.text[self.tokens[at - 1].end : self.tokens[at].start]

    def starts_sentence(self, at: int) -> bool:
        return self.starts_line(at) or self.word(at - 1) in _SENTENCE_ENDS

    def is_capital(self, at: int) -> bool:
        return bool(self.word(at)) and self.text[self.tokens[at].start].isupper()

    def is_name(self, at: int) -> bool:
        """Check for a capital that the start of a line does not explain."""
        return self.is_capital(at) and not self.starts_line(at) and not self.has(at, "common", "zone", "weekday")

    def is_closed(self, end: int) -> bool:
        """Check that no noun comes next, which a number before it would count."""
        if self.is_measured(end) or self.has(end, "counted"):
            return False
        if not self.word(end)[:1].isalpha() or self.has(end, *_NO_NOUNS):
            return True
        return self.starts_line(end) if self.is_capital(end) else self.traits.capital_nouns

    def is_measured(self, end: int) -> bool:
        """Check for a unit of any language after a number."""
        forms = {(self.word(end),), (self.word(end), self.word(end + 1))}
        return not self.starts_line(end) and not forms.isdisjoint(_in_any_language("measure"))

    def is_labelled(self, at: int) -> bool:
        """Check for a word such as "version" or a sign such as "§" before a number."""
        word = self.word(at - 1 - (self.word(at - 1) in (".", ":")))
        return not self.starts_line(at) and (word in tuple("#№§$€£₪") or (word,) in _in_any_language("label"))


@cache
def _in_any_language(kind: str) -> frozenset[tuple[str, ...]]:
    words = {(word,) for lexicon in lexicons() for word, tags in lexicon.words.items() if kind in tags}
    groups = (group for lexicon in lexicons() for group in lexicon.phrases.values())
    return frozenset(words | {phrase for group in groups for phrase, tags in group.items() if kind in tags})
