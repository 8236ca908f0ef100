"""One thing that a paired owner did in the chat, and the transaction in which it takes effect."""

from dataclasses import dataclass

from mailwright.notify.words import Words
from mailwright_core.bus import emit
from mailwright_core.contracts import TextRequested
from mailwright_core.store.database import Tx
from mailwright_core.store.drafts import Draft
from mailwright_core.store.owners import Owner


@dataclass(frozen=True)
class House:
    """What is the same for every visit."""

    undo_seconds: float
    has_writer: bool


@dataclass(frozen=True)
class Visit:
    tx: Tx
    owner: Owner
    chat: str
    words: Words
    house: House

    def ask_for_the_rest(self, draft: Draft) -> None:
        """A forward or a new mail gets its card when nothing is lacking."""
        if draft.reply.lacks:
            emit(self.tx, TextRequested(**draft.ids, purpose=draft.reply.lacks))
