"""Stores mailbox chores: what the owner wants moved, marked as read or unsubscribed from, and how that ended."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, get_args

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, exists, insert, select, update

from mailwright_core import clock
from mailwright_core.bus.deliveries import emit
from mailwright_core.contracts import ChoreApproved, ChoreEnded
from mailwright_core.db.database import Tx, fields, in_batches
from mailwright_core.db.schema import chores
from mailwright_core.db.schema import messages as stored
from mailwright_core.errors import SubjectNotFound
from mailwright_core.mailboxes.interface import MessageLocator, Move
from mailwright_core.messages import account_copies, locations, messages
from mailwright_core.messages.messages import Message
from mailwright_core.owners import audit

Kind = Literal[Move, "read", "unsubscribe"]
Copies = Sequence[tuple[str, MessageLocator]]
"""Each account that holds a message, with what finds it there."""

_MOVES = get_args(Move)
_COPIES: TypeAdapter[Copies] = TypeAdapter(Copies)
_KEPT = timedelta(days=90)
_KEPT_FOR_UNDO = timedelta(days=7)
# A scan that began before a mail came back may still report it as gone.
_SCAN = timedelta(minutes=1)


@dataclass(frozen=True)
class MailboxChore:
    id: str
    owner: str
    message: str
    kind: Kind
    folder: str
    """Where to file it, with "/" between the levels."""
    state: Literal["waiting", "done", "failed"]
    detail: str
    """Why it failed, for the owner."""
    ordered_at: datetime
    back: bool = False
    """Whether it takes such a move back."""
    copies: Copies = ()
    """Empty until a move has begun."""

    @property
    def is_move(self) -> bool:
        return self.kind in _MOVES


def order(tx: Tx, message: Message, kind: Kind, actor: audit.Actor, folder: str = "") -> str | None:
    """Request a chore, and return its id. Returns None if the same one is waiting, or is done and still holds."""
    chore = MailboxChore(
        clock.new_id(), message.owner, message.id, kind, folder if kind == "file" else "", "waiting", "", clock.now()
    )
    same = (one for one in of_message(tx, message) if (one.kind, one.folder) == (kind, chore.folder))
    if before := next(same, None):
        if _still_holds(tx, before, message):
            return None
        _remove(tx, before)
    if kind == "trash":
        messages.note_seen(tx, message)
    # In the place of a way back that still waits, the mail may be there already.
    _add(tx, replace(chore, copies=before.copies) if before and before.state == "waiting" else chore, actor)
    return chore.id


def begin(tx: Tx, chore: MailboxChore, copies: Copies) -> None:
    """Note that a move may take place from now on. Raises `SubjectNotFound` if it has been taken back."""
    if not tx.execute(update(chores).where(chores.c.id == chore.id).values(copies=_packed(copies))).rowcount:
        raise SubjectNotFound("chore")


def end(tx: Tx, chore: MailboxChore, failure: str = "") -> None:
    waiting = update(chores).where(chores.c.id == chore.id, chores.c.state == "waiting")
    if not tx.execute(waiting.values(state="failed" if failure else "done", detail=failure)).rowcount:
        return
    if chore.is_move and not failure:
        locations.note_moved(tx, chore.message, in_inbox=chore.back)
        if chore.back:
            account_copies.watch_again(tx, chore.message)
    emit(tx, ChoreEnded(owner=chore.owner, message=chore.message, chore=chore.id))


def take_back(tx: Tx, move: MailboxChore) -> bool:
    """Cancel a move. If it may have taken place, order the way back and return True."""
    _remove(tx, move)
    if move.state == "failed" or not move.copies:
        return False
    _add(tx, replace(move, id=clock.new_id(), state="waiting", back=True, ordered_at=clock.now()), "owner")
    return True


def get(tx: Tx, owner: str, chore: str) -> MailboxChore:
    if found := get_many(tx, owner, [chore]):
        return found[0]
    raise SubjectNotFound("chore")


def get_many(tx: Tx, owner: str, ids: Sequence[str]) -> list[MailboxChore]:
    """Return those of the chores that still exist."""
    return [one for batch in in_batches(ids) for one in _where(tx, chores.c.owner == owner, chores.c.id.in_(batch))]


def of_message(tx: Tx, message: Message) -> list[MailboxChore]:
    """Return a message's chores, oldest first."""
    return _where(tx, chores.c.owner == message.owner, chores.c.message == message.id)


