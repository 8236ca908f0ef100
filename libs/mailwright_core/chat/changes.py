"""Stores, for each change that the owner has made in the last week, the actions that would take it back."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import delete, insert, select

from mailwright_core import clock
from mailwright_core.chat.turns import StoredAction
from mailwright_core.db.database import Tx
from mailwright_core.db.schema import changes

_KEPT_SECONDS = 7 * 86400
_STEPS = TypeAdapter(list[StoredAction])


@dataclass(frozen=True)
class UndoableChange:
    id: str
    steps: Sequence[StoredAction]
    """Empty for one that cannot be taken back."""


def add(tx: Tx, owner: str, change: UndoableChange) -> None:
    steps = _STEPS.dump_json(list(change.steps)).decode()
    tx.execute(insert(changes), {"id": change.id, "owner": owner, "steps": steps, "at": clock.now()})


def find(tx: Tx, owner: str, change: str | None = None) -> UndoableChange | None:
    """Return a change by its id, or else the last one."""
    theirs = select(changes).where(changes.c.owner == owner, *([changes.c.id == change] if change else []))
    row = tx.execute(theirs.order_by(changes.c.id.desc()).limit(1)).first()
    return UndoableChange(row.id, _STEPS.validate_json(row.steps)) if row else None


def remove(tx: Tx, change: UndoableChange) -> None:
    tx.execute(delete(changes).where(changes.c.id == change.id))


def expire(tx: Tx) -> None:
    tx.execute(delete(changes).where(changes.c.at < clock.after(-_KEPT_SECONDS)))
