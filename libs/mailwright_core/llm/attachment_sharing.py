"""Decides whether the text of attachments may go to a hosted provider. Whatever puts a mail into a prompt asks here."""

from mailwright_core.db.database import Tx
from mailwright_core.mail.message import Mail
from mailwright_core.owners import preferences


def is_allowed(tx: Tx, owner: str, *, automatic: bool) -> bool:
    """Return whether the owner has chosen to share what was read `automatic`ally, or else at their request."""
    chosen = preferences.of_owner(tx, owner).attachments
    return chosen == "always" or (chosen != "local" and not automatic)


def is_withheld(tx: Tx, owner: str, mail: Mail, *, hosted: bool) -> bool:
    return hosted and bool(mail.documents) and not is_allowed(tx, owner, automatic=mail.was_read_unasked)


def shown(tx: Tx, owner: str, mail: Mail, *, hosted: bool) -> Mail:
    """Return a mail as a provider may see it: if need be, as though its attachments had not been read."""
    return mail.with_documents(()) if is_withheld(tx, owner, mail, hosted=hosted) else mail
