"""Stores the owner's reminders that belong to no mail."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, delete, select

from mailwright_core import clock
from mailwright_core.db.database import Tx, upsert
from mailwright_core.db.schema import reminders
from mailwright_core.errors import SubjectNotFound

_KEPT_SECONDS = 30 * 86400


@dataclass(frozen=True)
class Reminder:
    owner: str
    text: str
    due_at: datetime
    state: Literal["set", "told", "cancelled"] = "set"
    id: str = field(default_factory=clock.new_id)


def put(tx: Tx, reminder: Reminder) -> None:
    upsert(tx, reminders, **vars(reminder))


def get(tx: Tx, owner: str, reminder: str) -> Reminder:
    if found := _where(tx, owner, reminders.c.id == reminder):
        return found[0]
    raise SubjectNotFound("reminder")


def every(tx: Tx, owner: str) -> list[Reminder]:
    return _where(tx, owner)


def waiting(tx: Tx, owner: str) -> list[Reminder]:
    """Return those that the owner has yet to be told of, soonest first."""
    return _where(tx, owner, reminders.c.state == "set")


def expire(tx: Tx) -> None:
    tx.execute(delete(reminders).where(reminders.c.state != "set", reminders.c.due_at < clock.after(-_KEPT_SECONDS)))


def _where(tx: Tx, owner: str, *conditions: ColumnElement[bool]) -> list[Reminder]:
    rows = tx.execute(select(reminders).where(reminders.c.owner == owner, *conditions).order_by(reminders.c.due_at))
    return [Reminder(**row._asdict()) for row in rows]
