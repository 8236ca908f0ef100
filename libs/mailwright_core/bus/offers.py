"""What the relay has to publish. Taking an offer marks it, so that several relays share the work."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, exists, or_, select, update

from mailwright_core import clock
from mailwright_core.bus.claims import NOW, READY
from mailwright_core.bus.deliveries import Delivery
from mailwright_core.store.database import Tx, announce
from mailwright_core.store.tables import deliveries, events

BATCH = 100
_UNCONFIRMED_SECONDS = 10
_OVERDUE = timedelta(seconds=60)
# The exchange is spared the past of an installation that ran without a broker. Its open deliveries still go out.
_NEWS = timedelta(days=1)

_UNPUBLISHED = ~events.c.published & events.c.due_at.between(bindparam("since", type_=NOW.type), NOW)
_UNOFFERED = READY & or_(deliveries.c.offered_until.is_(None), deliveries.c.offered_until < NOW)
_WAITING = select(or_(exists().where(_UNPUBLISHED), exists().where(_UNOFFERED)))
_CONTENT = select(events.c.id, events.c.topic, events.c.payload).limit(BATCH)
_FRESH = (
    _CONTENT.add_columns(events.c.due_at)
    .where(_UNPUBLISHED)
    .order_by(events.c.due_at)
    .with_for_update(skip_locked=True, key_share=True)
)
_BEHIND = (
    _CONTENT.add_columns(deliveries.c.due_at, deliveries.c.subscription)
    .join(deliveries)
    .where(_UNOFFERED, ~_UNPUBLISHED)
    .order_by(deliveries.c.due_at)
    .with_for_update(skip_locked=True, of=deliveries)
)
_EVENT = update(events).filter_by(id=bindparam("of"))
_DELIVERIES = update(deliveries).filter_by(event=bindparam("of"))
_ALL_READY, _ONE = _DELIVERIES.where(READY), _DELIVERIES.filter_by(subscription=bindparam("to"))
_UNCLAIMED = _DELIVERIES.filter_by(offered_until=bindparam("until"))
_OLDEST = (
    select(deliveries.c.event)
    .where(deliveries.c.subscription == bindparam("to"), deliveries.c.owner == bindparam("whose"), READY)
    .order_by(deliveries.c.due_at, deliveries.c.event)
    .limit(1)
)


@dataclass(frozen=True)
class Offer:
    event: str
    topic: str
    payload: str
    due_at: datetime
    until: datetime
    """When it is offered again unless the broker confirms."""
    subscription: str | None = None
    """Set for a retry, a delayed or an overdue delivery, which goes to its one queue instead of the exchange."""


def waiting(tx: Tx) -> bool:
    return bool(tx.scalar(_WAITING, _times()))


def take(tx: Tx) -> list[Offer]:
    times, until = _times(), clock.after(_UNCONFIRMED_SECONDS)
    fresh = [Offer(event, topic, payload, due_at, until) for event, topic, payload, due_at in tx.execute(_FRESH, times)]
    if fresh:
        tx.execute(_EVENT, [{"of": one.event, "published": True} for one in fresh])
        tx.execute(_ALL_READY, [{"of": one.event, "now": times["now"], "offered_until": until} for one in fresh])
    rows = tx.execute(_BEHIND, times)
    behind = [Offer(event, topic, payload, due_at, until, name) for event, topic, payload, due_at, name in rows]
    if behind:
        tx.execute(_ONE, [{"of": one.event, "to": one.subscription, "offered_until": until} for one in behind])
    return fresh + behind


def settle(tx: Tx, confirmed: list[Offer], failed: list[Offer]) -> None:
    now = clock.now()
    for offer in confirmed:
        # The wait doubles, so that the queue of a service that is down does not fill with copies.
        overdue_at = now + max(_OVERDUE, now - offer.due_at)
        tx.execute(_UNCLAIMED, {"of": offer.event, "until": offer.until, "offered_until": overdue_at})
    if unpublished := [{"of": offer.event, "published": False} for offer in failed if offer.subscription is None]:
        tx.execute(_EVENT, unpublished)


def hand_on(tx: Tx, ended: Delivery) -> None:
    """Offer the owner's next delivery in order again. Its message may have come too early, and been dropped."""
    if event := tx.scalar(_OLDEST, {"to": ended.subscription, "whose": ended.owner, "now": clock.now()}):
        tx.execute(_ONE, {"of": event, "to": ended.subscription, "offered_until": None})
        announce(tx)


def _times() -> dict[str, datetime]:
    now = clock.now()
    return {"now": now, "since": now - _NEWS}