def last_move(tx: Tx, message: Message) -> MailboxChore | None:
    """Return the move that has taken a message out of the inbox or is about to, unless it was taken back."""
    moves = [one for one in of_message(tx, message) if one.is_move and one.state != "failed"]
    return moves[-1] if moves and not moves[-1].back else None


def is_coming_back(tx: Tx, message: Message) -> bool:
    """Check whether a message is on its way back to the inbox, or has only just come back."""
    moves = [one for one in of_message(tx, message) if one.is_move and one.state != "failed"]
    return any(one.back and (one.state == "waiting" or clock.now() - one.ordered_at < _SCAN) for one in moves[-1:])


def leaving(tx: Tx, owner: str) -> set[str]:
    """Return the messages that wait to be moved out of the inbox."""
    waiting = select(chores.c.message).where(chores.c.owner == owner, chores.c.state == "waiting", ~chores.c.back)
    return set(tx.scalars(waiting.where(chores.c.kind.in_(_MOVES))))


def waiting_before(tx: Tx, chore: MailboxChore) -> MailboxChore | None:
    """Return the oldest move of the same message that has to be done before this move."""
    earlier = (chores.c.message == chore.message) & (chores.c.id < chore.id) & (chores.c.state == "waiting")
    return next((one for one in _where(tx, earlier) if one.is_move), None) if chore.is_move else None


def unsubscribed(tx: Tx, owner: str) -> set[str]:
    """Return the senders from whom the owner has unsubscribed, or is about to."""
    senders = select(stored.c.sender).join(chores, chores.c.message == stored.c.id).where(chores.c.owner == owner)
    return set(tx.scalars(senders.where(chores.c.kind == "unsubscribe", chores.c.state != "failed")))


def forget_message(tx: Tx, message: Message) -> None:
    """Remove a deleted message's chores, except the moves that can still be taken back."""
    tx.execute(delete(chores).where(chores.c.message == message.id, chores.c.copies.is_(None)))


def after_restore(tx: Tx) -> None:
    """Fail what waits in a backup to unsubscribe or to throw mail out: the owner may have thought better of it."""
    for chore in _where(tx, chores.c.state == "waiting", ~chores.c.back):
        if chore.kind == "unsubscribe":
            end(tx, chore, "A backup was restored before this was confirmed. Ask again if their mail still comes.")
        elif chore.kind in ("trash", "junk"):
            end(tx, chore, "A backup was restored before this was confirmed. Ask again if you still want it.")


def expire(tx: Tx) -> None:
    ended, now = delete(chores).where(chores.c.state != "waiting"), clock.now()
    tx.execute(ended.where(chores.c.ordered_at < now - _KEPT))
    is_stored = exists().where(stored.c.id == chores.c.message)
    tx.execute(ended.where(chores.c.ordered_at < now - _KEPT_FOR_UNDO, ~is_stored))


def _still_holds(tx: Tx, chore: MailboxChore, message: Message) -> bool:
    if chore.state == "failed" or not chore.is_move:
        return chore.state != "failed"
    return chore == last_move(tx, message) and (chore.state == "waiting" or not locations.is_in_inbox(tx, message.id))


def _add(tx: Tx, chore: MailboxChore, actor: audit.Actor) -> None:
    tx.execute(insert(chores), vars(chore) | {"copies": _packed(chore.copies)})
    audit.note(tx, chore.owner, actor, f"{chore.kind}.{'undone' if chore.back else 'approved'}", chore.message)
    emit(tx, ChoreApproved(owner=chore.owner, message=chore.message, chore=chore.id))


def _remove(tx: Tx, chore: MailboxChore) -> None:
    tx.execute(delete(chores).where(chores.c.id == chore.id))


def _packed(copies: Copies) -> str | None:
    return _COPIES.dump_json(copies).decode() if copies else None


def _where(tx: Tx, *conditions: ColumnElement[bool]) -> list[MailboxChore]:
    rows = tx.execute(select(chores).where(*conditions).order_by(chores.c.id))
    return [MailboxChore(**fields(row, copies=_COPIES.validate_json(row.copies or "[]"))) for row in rows]
