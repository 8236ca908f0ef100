"""Which conversation a mail belongs to, whatever order its messages arrive in."""

from datetime import datetime, timedelta

from sqlalchemy import select, update

from mailwright_core import clock
from mailwright_core.mail.message import Mail
from mailwright_core.mail.subjects import is_forward, is_reply
from mailwright_core.store import messages
from mailwright_core.store.database import Tx, insert_new
from mailwright_core.store.owners import Owner
from mailwright_core.store.tables import messages as stored
from mailwright_core.store.tables import thread_keys

WINDOW = timedelta(days=30)
"""How far apart two messages may be that only their subject and their people tie together."""

_NEAREST_ANCESTORS = 50


def find(tx: Tx, owner: Owner, mail: Mail, date: datetime, provider_thread: str | None = None) -> set[str]:
    """The stored threads that this mail ties together."""
    keys = _keys(tx, owner, mail, provider_thread)
    by_id = select(thread_keys.c.thread).where(thread_keys.c.owner == owner.id, thread_keys.c.key.in_(keys))
    found = set(tx.scalars(by_id))
    return found if provider_thread else found | _by_subject(tx, owner, mail, date)


def join(tx: Tx, owner: Owner, mail: Mail, date: datetime, provider_thread: str | None = None) -> str:
    """The thread for a mail about to be stored. Threads that it ties together become one."""
    thread, *others = sorted(find(tx, owner, mail, date, provider_thread)) or [clock.new_id()]
    if others:
        for table in (stored, thread_keys):
            tx.execute(update(table).where(table.c.thread.in_(others)).values(thread=thread))
    for key in _keys(tx, owner, mail, provider_thread):
        insert_new(tx, thread_keys, owner=owner.id, key=key, thread=thread)
    return thread


def _keys(tx: Tx, owner: Owner, mail: Mail, provider_thread: str | None) -> set[str]:
    names = {*mail.references[:1], *mail.references[-_NEAREST_ANCESTORS:]}
    if mail.message_id and not _id_is_anothers(tx, owner, mail.message_id, mail):
        names.add(mail.message_id)
    if provider_thread:
        names.add(f"provider {provider_thread}")
    return {messages.key(name) for name in names}


def _id_is_anothers(tx: Tx, owner: Owner, message_id: str, mail: Mail) -> bool:
    """Some programs give every mail the same id. Sharing one does not make a conversation."""
    same_id = messages.where(tx, owner.id, stored.c.id_key == messages.key(message_id), limit=10)
    return any((other.mail.sender.address, other.mail.date) != (mail.sender.address, mail.date) for other in same_id)


def _by_subject(tx: Tx, owner: Owner, mail: Mail, date: datetime) -> set[str]:
    if (subject := messages.subject_key(mail)) is None:
        return set()
    near = (stored.c.subject_key == subject) & stored.c.date.between(date - WINDOW, date + WINDOW)
    others = [
        other for other in messages.where(tx, owner.id, near, limit=100) if _share_people(owner, mail, other.mail)
    ]
    earlier = [other for other in others if other.date <= date]
    later = [other for other in others if other.date > date]
    # Each reply without headers follows the nearest mail before it. This one may be that reply, or that mail.
    found = {earlier[0].thread} if earlier and _lacks_its_parent(mail) else set()
    return found | ({later[-1].thread} if later and _lacks_its_parent(later[-1].mail) else set())


def _lacks_its_parent(mail: Mail) -> bool:
    return not mail.references and (is_reply(mail.subject) or is_forward(mail.subject))


def _share_people(owner: Owner, one: Mail, other: Mail) -> bool:
    """The owner takes part in all their mail, so it needs someone else: one who wrote, or whom the owner wrote to."""

    def people(mail: Mail) -> set[str]:
        everyone = (mail.sender, *mail.reply_to, *mail.to, *mail.cc)
        return {person.address for person in everyone if person.address and not owner.owns(person.address)}

    def correspondents(mail: Mail) -> set[str]:
        return people(mail) if owner.owns(mail.correspondent) else {mail.correspondent}

    return bool(correspondents(one) & people(other) or correspondents(other) & people(one))
