"""The event table as a record of the past: what is parked, what can be replayed, and what may go."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, exists, func, insert, literal, select, update

from mailwright_core import clock, contracts
from mailwright_core.bus.routes import TOPICS, Subscription
from mailwright_core.store.database import Tx, announce
from mailwright_core.store.tables import deliveries, events

SPENT = frozenset(
    {topic for topic in TOPICS if topic.endswith((".requested", ".given", ".parked", ".due"))}
    | {kind.topic for kind in (contracts.MailChanged, contracts.TranslationComposed, contracts.HistoryImported)}
)
"""Never replayed: a wish of the owner's is met once, and the report of a moment is not true of a later one."""


@dataclass(frozen=True)
class Entry:
    """One delivery, with its event."""

    event: str
    owner: str
    topic: str
    at: datetime
    payload: str
    subscription: str
    state: str
    attempts: int
    error: str | None


@dataclass(frozen=True)
class Selection:
    """What is left out does not narrow it."""

    owner: str | None = None
    topics: frozenset[str] = frozenset()
    ids: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        return [
            *([events.c.owner == self.owner] if self.owner else []),
            *([events.c.topic.in_(self.topics)] if self.topics else []),
            *([events.c.id.in_(self.ids)] if self.ids else []),
            *([events.c.due_at >= self.since] if self.since else []),
            *([events.c.due_at < self.until] if self.until else []),
        ]


def parked(tx: Tx, selection: Selection) -> list[Entry]:
    return _where(tx, deliveries.c.state == "parked", *selection.conditions())


def of_event(tx: Tx, event: str) -> list[Entry]:
    return _where(tx, events.c.id == event)


def includes(tx: Tx, selection: Selection, event: str) -> bool:
    return bool(tx.scalar(select(exists().where(events.c.id == event, *selection.conditions()))))


def replayable(tx: Tx, subscription: Subscription, selection: Selection) -> dict[str, int]:
    """How many events of each topic `replay` would deliver."""
    query = select(events.c.topic, func.count()).where(*_replayable(subscription, selection))
    return {row[0]: row[1] for row in tx.execute(query.group_by(events.c.topic).order_by(events.c.topic))}


def replay(tx: Tx, subscription: Subscription, selection: Selection) -> None:
    """Deliver past events again, oldest first. One from before the subscription existed comes for the first time."""
    wanted, now = _replayable(subscription, selection), clock.now()
    ours = deliveries.c.subscription == subscription.name
    again = update(deliveries).where(ours, deliveries.c.event.in_(select(events.c.id).where(*wanted)))
    tx.execute(again.values(state="open", attempts=0, due_at=now, offered_until=None))
    rows = select(events.c.id, events.c.owner, literal(subscription.name), literal(now, deliveries.c.due_at.type))
    # Those that had a delivery have an open one by now, and so are no longer among the wanted.
    tx.execute(insert(deliveries).from_select(["event", "owner", "subscription", "due_at"], rows.where(*wanted)))
    announce(tx)


def prune(tx: Tx, days: int) -> None:
    """Drop older events, unless a delivery is still open or parked."""
    tx.execute(delete(events).where(events.c.due_at < clock.now() - timedelta(days=days), ~_unfinished()))


def _replayable(subscription: Subscription, selection: Selection) -> list[ColumnElement[bool]]:
    """A delivery that is still waiting keeps its time, so a replay cuts no undo window short."""
    return [
        events.c.topic.in_({kind.topic for kind in subscription.events} - SPENT),
        events.c.due_at <= clock.now(),
        ~_unfinished(subscription.name),
        *selection.conditions(),
    ]


def _unfinished(subscription: str | None = None) -> ColumnElement[bool]:
    own = deliveries.alias()
    found = exists().where(own.c.event == events.c.id, own.c.state != "done")
    return found.where(own.c.subscription == subscription) if subscription else found


def _where(tx: Tx, *conditions: ColumnElement[bool]) -> list[Entry]:
    event = events.c.id, events.c.owner, events.c.topic, events.c.due_at, events.c.payload
    delivery = deliveries.c.subscription, deliveries.c.state, deliveries.c.attempts, deliveries.c.error
    query = select(*event, *delivery).join(deliveries).where(*conditions)
    return [Entry(*row) for row in tx.execute(query.order_by(events.c.id, deliveries.c.subscription))]
