"""What was read from attachments."""

from dataclasses import dataclass
from datetime import date

from mailwright_core.store.database import Tx
from mailwright_core.store.messages import Message
from mailwright_core.store.vault import Vault


@dataclass(frozen=True)
class Document:
    filename: str
    kind: str
    text: str
    """Empty for an identity document or a payslip."""
    due: date | None


def of_message(tx: Tx, message: Message) -> list[Document]:
    return []


def fields_of(tx: Tx, vault: Vault, owner: str) -> dict[str, str]:
    """What the owner's own documents say of them: `id_number` and `iban`."""
    return {}


def fields_of_message(tx: Tx, vault: Vault, message: Message) -> dict[str, str]:
    """The sure fields of a message's attachments. An `iban` here may well be the issuer's."""
    return {}
