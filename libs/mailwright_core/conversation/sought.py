"""What a mailbox needs in order to find a stored message again."""

from mailwright_core.mail.fingerprint import heading
from mailwright_core.mailboxes.interface import Sought
from mailwright_core.store import locations, messages
from mailwright_core.store.database import Tx
from mailwright_core.store.holdings import Holding


def sought(tx: Tx, owner: str, holding: Holding) -> Sought:
    message = messages.get(tx, owner, holding.message)
    keys = locations.of_message(tx, holding.account, message.id)
    return Sought(message.mail.message_id, holding.size, heading(messages.original(tx, message)), keys)
