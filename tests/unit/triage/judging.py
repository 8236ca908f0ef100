"""Mail, relations and judgements for the tests of triage's decisions."""

from datetime import UTC, datetime
from typing import get_args

from mailwright.triage.relation import SenderRelation
from mailwright_core.inbox.judgement import Judgement, MailKind
from mailwright_core.mail.message import Address
from tests.support.letters import parsed

OWNER = Address(name="Mira Adler", address="mira@example.org")
SENDER = Address(name="Tom Baker", address="tom@example.com")
CROWD = tuple(Address(address=f"person{number}@example.com") for number in range(12))
WEDNESDAY = datetime(2031, 3, 5, 9, tzinfo=UTC)
QUESTION = "Could you look at the contract?"


def mail(text=QUESTION, **fields):
    return parsed(text, **{"sender": SENDER, "to": (OWNER,), "subject": "Contract"} | fields)


def relation(**fields):
    return SenderRelation(WEDNESDAY, frozenset([OWNER.address]), OWNER.name, **fields)


def judged(kinds="request", **fields):
    """`kinds` is the one that the judge is sure of, or the probabilities of some."""
    chances = {kinds: 1.0} if isinstance(kinds, str) else kinds
    return Judgement(kinds=dict.fromkeys(get_args(MailKind), 0.0) | chances, **fields)
