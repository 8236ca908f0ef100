"""Matches the topic of a rule, which is an address, a domain or a few words, against mail."""

import re
from collections.abc import Iterable
from functools import lru_cache

from mailwright_core.mail.message import Mail
from mailwright_core.text.stems import stems

_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}")
_WORD = re.compile(r"[^\W_]+")
_MAX_TEXT = 1000
_stems = lru_cache(1 << 12)(stems)


def sender_of(mail: Mail) -> str:
    """Return the address that a mail counts for. A machine's Reply-To often differs from mail to mail."""
    return (mail.sender.address if mail.automated else mail.correspondent)[:320]


def normalised(text: str) -> str:
    """Normalise a topic as the owner typed it."""
    topic = " ".join(text.split()).strip("\"'«»„“”<>.")
    return topic.lower().removeprefix("@") if is_address_or_domain(topic) else topic


def is_address_or_domain(topic: str) -> bool:
    return "@" in topic or bool(_DOMAIN.fullmatch(topic))


def matches_address(topic: str, address: str) -> bool:
    domain = address.rpartition("@")[2]
    return topic == address or (bool(_DOMAIN.fullmatch(topic)) and f".{domain}".endswith(f".{topic}"))


def matches(topic: str, mail: Mail, also: str = "") -> bool:
    """Return whether a topic matches a mail. Words must all stand, in any form, in the sender, subject or `also`."""
    if is_address_or_domain(topic):
        return any(matches_address(topic, address) for address in (mail.sender.address, sender_of(mail)))
    return occurs(topic, f"{also} {mail.sender} {mail.subject}")


def occurs(topic: str, text: str) -> bool:
    return any_occurs([topic], text)


def any_occurs(some: Iterable[str], text: str) -> bool:
    present = {stem for word in words(text) for stem in _stems(word)}
    return any(wanted and all(_stems(word) & present for word in wanted) for wanted in map(words, some))


def words(text: str) -> list[str]:
    return _WORD.findall(text[:_MAX_TEXT].casefold())
