"""What triage decided about each live message."""

from sqlalchemy import select

from mailwright_core.store.database import Tx, upsert
from mailwright_core.store.messages import Message
from mailwright_core.store.tables import verdicts
from mailwright_core.verdict import Verdict


def put(tx: Tx, message: Message, verdict: Verdict) -> None:
    upsert(tx, verdicts, message=message.id, owner=message.owner, verdict=verdict.model_dump_json())


def find(tx: Tx, message: Message) -> Verdict | None:
    stored = tx.scalar(select(verdicts.c.verdict).where(verdicts.c.message == message.id))
    return Verdict.model_validate_json(stored) if stored else None
