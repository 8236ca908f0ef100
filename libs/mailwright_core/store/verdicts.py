"""What triage decided about each live message."""

from mailwright_core.store.database import Tx, rows_with, upsert
from mailwright_core.store.messages import Message
from mailwright_core.store.tables import verdicts
from mailwright_core.verdict import Verdict


def put(tx: Tx, message: Message, verdict: Verdict) -> None:
    upsert(tx, verdicts, message=message.id, owner=message.owner, verdict=verdict.model_dump_json())


def find(tx: Tx, message: Message) -> Verdict | None:
    stored = rows_with(tx, verdicts, message=message.id)
    return Verdict.model_validate_json(stored[0].verdict) if stored else None
