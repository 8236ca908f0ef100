"""Lists the mail that lies in the owner's mailboxes, history too, as of the last scan. No text of a mail is loaded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import JSON, ColumnElement, cast, exists, select, type_coerce

from mailwright_core import clock
from mailwright_core.db.database import Tx
from mailwright_core.db.schema import locations, messages
from mailwright_core.inbox import items, verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail.message import Address, Automated
from mailwright_core.messages import mailbox_chores

UNREAD_DAYS = 90
_FEWEST_UNREAD, _MOSTLY = 3, 0.8


@dataclass(frozen=True)
class MailOutline:
    message: str
    sender: Address
    subject: str
    """For matching only. To show it, load the message."""
    automated: Automated | None
    list_id: str | None
    unread: bool
    verdict: Verdict | None
    """History has none."""
    needs_owner: bool
    """Whether it is open and matters, or is yet to be judged."""

    @property
    def is_from_a_person(self) -> bool:
        return not (self.automated or (self.verdict and self.verdict.reason == "newsletter"))


@dataclass(frozen=True)
class UnreadSender:
    latest: str
    """Their newest message."""
    unread: int
    total: int


def in_inbox(
    tx: Tx,
    owner: str,
    since: datetime | None = None,
    before: datetime | None = None,
    among: Sequence[str] | None = None,
) -> list[MailOutline]:
    """Return the mail of others that is in an inbox and is not about to leave it, newest first."""
    wanted = [*([messages.c.date >= since] if since else []), *([messages.c.date < before] if before else [])]
    wanted += [] if among is None else [messages.c.id.in_(among)]
    leaving = mailbox_chores.leaving(tx, owner)
    return [one for one in _where(tx, owner, _located(locations.c.in_inbox), *wanted) if one.message not in leaving]


def unread_senders(tx: Tx, owner: str) -> list[UnreadSender]:
    """Return the senders of bulk mail that mostly stays unread, those with the most of it first.

    Left out are those whose mail needs the owner or looks like fraud, and those who have been unsubscribed from.
    """
    recent = messages.c.date >= clock.now() - timedelta(days=UNREAD_DAYS)
    by_sender: dict[str, list[MailOutline]] = defaultdict(list)
    for one in _where(tx, owner, _located(locations.c.unread.is_not(None)), recent):
        by_sender[one.sender.address].append(one)
    found, left = [], mailbox_chores.unsubscribed(tx, owner)
    for address, theirs in by_sender.items():
        if not address or address in left or any(one.needs_owner or _is_suspicious(one) for one in theirs):
            continue
        bulk = [one for one in theirs if "newsletter" in (one.automated, one.verdict and one.verdict.reason)]
        if (unread := sum(one.unread for one in bulk)) >= max(_FEWEST_UNREAD, _MOSTLY * len(bulk)):
            found.append(UnreadSender(bulk[0].message, unread, len(bulk)))
    return sorted(found, key=lambda sender: -sender.unread)


def _is_suspicious(mail: MailOutline) -> bool:
    return bool(mail.verdict and mail.verdict.suspicious)


def _located(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(locations.c.message == messages.c.id, condition)


def _where(tx: Tx, owner: str, *conditions: ColumnElement[bool]) -> list[MailOutline]:
    # SQLite's JSON functions take text, and its CAST would make a number of that.
    mail = type_coerce(messages.c.mail, JSON) if tx.dialect.name == "sqlite" else cast(messages.c.mail, JSON)
    query = select(
        *(messages.c.id, messages.c.sender, messages.c.standing),
        mail[("sender", "name")].as_string().label("name"),
        *(mail[field].as_string().label(field) for field in ("subject", "automated", "list_id")),
        _located(locations.c.unread.is_(False)).label("is_read"),
    ).where(messages.c.owner == owner, messages.c.own.is_(False), *conditions)
    rows = tx.execute(query.order_by(messages.c.date.desc(), messages.c.id.desc())).all()
    judged = verdicts.of_many(tx, [row.id for row in rows])
    needed = {item.message for item in items.in_states(tx, owner, items.OPEN) if item.matters}
    return [
        MailOutline(
            row.id,
            Address(name=row.name, address=row.sender),
            row.subject,
            row.automated,
            row.list_id,
            unread=not row.is_read,
            verdict=judged.get(row.id),
            needs_owner=row.id in needed or (row.standing == "live" and row.id not in judged),
        )
        for row in rows
    ]
