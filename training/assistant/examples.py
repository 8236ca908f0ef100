"""Loads the example messages. README.md beside them explains their fields and marks."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from mailwright.assistant.classifier.features import TypedText
from mailwright.assistant.classifier.intents import INTENTS, SLOTS

FOLDER = Path(__file__).with_name("examples")
_MARK = re.compile(r"\{(\w+) ([^{}]+)\}")
# How often an intent is typed as a reply to a card.
_ON_CARD = {"card": 0.9, "either": 0.45, "own": 0.15}
_SLOPPY = 0.5


@dataclass(frozen=True)
class ChatExample:
    language: str
    intent: str
    typed: TypedText
    slots: list
    """Each slot's name and place."""
    on_card: bool

    def slot_of_each_word(self):
        named = ([name for name, place in self.slots if end - 1 in place] for _, end in self.typed.spans)
        return [SLOTS.index(some[0] if some and some[0] in INTENTS[self.intent].slots else "") for some in named]


def load(pattern):
    lines = (line for file in sorted(FOLDER.glob(pattern)) for line in file.read_text(encoding="utf-8").splitlines())
    return [json.loads(line) for line in lines]


def read(row):
    slots = []
    for mark in _MARK.finditer(row["text"]):
        start = len(_MARK.sub(r"\2", row["text"][: mark.start()]))
        slots.append((mark[1], range(start, start + len(mark[2]))))
    typed = TypedText(_MARK.sub(r"\2", row["text"]))
    return ChatExample(row["language"], row["intent"], typed, slots, INTENTS[row["intent"]].place == "card")


def varied(row, chance):
    """Return an example, on a card or not, and now and then the same as it is typed in a hurry."""
    texts = [row["text"], *([_sloppy(row["text"], chance)] if chance.random() < _SLOPPY else [])]
    share = 1 if row["intent"] == "words" else _ON_CARD[INTENTS[row["intent"]].place]
    return [replace(read(row | {"text": text}), on_card=bool(chance.random() < share)) for text in texts]


def with_other_slots(rows, chance):
    """Return each example that has slots with the words of another's, so that their place is learned and not they."""
    seen = defaultdict(list)
    for row in rows:
        for name, words in _MARK.findall(row["text"]):
            seen[row["language"], name].append(words)

    def refilled(row):
        def other(mark):
            some = seen[row["language"], mark[1]]
            return f"{{{mark[1]} {some[chance.integers(len(some))]}}}"

        return read(row | {"text": _MARK.sub(other, row["text"])})

    return [refilled(row) for row in rows if _MARK.search(row["text"])]


def _sloppy(text, chance):
    """Drop the capitals and the punctuation, or else add them, and slip on one key."""
    bare = re.sub(r"[,?!]|\.(?!\w)", "", text.lower())
    text = bare if bare != text else text[0].upper() + text[1:] + "."
    places = [found.end() - 2 for found in re.finditer(r"(?<![{\w])[^\W\d]{5,}", text)]
    if places and chance.random() < 0.6:
        at = places[chance.integers(len(places))] - chance.integers(3)
        swapped = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
        text = swapped if chance.random() < 0.5 else text[:at] + text[at + 1 :]
    return text if text.strip() else "?"
