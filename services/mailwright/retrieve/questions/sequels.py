"""The mail that may correct what search found. "Make that 450" shares no word with the question, nor its meaning."""

from collections.abc import Sequence
from datetime import timedelta

from mailwright_core.answer import Narrowing
from mailwright_core.store import messages, narrowing
from mailwright_core.store.database import Tx

_FOLLOWED = 3
_FROM_THE_BEST_THREAD, _FROM_ANOTHER_THREAD, _FROM_THE_SENDER = 4, 2, 3
# Whoever writes on more subjects than this would outdate every answer, and hardly ever with a correction.
_MOST_THREADS, _SPAN = 8, timedelta(days=30)


def of(tx: Tx, owner: str, found: Sequence[str], limits: Narrowing) -> tuple[str, ...]:
    """What followed the first of the messages `found`, oldest first."""
    stored = messages.get_many(tx, owner, found[:_FOLLOWED])
    later: list[str] = []
    for rank, message in enumerate(stored[one] for one in found if one in stored):
        replies = narrowing.later_in_thread(tx, message, limits)
        later += _few(replies, _FROM_ANOTHER_THREAD if rank else _FROM_THE_BEST_THREAD)
        if rank == 0 and _writes_seldom(tx, message):
            later += _few(narrowing.later_from_sender(tx, message, limits), _FROM_THE_SENDER)
    in_order = sorted(messages.get_many(tx, owner, later).values(), key=lambda one: (one.date, one.id))
    return tuple(one.id for one in in_order)


def _writes_seldom(tx: Tx, message: messages.Message) -> bool:
    sender = message.mail.sender.address
    if message.own or not sender:
        return False
    return narrowing.recent_threads(tx, message.owner, sender, _SPAN) <= _MOST_THREADS


def _few(newest_first: list[str], most: int) -> list[str]:
    """The last word on it, and the very next mail: a slip is mostly put right at once."""
    return newest_first[: most - 1] + newest_first[-1:]
