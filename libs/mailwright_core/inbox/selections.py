"""Picks, from the open mail, what is urgent, due, unpaid, missed or awaited."""

from datetime import date, timedelta
from typing import Literal

from mailwright_core.db.database import Tx
from mailwright_core.inbox import items, verdicts
from mailwright_core.inbox.items import InboxItem

InboxSelection = Literal["open", "pressing", "due", "unpaid", "missed", "awaited"]

_SOON = timedelta(days=2)


def pick(tx: Tx, owner: str, which: InboxSelection, today: date, until: date | None = None) -> list[InboxItem]:
    """Return a selection, earliest deadline first."""
    if which == "awaited":
        return [item for item in items.in_states(tx, owner, items.OPEN) if item.need == "answer"]
    inbox = items.inbox(tx, owner, today)
    match which:
        case "pressing":
            return [item for item in inbox if item.urgent or _is_due(item, today + _SOON)]
        case "due":
            return [item for item in inbox if _is_due(item, until or date.max)]
        case "unpaid":
            judged = verdicts.of_many(tx, [item.message for item in inbox])
            return [item for item in inbox if item.message in judged and judged[item.message].action == "pay"]
        case "missed":  # What the owner has put off is missed only once it is overdue.
            return [item for item in inbox if item.state != "asleep" or _is_due(item, today - timedelta(days=1))]
    return inbox


def _is_due(item: InboxItem, by: date) -> bool:
    return item.deadline is not None and item.deadline <= by
