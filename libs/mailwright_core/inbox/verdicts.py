"""Stores what triage decided about each live message."""

from collections.abc import Sequence

from sqlalchemy import select

from mailwright_core.db.database import Tx, in_batches, rows_with, upsert
from mailwright_core.db.schema import verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.messages.messages import Message


def put(tx: Tx, message: Message, verdict: Verdict) -> None:
    upsert(tx, verdicts, message=message.id, owner=message.owner, verdict=verdict.model_dump_json())


def find(tx: Tx, message: Message) -> Verdict | None:
    stored = rows_with(tx, verdicts, message=message.id)
    return Verdict.model_validate_json(stored[0].verdict) if stored else None


def of_many(tx: Tx, messages: Sequence[str]) -> dict[str, Verdict]:
    """Return the verdicts of those messages that have one, by id."""
    batches = (tx.execute(select(verdicts).where(verdicts.c.message.in_(batch))) for batch in in_batches(messages))
    return {row.message: Verdict.model_validate_json(row.verdict) for rows in batches for row in rows}


def is_suspicious(tx: Tx, message: Message) -> bool:
    return bool((verdict := find(tx, message)) and verdict.suspicious)
