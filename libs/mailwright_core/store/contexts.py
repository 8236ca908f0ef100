"""What retrieval found for a message. It holds ids and offsets, so deleted mail drops out of it."""

from pydantic import BaseModel
from sqlalchemy import select

from mailwright_core.reply import Caution
from mailwright_core.store.database import Tx, upsert
from mailwright_core.store.messages import Message
from mailwright_core.store.tables import contexts


class Match(BaseModel):
    message: str
    start: int
    end: int
    similarity: float | None
    overlap: float
    answer: str | None
    """The owner's own reply to that message."""


class Context(BaseModel):
    thread: list[str] = []
    """Oldest first."""
    earlier: list[str] = []
    """What a long thread held before those, oldest first. It is summarised."""
    related: list[Match] = []
    """Best first."""
    cautions: list[Caution] = []

    @property
    def messages(self) -> list[str]:
        found = (one for match in self.related for one in (match.message, match.answer) if one)
        return [*self.earlier, *self.thread, *found]


def put(tx: Tx, message: Message, context: Context) -> None:
    upsert(tx, contexts, message=message.id, owner=message.owner, context=context.model_dump_json())


def get(tx: Tx, message: Message) -> Context:
    stored = tx.scalar(select(contexts.c.context).where(contexts.c.message == message.id))
    return Context.model_validate_json(stored) if stored else Context()
