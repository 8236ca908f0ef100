"""Decides whose attachments are read without the owner asking."""

from mailwright_core.db.database import Tx
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail import readable
from mailwright_core.messages.messages import Message
from mailwright_core.owners import preferences


def by_owner(tx: Tx, owner: str) -> bool:
    return preferences.of_owner(tx, owner).attachments in ("local", "always") and readable.has_extra()


def unless_junk(tx: Tx, message: Message, verdict: Verdict | None) -> bool:
    """Return whether a mail's attachments are yet to be read. History has no verdict, so its headers tell junk."""
    if verdict is None:
        is_junk = message.mail.automated in ("newsletter", "bounce", "auto-reply")
    else:
        is_junk = (verdict.priority == "P4" and not verdict.lowered_by_topic) or bool(verdict.suspicious)
    return readable.is_unread(message.mail) and not message.own and not is_junk and by_owner(tx, message.owner)
