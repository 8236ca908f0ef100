"""Stores what was read from attachments: with the mail, except for personal fields, which are encrypted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, insert, select

from mailwright_core import clock
from mailwright_core.bus import emit
from mailwright_core.cache import stored_entries
from mailwright_core.contracts import CardOutdated, DocumentsChanged
from mailwright_core.db.database import Tx, fields
from mailwright_core.db.schema import messages as stored
from mailwright_core.db.schema import personal_fields
from mailwright_core.db.vault import Vault
from mailwright_core.mail.document import Document, is_personal
from mailwright_core.messages import messages, paper_letters
from mailwright_core.messages.messages import Message
from mailwright_core.owners import audit, owners
from mailwright_core.owners.audit import Actor

LIFETIME = timedelta(days=30)


@dataclass(frozen=True)
class PersonalField:
    place: int
    """The place of its document among the mail's."""
    name: str
    sealed: str
    sure: bool
    expires_at: datetime


def of_message(message: Message) -> list[Document]:
    """Return the documents of which something was read. An identity document or a payslip has no text."""
    return [one for one in message.mail.documents if one.was_read]


def put(tx: Tx, message: Message, public: Sequence[Document]) -> None:
    store(tx, message, public)
    _announce(tx, message.owner, message.id)


def store(tx: Tx, message: Message, public: Sequence[Document]) -> None:
    """Like `put`, but only search learns of it: the mail is not judged again, nor its card redrawn."""
    messages.replace_documents(tx, message, public)
    if any(one.text for one in public):
        stored_entries.forget_message(tx, message.owner, message.id)


def unread_after(tx: Tx, owner: str, after: str, limit: int) -> tuple[list[str], str]:
    """Look through the next messages by id. Returns those with files of which none was read, and the last of all."""
    query = select(stored.c.id, messages.HAS_FILES & ~messages.HAS_DOCUMENTS & ~stored.c.own)
    rows = tx.execute(
        query.where(stored.c.owner == owner, stored.c.id > after).order_by(stored.c.id).limit(limit)
    ).all()
    return [message for message, is_unread in rows if is_unread], rows[-1][0] if rows else after


def keep_personal(tx: Tx, vault: Vault, message: Message, whole: Sequence[Document]) -> None:
    name = owners.get(tx, message.owner).full_name
    rows = [
        {
            "place": place,
            "name": field,
            "sealed": vault.seal(value),
            "sure": field in document.fields,
            "owners_own": document.is_private and (paper_letters.is_paper(message) or _names(document, name)),
        }
        for place, document in enumerate(whole)
        for field, value in (document.fields | document.doubtful).items()
        if is_personal(field, document)
    ]
    erase_personal(tx, message.id)
    if rows:
        common = {"message": message.id, "owner": message.owner, "expires_at": clock.now() + LIFETIME}
        tx.execute(insert(personal_fields), [row | common for row in rows])
        audit.note(tx, message.owner, "mailwright", "fields.extracted", message.id, [str(row["name"]) for row in rows])


def personal_of(tx: Tx, message: Message) -> list[PersonalField]:
    return _unexpired(tx, message.owner, personal_fields.c.message == message.id)


def fields_of(tx: Tx, vault: Vault, owner: str) -> dict[str, str]:
    """Return the newest sure value of each field in the owner's own identity documents and payslips."""
    found = _unexpired(tx, owner, personal_fields.c.owners_own, personal_fields.c.sure)
    return {one.name: vault.unseal(one.sealed) for one in found}


def fields_of_message(tx: Tx, vault: Vault, message: Message) -> dict[str, str]:
    """Return the sure fields of a message's attachments. An `iban` here may well be the issuer's."""
    public = {name: value for one in message.mail.documents for name, value in one.fields.items()}
    return public | {one.name: vault.unseal(one.sealed) for one in personal_of(tx, message) if one.sure}


def forget(tx: Tx, message: Message) -> None:
    _drop(tx, message.owner, message.id, "owner", "fields.deleted")


def erase_personal(tx: Tx, message: str) -> None:
    """Delete a message's personal fields with no audit entry, as when a restore repeats a deletion."""
    tx.execute(delete(personal_fields).where(personal_fields.c.message == message))


def expire(tx: Tx) -> None:
    due = select(personal_fields.c.owner, personal_fields.c.message).where(personal_fields.c.expires_at <= clock.now())
    for owner, message in tx.execute(due.distinct().order_by("owner")).all():
        owners.lock(tx, owner)
        _drop(tx, owner, message, "mailwright", "fields.expired")


def _drop(tx: Tx, owner: str, message: str, actor: Actor, action: str) -> None:
    these = delete(personal_fields).where(personal_fields.c.owner == owner, personal_fields.c.message == message)
    if names := tx.scalars(these.returning(personal_fields.c.name)).all():
        audit.note(tx, owner, actor, action, message, names)
        _announce(tx, owner, message)


def _unexpired(tx: Tx, owner: str, *conditions: ColumnElement[bool]) -> list[PersonalField]:
    """Return the matching fields that have not expired, oldest first."""
    columns = personal_fields.c
    query = select(*(columns[name] for name in PersonalField.__dataclass_fields__))
    query = query.where(columns.owner == owner, columns.expires_at > clock.now(), *conditions)
    return [PersonalField(**fields(row)) for row in tx.execute(query.order_by(columns.message, columns.place))]


def _names(document: Document, name: str) -> bool:
    wanted, written = (set(re.findall(r"\w{2,}", text.casefold())) for text in (name, document.text))
    return len(wanted) > 1 and wanted <= written


def _announce(tx: Tx, owner: str, message: str) -> None:
    emit(tx, DocumentsChanged(owner=owner, message=message))
    emit(tx, CardOutdated(owner=owner, message=message))
