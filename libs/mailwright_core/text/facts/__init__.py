"""Finds the numbers, dates, times, amounts, addresses and links in a text."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import date
from functools import partial

from mailwright_core.text.check_words import word
from mailwright_core.text.facts import dates, numbers, places
from mailwright_core.text.facts.fact import WORD, Fact, Key, stem

_Reader = Callable[[str], Iterator[Fact]]

# Each reads what those before it have left, so that the 47 of 15:47 is no number.
_ADDRESSES: tuple[_Reader, ...] = (places.links, places.mail_addresses)
_NUMBERING = re.compile(r"^[ \t*]*+\(?\d{1,2}[.)](?=\s)|(?<=\s)\(\d\)", re.MULTILINE)
_IDIOM = re.compile(word("facts.idioms"))
_SPACES = re.compile(r"[^\S\n]++(?:\n[> ]*+)?|\n[> ]*+")


def stated_in(reply: str) -> list[Fact]:
    readers = (
        *_ADDRESSES,
        dates.moments,
        numbers.amounts,
        places.streets,
        numbers.long_numbers,
        numbers.identifiers,
        numbers.plain,
        numbers.in_words,
    )
    text, found = _IDIOM.sub(_blank, reply), list[Fact]()
    for reader in readers:
        facts = list(reader(text))
        found += facts
        text = _without(text, facts)
        if reader is dates.moments:  # "3. März" may open a line too
            text = _NUMBERING.sub(_blank, text)
    return sorted(found, key=lambda fact: fact.start)


def known_from(texts: Iterable[str], days: Collection[date]) -> set[Key]:
    """Return the keys of all facts in the texts. "Tomorrow" and "on Friday" may count from any of `days`."""
    known: set[Key] = set()
    for text in dict.fromkeys(texts):
        text = _SPACES.sub(lambda space: "\n" if space[0] == "\n" else " ", text)
        known.update(("word", stem(each)) for each in set(WORD.findall(text)))
        known.update(numbers.spelt_out(text))
        for fact in _all_facts(text):
            known.update(fact.implies, *fact.readings)
    return known | dates.on_the_calendar(known, days)


def _all_facts(text: str) -> Iterator[Fact]:
    for reader in (*_ADDRESSES, partial(dates.moments, relative=True), numbers.amounts):
        facts = list(reader(text))
        yield from facts
        text = _without(text, facts)
    # What is one number and what is several is unclear, so evidence counts in every reading.
    for reader in (numbers.long_numbers, numbers.identifiers, numbers.plain):
        yield from reader(text)


def _without(text: str, facts: list[Fact]) -> str:
    pieces, position = [], 0
    for fact in facts:
        pieces += [text[position : fact.start], "\0" * len(fact.text)]
        position = fact.start + len(fact.text)
    return "".join(pieces) + text[position:]


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])
