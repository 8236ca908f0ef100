"""What the relay has to publish. Taking an offer marks it, so that several relays share the work."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, exists, or_, select, update

from mailwright_core import clock
from mailwright_core.bus.deliveries import is_ready
from mailwright_core.store.database import Tx
from mailwright_core.store.tables import deliveries, events

_BATCH = 100
_UNCONFIRMED_SECONDS = 10
_OVERDUE = timedelta(seconds=60)
# The exchange is spared the past of an installation that ran without a broker. Its open deliveries still go out.
_NEWS = timedelta(days=1)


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
    return bool(tx.scalar(select(or_(exists().where(_unpublished()), exists().where(_unoffered())))))


def take(tx: Tx) -> list[Offer]:
    until = clock.after(_UNCONFIRMED_SECONDS)
    content = select(events.c.id, events.c.topic, events.c.payload)
    fresh = content.add_columns(events.c.due_at).where(_unpublished()).order_by(events.c.due_at).limit(_BATCH)
    rows = tx.execute(fresh.with_for_update(skip_locked=True, key_share=True))
    offers = [Offer(event, topic, payload, due_at, until) for event, topic, payload, due_at in rows]
    if offers:
        taken = [offer.event for offer in offers]
        tx.execute(update(events).where(events.c.id.in_(taken)).values(published=True))
        tx.execute(update(deliveries).where(deliveries.c.event.in_(taken), is_ready()).values(offered_until=until))

    behind = content.add_columns(deliveries.c.due_at, deliveries.c.subscription).join(deliveries)
    behind = behind.where(_unoffered(), ~_unpublished()).order_by(deliveries.c.due_at).limit(_BATCH)
    for event, topic, payload, due_at, name in tx.execute(
        behind.with_for_update(skip_locked=True, of=deliveries)
    ).all():
        this = (deliveries.c.event == event) & (deliveries.c.subscription == name)
        tx.execute(update(deliveries).where(this).values(offered_until=until))
        offers.append(Offer(event, topic, payload, due_at, until, name))
    return offers


def settle(tx: Tx, confirmed: list[Offer], failed: list[Offer]) -> None:
    now = clock.now()
    for offer in confirmed:
        # The wait doubles, so that the queue of a service that is down does not fill with copies.
        overdue_at = now + max(_OVERDUE, now - offer.due_at)
        unclaimed = (deliveries.c.event == offer.event) & (deliveries.c.offered_until == offer.until)
        tx.execute(update(deliveries).where(unclaimed).values(offered_until=overdue_at))
    if unpublished := [offer.event for offer in failed if offer.subscription is None]:
        tx.execute(update(events).where(events.c.id.in_(unpublished)).values(published=False))


def _unpublished() -> ColumnElement[bool]:
    now = clock.now()
    return events.c.published.is_(False) & events.c.due_at.between(now - _NEWS, now)


def _unoffered() -> ColumnElement[bool]:
    return is_ready() & or_(deliveries.c.offered_until.is_(None), deliveries.c.offered_until < clock.now())
