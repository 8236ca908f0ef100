"""What a mail's card says of its attachments."""

from mailwright.notify.blocks import Block
from mailwright.notify.words import Words
from mailwright_core.store.database import Tx
from mailwright_core.store.messages import Message


def blocks(tx: Tx, message: Message, words: Words) -> list[Block]:
    return []
