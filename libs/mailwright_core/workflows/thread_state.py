"""Works out what has happened in a thread since a message came."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from mailwright_core.db.database import Tx
from mailwright_core.drafts import drafts
from mailwright_core.drafts.drafts import Draft
from mailwright_core.inbox import verdicts
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message
from mailwright_core.owners import owners
from mailwright_core.owners.owners import Owner


@dataclass(frozen=True)
class LaterMail:
    answered: bool
    """Whether the owner has replied from another program."""
    again: Message | None
    """The sender's latest newer mail."""
    others: Message | None
    """The latest newer mail from anyone else."""


@dataclass(frozen=True)
class Thread:
    """A message with the rest of its thread, and all their drafts."""

    message: Message
    rest: list[Message]
    drafts: list[Draft]
    owner: Owner
    suspicious: frozenset[str]
    """The messages that are taken for frauds. One that slips into a thread overtakes no honest mail."""

    @classmethod
    def around(cls, tx: Tx, message: Message) -> "Thread":
        rest = messages.thread(tx, message)
        theirs = drafts.of_messages(tx, message.owner, [one.id for one in (message, *rest)])
        live = [one.id for one in (message, *rest) if rest and one.standing == "live" and not one.own]
        suspicious = frozenset(key for key, verdict in verdicts.of_many(tx, live).items() if verdict.suspicious)
        return cls(message, rest, theirs, owners.get(tx, message.owner), suspicious)

    @property
    def everything(self) -> list[Message]:
        return sorted((self.message, *self.rest), key=lambda one: (one.arrived, one.id))

    def line(self, message: Message) -> list[Draft]:
        return sorted((draft for draft in self.drafts if draft.line == message.id), key=lambda draft: draft.revision)

    def after(self, message: Message, unless: Collection[str] = ()) -> LaterMail:
        news = [one for one in self.everything if one.id != message.id and one.id not in unless]
        # A blind copy to oneself is not trusted as the owner's word, but it is reason enough not to answer twice.
        news = [replace(one, own=one.own or self.owner.owns(one.mail.correspondent)) for one in news]
        news = [one for one in news if not one.mail.automated]
        newer = [one for one in news if not one.own and one.standing == "live" and _follows(one, message)]
        again = [one for one in newer if one.mail.shares_author_with(message.mail) and one.id not in self.suspicious]
        others = [one for one in newer if one not in again]
        ours = {draft.outgoing_id for draft in self.drafts if draft.outgoing_id}
        answered = any(answers(one, message) for one in news if one.mail.message_id not in ours)
        return LaterMail(answered, again[-1] if again else None, others[-1] if others else None)

    def unanswered(self) -> list[Message]:
        """Return the sender's earlier mails that the owner has not dealt with, oldest first.

        One reply answers them all.
        """
        found: list[Message] = []
        for one in self.everything:
            if not one.mail.shares_author_with(self.message.mail) or one.mail.automated or one.id in self.suspicious:
                continue
            if one.standing == "live" and one.id != self.message.id and _follows(self.message, one):
                found = [] if self._dealt_with(one) else [*found, one]
        return found

    def _dealt_with(self, message: Message) -> bool:
        decided = any(draft.state in ("sending", "sent", "uncertain", "rejected") for draft in self.line(message))
        return decided or self.after(message).answered


def answers(own: Message, message: Message) -> bool:
    """Return whether the owner's mail answers a message. Forwarding it to someone else does not."""
    asked = {person.address for person in (message.mail.sender, *message.mail.reply_to)}
    reached = {person.address for person in (*own.mail.to, *own.mail.cc)}
    return own.own and not own.mail.automated and not asked.isdisjoint(reached) and _follows(own, message)


def _follows(one: Message, other: Message) -> bool:
    if one.mail.message_id in other.mail.references:
        return False
    return other.mail.message_id in one.mail.references or one.came_after(other)
