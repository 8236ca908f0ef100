"""Stores where in a mailbox each message lies. A location with no message is of unreadable or excluded mail."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import delete, exists, select, update

from mailwright_core import clock
from mailwright_core.db.database import Tx, in_batches, insert_new
from mailwright_core.db.schema import accounts, locations, messages
from mailwright_core.messages.accounts import Account


@dataclass(frozen=True)
class UnreadableLocation:
    id: str
    address: str
    folder: str
    key: str
    arrived: datetime
    problem: str


def add(
    tx: Tx, account: Account, folder: str, key: str, arrived: datetime, *, message: str | None, problem: str | None
) -> str | None:
    """Record a location, and return its id if it is new."""
    location = clock.new_id()
    place = {"owner": account.owner, "account": account.id, "folder": folder, "key": key}
    new = insert_new(tx, locations, id=location, arrived=arrived, message=message, problem=problem, **place)
    return location if new else None


def keys(tx: Tx, account: Account, folder: str) -> set[str]:
    return set(
        tx.scalars(select(locations.c.key).where(locations.c.account == account.id, locations.c.folder == folder))
    )


def of_message(tx: Tx, account: str, message: str) -> dict[str, list[str]]:
    """Return a message's keys in each folder."""
    found: dict[str, list[str]] = {}
    for row in tx.execute(select(locations).where(locations.c.account == account, locations.c.message == message)):
        found.setdefault(row.folder, []).append(row.key)
    return found


def unknown(tx: Tx, account: Account, folder: str, wanted: Sequence[str]) -> list[str]:
    here = select(locations.c.key).where(locations.c.account == account.id, locations.c.folder == folder)
    known = {key for batch in in_batches(wanted) for key in tx.scalars(here.where(locations.c.key.in_(batch)))}
    return [key for key in wanted if key not in known]


def note_all(tx: Tx, account: Account, folder: str, mark: Literal["in_inbox", "unread"], keys: Collection[str]) -> None:
    """Note which of a folder's mail has a mark. The rest has not."""
    here = (locations.c.account == account.id) & (locations.c.folder == folder)
    stored = tx.execute(select(locations.c.key, locations.c[mark]).where(here)).all()
    for value in (True, False):
        for batch in in_batches([key for key, was in stored if (key in keys) == value and was != value]):
            tx.execute(update(locations).where(here, locations.c.key.in_(batch)).values({mark: value}))


def note_in_inbox(tx: Tx, account: Account, folder: str, keys: Sequence[str]) -> None:
    here = (locations.c.account == account.id) & (locations.c.folder == folder)
    tx.execute(update(locations).where(here, locations.c.key.in_(keys)).values(in_inbox=True))


def note_moved(tx: Tx, message: str, *, in_inbox: bool) -> None:
    """Note a move of our own, which the next scan would find."""
    tx.execute(update(locations).where(locations.c.message == message).values(in_inbox=in_inbox))


def is_in_inbox(tx: Tx, message: str) -> bool:
    return bool(tx.scalar(select(exists().where(locations.c.message == message, locations.c.in_inbox))))


def drop(tx: Tx, account: Account, folder: str, gone: Sequence[str]) -> None:
    here = delete(locations).where(locations.c.account == account.id, locations.c.folder == folder)
    for batch in in_batches(gone):
        tx.execute(here.where(locations.c.key.in_(batch)))


def drop_folder(tx: Tx, account: Account, folder: str) -> None:
    tx.execute(delete(locations).where(locations.c.account == account.id, locations.c.folder == folder))


def keep_folders(tx: Tx, account: Account, folders: Collection[str]) -> None:
    tx.execute(delete(locations).where(locations.c.account == account.id, locations.c.folder.not_in(folders)))


def drop_unstored(tx: Tx, account: Account) -> None:
    """Forget what was unreadable or excluded, so that it is looked at again."""
    tx.execute(delete(locations).where(locations.c.account == account.id, locations.c.message.is_(None)))


def own_in(tx: Tx, account: Account, folder: str, unless_in: Sequence[str]) -> dict[str, str]:
    """Return the owner's own messages in a folder, by key, except those that are in one of the others too."""
    at, other = locations.c, locations.alias().c
    elsewhere = exists().where(other.message == at.message, other.account == account.id, other.folder.in_(unless_in))
    query = select(at.key, at.message).join(messages).where(at.account == account.id, at.folder == folder)
    return {row.key: row.message for row in tx.execute(query.where(messages.c.own, ~elsewhere))}


def unreadable(tx: Tx, owner: str) -> list[UnreadableLocation]:
    at = locations.c
    query = select(at.id, accounts.c.address, at.folder, at.key, at.arrived, at.problem).join(accounts)
    theirs = query.where(at.owner == owner, at.message.is_(None), at.problem.is_not(None)).order_by(at.id)
    return [UnreadableLocation(*row) for row in tx.execute(theirs)]
