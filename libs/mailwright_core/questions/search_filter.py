"""Finds the mail that fits a question's sender and time, and the mail that followed a message."""

from datetime import date, datetime, time, timedelta, tzinfo

from sqlalchemy import JSON, ColumnElement, Select, cast, exists, func, select, true, type_coerce

from mailwright_core.db.database import Tx
from mailwright_core.db.schema import addressees, messages
from mailwright_core.mail.message import Address
from mailwright_core.messages.messages import IndexLevel, Message
from mailwright_core.questions.answer import SearchFilter

_MAX_LATER = 500


def correspondents(tx: Tx, owner: str) -> list[Address]:
    """Return each sender under the name on their last mail, and without a name those who were only written to."""
    theirs = (messages.c.owner == owner) & messages.c.own.is_(False)
    last = select(func.max(messages.c.id)).where(theirs).group_by(messages.c.sender)
    # SQLite's JSON functions take text, and its CAST would make a number of that.
    mail = type_coerce(messages.c.mail, JSON) if tx.dialect.name == "sqlite" else cast(messages.c.mail, JSON)
    senders = select(messages.c.sender, mail[("sender", "name")].as_string()).where(messages.c.id.in_(last))
    names = dict.fromkeys(tx.scalars(select(addressees.c.address).where(addressees.c.owner == owner).distinct()), "")
    names |= {row[0]: row[1] for row in tx.execute(senders)}
    return [Address(name=name, address=address) for address, name in names.items() if address]


def within(tx: Tx, owner: str, narrowing: SearchFilter, zone: tzinfo, limit: int | None = None) -> list[str]:
    """Return the ids of the mail that fits a filter, newest first. The days are those of `zone`."""
    query = _narrowed(owner, narrowing)
    if narrowing.days:
        query = query.where(dated(narrowing.days, zone))
    return list(tx.scalars(query.order_by(messages.c.date.desc(), messages.c.id.desc()).limit(limit)))


def dated(days: tuple[date, date], zone: tzinfo) -> ColumnElement[bool]:
    """Build the condition for mail of these days. A period that is open to the past begins at `date.min`."""
    first, last = map(datetime.combine, days, (time.min, time.max), (zone, zone))
    return messages.c.date <= last if days[0] == date.min else messages.c.date.between(first, last)


def later_than(tx: Tx, message: Message, span: timedelta) -> list[str]:
    """Return what followed in its thread, from its sender, and from anyone within `span`; oldest first."""
    same_second = (messages.c.date == message.date) & (messages.c.id > message.id)
    later = _narrowed(message.owner, SearchFilter()).where(messages.c.date >= message.date)
    later = later.where((messages.c.date > message.date) | same_second).add_columns(messages.c.date)
    soon = messages.c.date <= message.date + span
    groups = (
        later.where(messages.c.thread == message.thread).order_by(messages.c.date.desc()),
        later.where(messages.c.sender == message.mail.sender.address).order_by(messages.c.date),
        later.where(soon, messages.c.own.is_(False)).order_by(messages.c.date),
    )
    found = {(row.date, row.id) for group in groups for row in tx.execute(group.limit(_MAX_LATER))}
    return [one for _, one in sorted(found)]


def has_earlier_in_thread(tx: Tx, message: Message) -> bool:
    return bool(tx.scalar(select(exists().where(messages.c.thread == message.thread, messages.c.date < message.date))))


def oldest(tx: Tx, owner: str, *, imported: bool) -> datetime | None:
    """Return the date of the first stored mail, or of the first that came from a file."""
    # One look-up for each value of `own`, which the index has before the date.
    dates = select(messages.c.date).where(messages.c.owner == owner, messages.c.imported if imported else true())
    firsts = (dates.where(messages.c.own.is_(own)).order_by(messages.c.date).limit(1) for own in (True, False))
    return min(filter(None, map(tx.scalar, firsts)), default=None)


def _narrowed(owner: str, narrowing: SearchFilter) -> Select[tuple[str]]:
    """Build the query for a filter. It takes only indexed mail, so that the index's version covers it too."""
    query = select(messages.c.id).where(messages.c.owner == owner, messages.c.indexed > IndexLevel.NONE)
    if narrowing.senders:
        query = query.where(messages.c.sender.in_(narrowing.senders))
    if narrowing.own:
        query = query.where(messages.c.own.is_(True))
    if narrowing.addressees:
        to_them = (addressees.c.owner == owner) & addressees.c.address.in_(narrowing.addressees)
        query = query.where(messages.c.id.in_(select(addressees.c.message).where(to_them)))
    return query
