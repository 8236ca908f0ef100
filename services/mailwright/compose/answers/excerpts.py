"""From a passage's offsets to its words."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailwright_core.answer import Passage
from mailwright_core.errors import Gone
from mailwright_core.privacy import without_secrets
from mailwright_core.store import indexing, messages
from mailwright_core.store.database import Tx
from mailwright_core.store.messages import Message

_AROUND = 700


@dataclass(frozen=True)
class Excerpt:
    message: Message
    passage: str
    """For the owner to read."""
    surroundings: str
    """The passage with what stands around it, for a model."""


def of(tx: Tx, owner: str, passages: Sequence[Passage]) -> list[Excerpt]:
    """Raises `Gone` if one of the messages is."""
    stored = messages.get_many(tx, owner, [passage.message for passage in passages])
    if len(stored) < len(passages):
        raise Gone("message")
    return [_excerpt(stored[passage.message], passage) for passage in passages]


def _excerpt(message: Message, passage: Passage) -> Excerpt:
    text, subject = indexing.searchable_text(message), f"{message.mail.subject}\n"

    def up_to(end: int) -> str:
        """A code is known by the words before it, which may lie in the subject or in the passage before."""
        return without_secrets(subject + text[max(0, passage.start - _AROUND) : end]).partition("\n")[2]

    surroundings = up_to(passage.end + _AROUND)
    return Excerpt(message, surroundings[len(up_to(passage.start)) : len(up_to(passage.end))], surroundings)
