"""Finds the senders whom the owner may mean in a rule, by a name or by a role."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from mailwright_core.db.database import Tx
from mailwright_core.inbox import verdicts
from mailwright_core.languages import entries
from mailwright_core.learning import rule_words
from mailwright_core.mail import topics
from mailwright_core.mail.authentication import organisation_behind
from mailwright_core.mail.message import Address, Mail
from mailwright_core.messages import messages
from mailwright_core.owners.owners import Owner
from mailwright_core.questions import people_named, search_filter

_RECENT_MAILS, _SIGNATURE = 1000, 300


def by_name(tx: Tx, owner: Owner, name: str) -> list[Address]:
    """Return those who bear a name, the most frequent senders first. A firm has its domain as its address."""
    known = [one for one in search_filter.correspondents(tx, owner.id) if not owner.owns(one.address)]
    name = name.replace(".", " ")
    # Hebrew joins "from" to the name.
    forms = [name, *(name.removeprefix(one) for one in entries("search", "prefixes") if name.startswith(one))]
    for form in forms:
        if bearers := people_named.bearers(form, known):
            counts = messages.count_by_sender(tx, owner.id)
            found = sorted((one for one in known if one.address in bearers), key=lambda one: -counts[one.address])
            return list({one.address: one for one in (_or_firm(form, person) for person in found)}.values())
    return []


def by_role(tx: Tx, owner: Owner, role: str) -> list[Address]:
    """Return the senders whose names, signatures or subjects show a role, the likeliest first."""
    names, recent = rule_words.names_of_role(role), messages.received(tx, owner.id, _RECENT_MAILS)
    judged = verdicts.of_many(tx, [one.id for one in recent])
    by_sender = defaultdict(list)
    for one in recent:
        if not (one.id in judged and judged[one.id].suspicious):
            by_sender[topics.sender_of(one.mail)].append(one.mail)
    scores = Counter({address: _evidence(names, mails) for address, mails in by_sender.items() if address})
    return [
        Address(name=by_sender[address][0].author.name, address=address)
        for address, score in scores.most_common()
        if score
    ]


def _or_firm(name: str, person: Address) -> Address:
    """Return a sender's domain if that bears the name, and else the sender."""
    firm = organisation_behind(person.address)
    return Address(address=firm) if "@" not in firm and people_named.bearers(name, [Address(address=firm)]) else person


def _evidence(names: Sequence[str], mails: Sequence[Mail]) -> int:
    """Weigh where a role is named. The end of a machine's mail is small print, and no signature."""
    places = (
        (4, [str(mails[0].author)]),
        (2, [mail.new_text[-_SIGNATURE:] for mail in mails[:3] if not mail.automated]),
        (1, [mail.subject for mail in mails[:10] if mail.automated != "newsletter"]),
    )
    return sum(weight for weight, texts in places if any(topics.any_occurs(names, text) for text in texts))
