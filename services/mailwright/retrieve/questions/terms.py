"""Finds the senders and topics of a terse question, such as "and Telekom?", where no "from" marks a name."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from mailwright.retrieve.questions import topics
from mailwright_core.mail.message import Address
from mailwright_core.questions import people_named, words
from mailwright_core.text.stems import is_stop_word

Known = Callable[[], Sequence[Address]]

_TOKEN = re.compile(r"\w(?:[\w.@&+'’\"״-]*\w)?|[,;]")
_POSSESSIVE = re.compile(r"['’]s$")
# "מ-GitHub" and "Vodafone-Rechnungen", but not "T-Mobile" or an address.
_JOINT = re.compile(r"(?<=[א-ת])-|(?<=[^\W\d_]{3})-(?=[^\W\d_]{3}(?!\S*[.@]\w))")
_LONGEST_NAME, _MAX_WORDS = 3, 40
_SHORTEST_PLURAL = 8


@dataclass
class NamesAndTopics:
    people: set[str] = field(default_factory=set)
    topics: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """What stands where a name would, and is nobody's."""

    def __bool__(self) -> bool:
        return bool(self.people or self.topics or self.unknown)


def find(question: str, known: Known) -> NamesAndTopics:
    """Sort the words of a question whose period has been taken out."""
    found = NamesAndTopics()
    for cue, run in _runs(question):
        people, rest = (set(), run) if _is_a_topic(cue, run) else _name_in(run, known)
        found.people |= people
        if rest:
            is_marked = cue in words.listed("tally.about") | words.listed("tally.spent_on")
            is_topic = people or is_marked or any(map(topics.is_common, rest))
            (found.topics if is_topic else found.unknown).append(" ".join(rest))
    return found


def _runs(question: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each run of words that say something, with the last preposition of a topic before it."""
    cues = words.listed("tally.about") | words.listed("tally.spent_on")
    cue, run = "", list[str]()
    question = words.reworded("tally.rewordings", question)
    tokens = [_POSSESSIVE.sub("", one) for one in _TOKEN.findall(_JOINT.sub(" ", question))[:_MAX_WORDS]]
    for token in [*tokens, ","]:
        if not _is_filler(token):
            run.append(token)
            continue
        if run:
            yield cue, run
            cue, run = "", []
        if token.lower() in cues:
            cue = token.lower()
        elif words.has("tally.to_or_from", token):
            cue = ""


def _is_filler(token: str) -> bool:
    word = token.lower().replace("’", "'")
    if len(word) == 1 or word in words.listed("topic.small") | words.listed("topic.mailing"):
        return True
    keys = ["tally.filler", *words.keys("tally_kinds")]
    is_listed = any(pattern.fullmatch(word) for key in keys for pattern in words.patterns(key))
    return is_listed or (token == word and is_stop_word(word))


def _is_a_topic(cue: str, run: Sequence[str]) -> bool:
    """Check for what is no name, even if somebody has it in their address or sounds like it."""
    return cue in words.listed("tally.about") or all(map(topics.is_common, run))


def _name_in(run: list[str], known: Known) -> tuple[set[str], list[str]]:
    """Return the bearers of the longest name in a run of words, and the other words."""
    for size in range(min(len(run), _LONGEST_NAME), 0, -1):
        for start in range(len(run) - size + 1):
            name = " ".join(run[start : start + size])
            if not (size == 1 and topics.is_common(name)) and (people := _bearers(name, known())):
                return people, run[:start] + run[start + size :]
    return set(), run


def _bearers(name: str, known: Sequence[Address]) -> set[str]:
    if any(map(str.isdigit, name)) and not re.search("[@.]", name):  # Such as O2 and 1&1.
        spelt = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
        return {one.address for one in known if not name.isdigit() and spelt.search(str(one))}
    prefixes = sorted((one for one in words.listed("tally.prefixes") if name.startswith(one)), key=len)
    readings = [name, *(name.removeprefix(one) for one in prefixes)]
    if len(name) >= _SHORTEST_PLURAL:
        readings += (name.removesuffix(one) for one in words.listed("tally.endings") if name.endswith(one))
    return next(filter(None, (people_named.bearers(one, known) for one in readings)), set())
