"""Finds what is still unanswered or due in a mailbox that has just been connected. No model is asked."""

from collections.abc import Sequence
from datetime import timedelta

from mailwright.triage.assessment import Assessor, TriageInput
from mailwright_core import clock
from mailwright_core.db.database import Tx
from mailwright_core.inbox import items, summaries, verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message
from mailwright_core.owners import preferences
from mailwright_core.workflows import item_lifecycle
from mailwright_core.workflows.thread_state import Thread

_UNANSWERED, _LOOK_BACK, _OVERDUE = timedelta(days=14), timedelta(days=45), timedelta(days=3)
_MAX_MAILS = 1000
_PLAINLY = 0.97


def find(tx: Tx, owner: str, assessor: Assessor) -> list[tuple[Message, Verdict]]:
    now, today = clock.now(), preferences.of_owner(tx, owner).today()
    found, threads = [], set()
    for message in messages.history_since(tx, owner, now - _LOOK_BACK, _MAX_MAILS):
        if message.thread in threads or verdicts.find(tx, message) or _is_plainly_idle(tx, message):
            continue
        if not (verdict := assessor.assess(tx, message)).matters:
            continue
        threads.add(message.thread)  # Its newest mail stands for a thread.
        due = verdict.deadline is not None and verdict.deadline >= today - _OVERDUE
        unanswered = verdict.needs_reply and (due or message.date >= now - _UNANSWERED)
        if (unanswered and not Thread.around(tx, message).after(message).answered) or (due and verdict.action):
            found.append((message, verdict))
    return found


def record(tx: Tx, owner: str, found: Sequence[tuple[Message, Verdict]]) -> None:
    stored = messages.get_many(tx, owner, [message.id for message, _ in found])
    new = [(one, verdict) for one, verdict in found if one.id in stored and not items.find(tx, owner, one.id)]
    if new:
        summaries.post(tx, owner, "backlog", [item_lifecycle.begin(tx, message, verdict) for message, verdict in new])


def _is_plainly_idle(tx: Tx, message: Message) -> bool:
    """Check by the words alone that a mail wants nothing, which spares most of the history the encoder's time."""
    verdict = TriageInput.as_found(tx, message, None).verdict()
    return not verdict.matters and verdict.confidence >= _PLAINLY
