"""Excludes a sender or lets them in again, with what that means for the mail of others who forward them."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailwright.ingest import removal
from mailwright_core.bus import emit
from mailwright_core.chat import turns
from mailwright_core.contracts import CardOutdated
from mailwright_core.db.database import Tx
from mailwright_core.inbox import verdicts
from mailwright_core.learning import lessons
from mailwright_core.messages import documents, exclusions, indexing, messages
from mailwright_core.messages.messages import Message
from mailwright_core.owners import owners
from mailwright_core.privacy.forwards import WITHHELD
from mailwright_core.questions import questions, search_filter
from mailwright_core.text.formatting import first_line

_GIST_WIDTH = 159


@dataclass(frozen=True)
class ExclusionResult:
    removed: list[str]
    shortened: list[str]
    """The messages of others that forward or quote an excluded sender."""


def exclude(tx: Tx, owner: str, sender: str) -> ExclusionResult:
    owners.lock(tx, owner)
    theirs = exclusions.Excluded(frozenset([sender]))
    for person in search_filter.correspondents(tx, owner):
        exclusions.note_name(tx, owner, theirs, person)
    removed = removal.exclude(tx, owner, sender)
    shortened = list(filter(_is_shortened, messages.every(tx, owner)))
    for message in shortened:
        _forget_what_was_made_of(tx, message)
    index_again(tx, owner, [one.id for one in shortened])
    return ExclusionResult(removed, [one.id for one in shortened])


def readmit(tx: Tx, owner: str, sender: str) -> bool:
    """Lift an exclusion. Returns False if the sender was not excluded."""
    owners.lock(tx, owner)
    shortened = [one.id for one in messages.every(tx, owner) if _is_shortened(one)]
    if was_excluded := exclusions.remove(tx, owner, sender):
        index_again(tx, owner, shortened)
    return was_excluded


def index_again(tx: Tx, owner: str, ids: Sequence[str]) -> None:
    messages.lower_level(tx, ids)
    indexing.note_change(tx, owner)


def _is_shortened(message: Message) -> bool:
    return WITHHELD in (
        message.mail.text[-len(WITHHELD) :],
        message.mail.quoted,
        *(one.text for one in message.mail.documents),
    )


def _forget_what_was_made_of(tx: Tx, message: Message) -> None:
    lessons.forget_facts(tx, message)
    questions.forget_message(tx, message.owner, message.id)
    turns.forget_message(tx, message.owner, message.id)
    documents.forget(tx, message)
    if verdict := verdicts.find(tx, message):
        gist = first_line(" ".join(message.mail.new_text.split()) or message.mail.subject, _GIST_WIDTH)
        verdicts.put(tx, message, verdict.but(gist=gist, opinion=None))
        emit(tx, CardOutdated(owner=message.owner, message=message.id))
