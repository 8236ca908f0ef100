"""The mail that a question's sender and time leave to be searched, and what in it followed a message."""

from datetime import datetime, time, timedelta

from sqlalchemy import JSON, Select, cast, func, select, type_coerce

from mailwright_core.answer import Narrowing
from mailwright_core.mail.message import Address
from mailwright_core.store.database import Tx
from mailwright_core.store.indexing import Level
from mailwright_core.store.messages import Message
from mailwright_core.store.tables import addressees, messages


def correspondents(tx: Tx, owner: str) -> list[Address]:
    """Each sender under the name on their last stored mail, and without one, those who were only written to."""
    theirs = (messages.c.owner == owner) & messages.c.own.is_(False)
    last = select(func.max(messages.c.id)).where(theirs).group_by(messages.c.sender)
    # SQLite's JSON functions take text, and its CAST would make a number of that.
    mail = type_coerce(messages.c.mail, JSON) if tx.dialect.name == "sqlite" else cast(messages.c.mail, JSON)
    senders = select(messages.c.sender, mail[("sender", "name")].as_string()).where(messages.c.id.in_(last))
    names = dict.fromkeys(tx.scalars(select(addressees.c.address).where(addressees.c.owner == owner).distinct()), "")
    names |= {row[0]: row[1] for row in tx.execute(senders)}
    return [Address(name=name, address=address) for address, name in names.items() if address]


def within(tx: Tx, owner: str, narrowing: Narrowing, limit: int | None = None) -> list[str]:
    """Newest first, as are the lists below."""
    return list(tx.scalars(_narrowed(owner, narrowing).limit(limit)))


def later_in_thread(tx: Tx, message: Message, narrowing: Narrowing) -> list[str]:
    return list(tx.scalars(_after(message, narrowing).where(messages.c.thread == message.thread)))


def later_from_sender(tx: Tx, message: Message, narrowing: Narrowing) -> list[str]:
    """In other threads."""
    theirs = messages.c.sender == message.mail.sender.address
    return list(tx.scalars(_after(message, narrowing).where(theirs, messages.c.thread != message.thread)))


def recent_threads(tx: Tx, owner: str, sender: str, span: timedelta) -> int:
    """How many a sender wrote in, counted back from their last mail, so that time alone changes nothing."""
    theirs = _narrowed(owner, Narrowing(senders=(sender,)))
    if not (last := tx.scalar(theirs.with_only_columns(messages.c.date).limit(1))):
        return 0
    count = theirs.with_only_columns(func.count(messages.c.thread.distinct())).order_by(None)
    return tx.scalar(count.where(messages.c.date >= last - span)) or 0


def _after(message: Message, narrowing: Narrowing) -> Select[tuple[str]]:
    same_second = (messages.c.date == message.date) & (messages.c.id > message.id)
    return _narrowed(message.owner, narrowing).where((messages.c.date > message.date) | same_second)


def _narrowed(owner: str, narrowing: Narrowing) -> Select[tuple[str]]:
    """Only indexed mail, so that the index's version covers this too."""
    query = select(messages.c.id).where(messages.c.owner == owner, messages.c.indexed > Level.NONE)
    if narrowing.senders:
        query = query.where(messages.c.sender.in_(narrowing.senders))
    if narrowing.own:
        query = query.where(messages.c.own.is_(True))
    if narrowing.addressees:
        to_them = (addressees.c.owner == owner) & addressees.c.address.in_(narrowing.addressees)
        query = query.where(messages.c.id.in_(select(addressees.c.message).where(to_them)))
    if narrowing.days:
        first, last = map(datetime.combine, narrowing.days, (time.min, time.max))
        query = query.where(messages.c.date.between(first.astimezone(), last.astimezone()))
    return query.order_by(messages.c.date.desc(), messages.c.id.desc())
