"""Names the features of a typed message, and of each of its words, for the linear models."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

import numpy as np

from mailwright_core.classifiers.features import Groups, letters, tokens_of, words
from mailwright_core.classifiers.models import Floats
from mailwright_core.text import dates

LONGEST = 600
"""What follows is not read. A message's opening says what it is."""

# Hebrew joins "to", "from", "in" and "the" to the next word, and a name or a folder begins after that letter.
_WORD = re.compile(r"(?<![\w@.])[בהמלש](?=[א-תa-zA-Z]{2})|\w+(?:[-'’׳״.@+/]\w+)*|[^\w\s]")
_ANY_DAY = datetime(2030, 6, 12, tzinfo=UTC)


@dataclass(frozen=True)
class TypedText:
    text: str

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """The places of its words."""
        return [found.span() for found in _WORD.finditer(self.text[:LONGEST])]

    @cached_property
    def times(self) -> list[range]:
        found = dates.find(self.text[:LONGEST], _ANY_DAY, lean="future", doubtful=len(self.spans) <= 2)
        return [range(one.start, one.end) for one in found]

    @cached_property
    def plain(self) -> list[str]:
        """Its words in lower case, with one mark for all that name a time."""
        timed = (any(start in time or end - 1 in time for time in self.times) for start, end in self.spans)
        typed = (" ".join(tokens_of(self.text[start:end])) or self.text[start:end] for start, end in self.spans)
        return ["<time>" if is_time else word for word, is_time in zip(typed, timed, strict=True)]

    def facts(self, *, on_card: bool) -> dict[str, bool]:
        untimed = sum(word != "<time>" and word[0].isalnum() for word in self.plain)
        return {
            "on a card": on_card,
            "on its own": not on_card,
            "asks": "?" in self.text,
            "names a time": bool(self.times),
            "only a time": bool(self.times) and untimed <= 1,
            "short": len(self.spans) <= 2,
            "long": len(self.spans) > 16,
        }

    def vector(self, *, on_card: bool) -> Floats:
        return np.fromiter(self.facts(on_card=on_card).values(), np.float32)

    def of_whole(self, *, on_card: bool) -> Groups:
        tokens = tokens_of(self.text[:LONGEST])
        return [
            (1.0, set(letters("", tokens, 2, 5))),
            (0.7, set(words("word", ["^", *self.plain, "$"]))),
            (0.3, set(letters("first", tokens[:2], 3, 4))),
            *((0.25, {f"fact {name}"}) for name, holds in self.facts(on_card=on_card).items() if holds),
        ]

    def of_word(self, at: int, intent: str) -> Groups:
        """Name a word's features. Those that hold the intent let one model serve all of them."""
        plain, (start, end) = ["^", "^", "^", *self.plain, "$", "$"], self.spans[at]
        before, word, after = plain[: at + 3], plain[at + 3], plain[at + 4 :]
        typed = self.text[start:end]
        shape = "address" if "@" in typed else "capital" if typed[0].isupper() and at else "word"
        near = {f"word {word}", f"after {after[0]}", f"two after {after[1]}", f"two before {before[-2]}"}
        near |= {f"before {' '.join(before[-count:])}" for count in (1, 2)} | {f"three before {before[-3]}"}
        near |= {f"{intent} before {before[-1]}", f"{intent} word {word}", f"{intent} after {after[0]}"}
        place = {f"{intent} at {min(at, 7)}", f"{intent} from the end {min(len(after), 6)}", f"{intent} {shape}"}
        return [
            (1.0, near),
            (0.6, {*letters("", [word], 3, 4), *letters("before", before[-1:], 3, 4)}),
            (0.8, set(_seen("earlier", before[3:], intent))),
            (0.4, set(_seen("later", after[:-2], intent))),
            (0.8, place | {shape}),
            (
                0.5,
                {f"ending {word[-2:]}", f"ending before {before[-1][-2:]}", f"endings {before[-1][-2:]} {word[-2:]}"},
            ),
        ]


def _seen(side: str, some: Sequence[str], intent: str) -> Iterator[str]:
    for word in some:
        yield from (f"{side} {word}", f"{intent} {side} {word}")
