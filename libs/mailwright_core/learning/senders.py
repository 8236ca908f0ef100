"""Stores a profile for each sender: what the owner has done with their mail, and the priority last given to it."""

import json
from collections import Counter
from dataclasses import dataclass, field, replace

from sqlalchemy import ColumnElement, delete, select

from mailwright_core import clock
from mailwright_core.db.database import Tx, upsert
from mailwright_core.db.schema import senders
from mailwright_core.inbox.judgement import Priority
from mailwright_core.inbox.verdict import Usual
from mailwright_core.learning import corrections

DAYS = 365

_USUAL: dict[Usual, tuple[str, ...]] = {
    "reply": ("answered",),
    "file": ("filed", "archived_unread", "spam"),
    "done": ("done",),
}
_FEWEST_TIMES, _MOSTLY = 3, 0.7


@dataclass(frozen=True)
class Profile:
    owner: str
    address: str
    counts: Counter[str] = field(default_factory=Counter)
    """By the kind of signal."""
    priority: Priority | None = None

    @property
    def usual(self) -> Usual | None:
        times = {usual: sum(self.counts[kind] for kind in kinds) for usual, kinds in _USUAL.items()}
        enough = max(_FEWEST_TIMES, _MOSTLY * sum(times.values()))
        return next((usual for usual, count in times.items() if count >= enough), None)


def get(tx: Tx, owner: str, address: str) -> Profile:
    return next(iter(_where(tx, owner, senders.c.address == address)), Profile(owner, address))


def every(tx: Tx, owner: str) -> list[Profile]:
    return _where(tx, owner)


def put(tx: Tx, profile: Profile) -> None:
    upsert(tx, senders, **vars(profile) | {"counts": json.dumps(profile.counts), "changed_at": clock.now()})


def update_priority(tx: Tx, owner: str, address: str) -> None:
    """Copy a sender's priority from their latest correction into the profile, which outlasts corrections."""
    latest = next((one.priority for one in corrections.of_priority(tx, owner)[::-1] if one.sender == address), None)
    if (profile := get(tx, owner, address)).priority != latest:
        put(tx, replace(profile, priority=latest))


def remove(tx: Tx, owner: str, address: str) -> None:
    tx.execute(delete(senders).where(senders.c.owner == owner, senders.c.address == address))


def expire(tx: Tx) -> None:
    tx.execute(delete(senders).where(senders.c.changed_at < clock.after(-DAYS * 86400)))


def _where(tx: Tx, owner: str, *conditions: ColumnElement[bool]) -> list[Profile]:
    rows = tx.execute(select(senders).where(senders.c.owner == owner, *conditions).order_by(senders.c.address))
    return [Profile(owner, row.address, Counter(json.loads(row.counts)), row.priority) for row in rows]
