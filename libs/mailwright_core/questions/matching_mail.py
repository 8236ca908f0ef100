"""Counts and reads all the stored mail that fits a filter, whether or not it is indexed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from sqlalchemy import ColumnElement, func, select

from mailwright_core.db.database import Tx, in_batches
from mailwright_core.db.schema import addressees, messages
from mailwright_core.messages.messages import Message, get_many
from mailwright_core.questions.answer import SearchFilter
from mailwright_core.questions.search_filter import dated

MAX_SCANNED = 20_000
"""How many mails are looked through for a word."""
MAX_READ = 2_000
"""How many of them are loaded."""


@dataclass(frozen=True)
class Scan:
    messages: list[Message]
    """Newest first."""
    stopped_at: datetime | None
    """The date of the first mail that a limit left unread."""


def count(tx: Tx, owner: str, narrowing: SearchFilter, zone: tzinfo) -> int:
    return tx.scalar(select(func.count()).select_from(messages).where(*_fitting(owner, narrowing, zone))) or 0


def newest(tx: Tx, owner: str, narrowing: SearchFilter, zone: tzinfo, limit: int) -> dict[str, datetime]:
    """Return the dates of the newest mails, by their ids."""
    query = select(messages.c.id, messages.c.date).where(*_fitting(owner, narrowing, zone))
    return {row.id: row.date for row in tx.execute(query.order_by(messages.c.date.desc()).limit(limit))}


def scan(tx: Tx, owner: str, narrowing: SearchFilter, zone: tzinfo, marks: Sequence[Collection[str]]) -> Scan:
    """Load the mail whose stored text, in lower case, holds a string of each collection in `marks`."""
    dates = newest(tx, owner, narrowing, zone, MAX_SCANNED + 1)
    found: list[str] = []
    for batch in in_batches(list(dates)[:MAX_SCANNED]):
        rows = tx.execute(select(messages.c.id, messages.c.mail).where(messages.c.id.in_(batch)))
        texts = {row.id: row.mail.lower() for row in rows}
        found += (one for one in batch if all(any(mark in texts.get(one, "") for mark in some) for some in marks))
        if len(found) > MAX_READ:
            break
    unread = [*found[MAX_READ:], *list(dates)[MAX_SCANNED:]]
    loaded = get_many(tx, owner, found[:MAX_READ])
    return Scan([loaded[one] for one in found if one in loaded], dates[unread[0]] if unread else None)


def _fitting(owner: str, narrowing: SearchFilter, zone: tzinfo) -> list[ColumnElement[bool]]:
    """Take the owner's own mail, or else only what others sent."""
    conditions = [messages.c.owner == owner]
    if narrowing.senders:
        # Written so that SQLite takes the index of senders, and not that of `own`.
        conditions += [messages.c.sender.in_(narrowing.senders), messages.c.own.is_not(True)]
    else:
        conditions.append(messages.c.own.is_(narrowing.own))
    if narrowing.addressees:
        to_them = (addressees.c.owner == owner) & addressees.c.address.in_(narrowing.addressees)
        conditions.append(messages.c.id.in_(select(addressees.c.message).where(to_them)))
    if narrowing.days:
        conditions.append(dated(narrowing.days, zone))
    return conditions
