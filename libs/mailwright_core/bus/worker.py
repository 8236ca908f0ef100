"""Runs one claimed delivery. Time-outs, retries and parking are decided here, never in a handler."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeAlias

from pydantic import ValidationError
from structlog.contextvars import bound_contextvars

from mailwright_core import contracts as c
from mailwright_core.bus import deliveries
from mailwright_core.bus.deliveries import Delivery, emit
from mailwright_core.bus.subscriptions import SUBSCRIPTIONS, TOPICS
from mailwright_core.contracts import Event
from mailwright_core.db import leases
from mailwright_core.db.database import Database, DatabaseUnavailable, DiskFull, Tx
from mailwright_core.errors import PermanentError, RetryLater, SubjectNotFound
from mailwright_core.observability import metrics, tracing
from mailwright_core.observability.logs import describe, for_owner, log
from mailwright_core.observability.tracing.ids import trace_of
from mailwright_core.owners import owners

Outcome: TypeAlias = Event | Callable[[Tx], object] | None
"""What a handler leaves to commit with its delivery: an event to emit, a change to make, or nothing."""

ByEvent: TypeAlias = Mapping[type[Event], Callable[[Any], Awaitable[Outcome]]]
Handlers: TypeAlias = Mapping[str, ByEvent]
"""A service's handlers, by the name of their subscription."""

RETRY_SECONDS = (1, 4, 15, 60, 240)
DRAIN_SECONDS = 20
"""How long running handlers get to finish when the process is asked to stop."""


async def deliver(db: Database, handlers: Handlers, delivery: Delivery) -> None:
    event, name = _decode(delivery), delivery.subscription
    trace_id = trace_of(event) if event else delivery.event
    with bound_contextvars(subscription=name, topic=delivery.topic, event_id=delivery.event, trace_id=trace_id):
        try:
            with metrics.handler_seconds.labels(name).time():
                ending = await _attempt(db, handlers, delivery, event)
            metrics.deliveries.labels(name, ending).inc()
        except (leases.LeaseLost, DatabaseUnavailable) as error:
            log.warning("left to the next claim", error=describe(error))


async def _attempt(db: Database, handlers: Handlers, delivery: Delivery, event: Event | None) -> metrics.Ending:
    try:
        async with leases.renewing(lambda: db.write(deliveries.renew, delivery)):
            await _handle(db, handlers, delivery, event)
        log.debug("handled")
    except SubjectNotFound:
        await db.write(deliveries.finish, delivery)
    except (RetryLater, DiskFull) as later:
        log.debug("postponed", reason=str(later))
        await db.write(deliveries.retry, delivery, later.seconds, later.with_answer, counted=False)
        return "postponed"
    except Exception as error:
        if isinstance(error, PermanentError) or delivery.attempts > len(RETRY_SECONDS):
            await db.write(_park, delivery, for_owner(error))
            log.error("parked", error=describe(error))
            return "parked"
        await db.write(deliveries.retry, delivery, RETRY_SECONDS[delivery.attempts - 1], for_owner(error))
        log.warning("will retry", error=describe(error))
        return "retried"
    return "done"


async def _handle(db: Database, handlers: Handlers, delivery: Delivery, event: Event | None) -> None:
    if delivery.attempts > len(RETRY_SECONDS) + 1:
        raise PermanentError("The process died each time that it handled this event.")
    if event is None or (handler := handlers[delivery.subscription].get(type(event))) is None:
        raise PermanentError("This version of Mailwright cannot read the event.")
    with tracing.handling(event, delivery.subscription, delivery.attempts):
        async with asyncio.timeout(SUBSCRIPTIONS[delivery.subscription].seconds):
            outcome = await handler(event)
        await db.write(_commit, delivery, outcome)


def _decode(delivery: Delivery) -> Event | None:
    try:
        return TOPICS[delivery.topic].model_validate_json(delivery.payload)
    except (KeyError, ValidationError):
        return None


def _commit(tx: Tx, delivery: Delivery, outcome: Outcome) -> None:
    if isinstance(outcome, Event):
        emit(tx, outcome)
    elif outcome is not None:
        owners.lock(tx, delivery.owner)
        outcome(tx)
    deliveries.finish(tx, delivery)


def _park(tx: Tx, delivery: Delivery, error: str) -> None:
    deliveries.park(tx, delivery, error)
    if SUBSCRIPTIONS[delivery.subscription].reports_parking and (notice := _notice_of(_decode(delivery))):
        emit(tx, notice)


def _notice_of(parked: Event | None) -> Event | None:
    match parked:
        case c.MailParked() | c.DraftParked() | c.QuestionParked() | c.FormParked() | c.MailDeleted():
            return None
        case c.MailEvent():
            return c.MailParked(owner=parked.owner, message=parked.message)
        case c.DraftEvent():
            return c.DraftParked(owner=parked.owner, message=parked.message, draft=parked.draft)
        case c.FormEvent():
            return c.FormParked(owner=parked.owner, message=parked.message, form=parked.form)
        case c.QuestionEvent():
            return c.QuestionParked(owner=parked.owner, question=parked.question)
        case c.UpdateReceived() if parked.owner:
            return c.UpdateParked(owner=parked.owner, update=parked.update)
        case c.RuleRequested():
            return c.UpdateParked(owner=parked.owner, update=parked.id)
        case c.TurnReceived():
            return c.TurnParked(owner=parked.owner, turn=parked.turn)
        case _:
            return None
