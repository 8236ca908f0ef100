"""What was read from attachments."""

from dataclasses import dataclass
from datetime import date

from mailwright_core.store.database import Tx
from mailwright_core.store.messages import Message


@dataclass(frozen=True)
class Document:
    filename: str
    kind: str
    text: str
    """Empty for an identity document or a payslip."""
    due: date | None


def of_message(tx: Tx, message: Message) -> list[Document]:
    return []
