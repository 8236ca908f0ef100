"""Loads inbox items together with their mail and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailwright_core.db.database import Tx
from mailwright_core.inbox import items, verdicts
from mailwright_core.inbox.items import InboxItem
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.messages import mailbox_chores, messages
from mailwright_core.messages.messages import Message


@dataclass(frozen=True)
class JudgedMail:
    item: InboxItem
    message: Message
    verdict: Verdict

    @property
    def may_go_unseen(self) -> bool:
        """Whether one tap may file it with all the rest: only machine mail that surely needs nothing."""
        is_machines = bool(self.message.mail.automated) or self.verdict.reason == "newsletter"
        return is_machines and self.verdict.sure and not (self.item.matters or self.verdict.suspicious)

    def is_sorted(self, tx: Tx) -> bool:
        """Return whether it is done with, or filed, or about to be."""
        return self.item.state == "done" or mailbox_chores.last_move(tx, self.message) is not None


def load(tx: Tx, some: Sequence[InboxItem]) -> list[JudgedMail]:
    """Load the mail of one owner's items, leaving out what has been deleted."""
    stored = messages.get_many(tx, some[0].owner, [item.message for item in some]) if some else {}
    pairs = ((item, stored[item.message]) for item in some if item.message in stored)
    return [JudgedMail(item, message, verdict) for item, message in pairs if (verdict := verdicts.find(tx, message))]


def unsorted(tx: Tx, owner: str, summary: str) -> list[JudgedMail]:
    """Return the mail of a summary that needs nothing, and still lies in the inbox."""
    listed = load(tx, items.of_summary(tx, owner, summary))
    return [one for one in listed if not one.item.matters and not one.is_sorted(tx)]


def suspicious(tx: Tx, owner: str) -> list[InboxItem]:
    """Return the open mail that is set aside as a fraud, newest first."""
    low = [item for item in items.in_states(tx, owner, items.AWAKE) if item.priority == "P3" and not item.matters]
    judged = verdicts.of_many(tx, [item.message for item in low])
    return [item for item in reversed(low) if item.message in judged and judged[item.message].suspicious]
