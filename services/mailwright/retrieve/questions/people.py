"""Finds whom "from Anna" means. A word counts as a name only if someone in the mailbox bears it."""

import re
from collections.abc import Callable, Iterator, Sequence

from mailwright_core.mail.message import Address
from mailwright_core.questions import people_named, words


def find(question: str, roles: Sequence[str], known: Callable[[], Sequence[Address]]) -> tuple[tuple[str, ...], str]:
    """Return the addresses of those whom the question names in these roles, and the question without their names."""
    addresses: set[str] = set()
    for pattern in (one for role in roles for one in words.patterns(f"people.{role}")):
        for match in pattern.finditer(question):
            for name in _readings(match):
                if bearers := people_named.bearers(name, known()):
                    addresses |= bearers
                    question = re.sub(rf"\w?-?{re.escape(name)}(?:['’]s)?(?!\w)", " ", question)
                    break
    return tuple(sorted(addresses)), " ".join(question.split())


def _readings(match: re.Match[str]) -> Iterator[str]:
    """Yield the possible names. Of two words, both may be the name, or only the one next to the cue."""
    pieces = match["who"].split()
    nearest = pieces[-1] if match.start("who") == match.start() else pieces[0]
    for name in dict.fromkeys([match["who"], nearest]):
        if not any(
            piece in words.listed("topic.small") | words.listed("topic.mailing") for piece in name.lower().split()
        ):
            yield name
