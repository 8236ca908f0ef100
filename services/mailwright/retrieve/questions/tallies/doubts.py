"""Tells which mail is not to be counted because of who may have sent it."""

import re
from collections.abc import Mapping, Sequence

from mailwright.retrieve.questions.tallies import bills
from mailwright_core.db.database import Tx
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail.authentication import organisation_behind
from mailwright_core.mail.message import Mail
from mailwright_core.messages.messages import Message
from mailwright_core.questions.tally import Doubt
from mailwright_core.research import research
from mailwright_core.web.urls import ascii_host


def about(tx: Tx, owner: str, found: Sequence[Message], judged: Mapping[str, Verdict]) -> dict[str, Doubt]:
    """Go by the verdict. History has none, so there the domain and the wording must do."""
    lookalikes = research.lookalikes_for(tx, owner)
    unjudged = [one for one in found if one.id not in judged and not one.own]
    hosts = {
        address: ascii_host(address.rpartition("@")[2]) for address in {one.mail.sender.address for one in unjudged}
    }
    imitating = {address for address, host in hosts.items() if host and lookalikes.of_host(host)}
    firms = {_firm(one.mail) for one in found if _firm(one.mail) in _name(one.mail)}
    doubts: dict[str, Doubt] = {message: "fraud" for message, verdict in judged.items() if verdict.suspicious}
    for one in unjudged:
        is_named_by_domain = _firm(one.mail) in _name(one.mail)
        if one.mail.sender.address in imitating or (not is_named_by_domain and bills.reads_like_a_fraud(one.mail)):
            doubts[one.id] = "fraud"
        elif not is_named_by_domain and _name(one.mail)[:1] and _name(one.mail)[0] in firms:
            doubts[one.id] = "elsewhere"
    return doubts


def _firm(mail: Mail) -> str:
    return organisation_behind(mail.sender.address).partition(".")[0]


def _name(mail: Mail) -> list[str]:
    return re.findall(r"\w+", mail.sender.name.lower())
