"""Reports what the owner did with new mail in their own mail program."""

from mailwright_core.bus import emit
from mailwright_core.contracts import MailChanged
from mailwright_core.db.database import Tx
from mailwright_core.mailboxes.interface import FolderStatus
from mailwright_core.messages import account_copies, mailbox_chores, messages
from mailwright_core.messages.account_copies import AccountCopy


def note(tx: Tx, owner: str, copy: AccountCopy, found: FolderStatus | None) -> None:
    """Record that a message left the inbox. No event tells of one that was thrown away, or that we moved."""
    if found and found.place == "inbox":
        return
    message = messages.get(tx, owner, copy.message)
    if mailbox_chores.is_coming_back(tx, message) or not account_copies.note_left_inbox(tx, message) or found is None:
        return
    ours = mailbox_chores.last_move(tx, message)
    if ours is None or (found.place == "spam" and ours.kind != "junk"):
        emit(tx, MailChanged(owner=owner, message=message.id, place=found.place, unread=found.unread))
