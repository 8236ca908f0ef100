"""Lists the people whom the owner has written to. Nobody else is offered as a recipient."""

import threading
from collections import Counter, defaultdict

from cachetools import TTLCache

from mailwright_core.db.database import Tx
from mailwright_core.mail import topics
from mailwright_core.mail.message import Address, is_address
from mailwright_core.messages import messages
from mailwright_core.owners import owners
from mailwright_core.owners.owners import Owner

_RECENT_MAILS = 500

# By an owner's latest mail. Names that only the contacts' own mail gives wait for the next one, or for ten minutes.
_by_name: TTLCache[str, dict[frozenset[str], list[Address]]] = TTLCache(200, 600)
_lock = threading.Lock()


def of_owner(tx: Tx, owner: Owner) -> list[Address]:
    """Return the owner's contacts, first those written to most often of late."""
    sent = [one.mail for one in messages.written_by_owner(tx, owner.id, _RECENT_MAILS) if not one.mail.automated]
    people = [person for mail in sent for person in (*mail.to, *mail.cc)]
    names = {person.address: person.name for person in reversed(people) if person.name}
    ranked = Counter(one.address for one in people if is_address(one.address) and not owner.owns(one.address))
    return [Address(name=names.get(address, ""), address=address) for address, _ in ranked.most_common()]


def named(tx: Tx, owner: str, name: str) -> list[Address]:
    """Return the contacts with this full name, in any order of its words. A first name alone fits too many."""
    if len(words := frozenset(topics.words(name))) < 2 or not (latest := messages.written_by_owner(tx, owner, 1)):
        return []
    with _lock:
        known = _by_name.get(latest[0].id)
    if known is None:
        known = defaultdict(list)
        for one in of_owner(tx, owners.get(tx, owner)):
            theirs = [] if one.name else messages.sent_by(tx, owner, one.address, 1)
            known[frozenset(topics.words(theirs[0].mail.sender.name if theirs else one.name))].append(one)
        with _lock:
            _by_name[latest[0].id] = known
    return known.get(words, [])
