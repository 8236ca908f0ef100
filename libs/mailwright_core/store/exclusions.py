"""Senders whose mail is never stored, and so reaches no index, model or chat."""

import re
from dataclasses import dataclass

from sqlalchemy import delete, select

from mailwright_core.mail.message import Mail
from mailwright_core.store.database import Tx, insert_new
from mailwright_core.store.tables import exclusions
from mailwright_core.web.domains import enclosing

_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++")


@dataclass(frozen=True)
class Excluded:
    senders: frozenset[str]
    """Addresses, and domains with all their subdomains."""

    def covers(self, mail: Mail, *, own: bool) -> bool:
        """The owner's mail to such a sender is covered too, since it quotes and answers them."""
        people = (*mail.to, *mail.cc) if own else (mail.sender, *(() if mail.list_id else mail.reply_to))
        return bool(self.senders) and any(self.names(person.address) for person in people)

    def without_words(self, mail: Mail) -> Mail | None:
        """Only what places it in its thread; None if it went to nobody else."""
        to, cc = (tuple(one for one in people if not self.names(one.address)) for people in (mail.to, mail.cc))
        kept = mail.model_dump(include={"fingerprint", "message_id", "references", "sender", "subject", "date"})
        return Mail(**kept, to=to, cc=cc) if to or cc else None

    def without_quotes(self, mail: Mail) -> Mail:
        """Only the sender's own words, if what they quote or forward may be an excluded sender's."""
        if not self.senders:
            return mail
        quoted = f"{mail.text.replace(mail.new_text, '', 1)}\n{mail.forwarded}".lower()
        named = {*(person.address for person in (*mail.to, *mail.cc)), *_ADDRESS.findall(quoted)}
        own_words = {"text": mail.new_text, "forwarded": "", "documents": ()}
        return mail.model_copy(update=own_words) if any(map(self.names, named)) else mail

    def names(self, address: str) -> bool:
        local, _, domain = address.rpartition("@")
        return not self.senders.isdisjoint((address, f"{local.partition('+')[0]}@{domain}", *enclosing(domain)))


def of_owner(tx: Tx, owner: str) -> Excluded:
    return Excluded(frozenset(tx.scalars(select(exclusions.c.sender).where(exclusions.c.owner == owner))))


def add(tx: Tx, owner: str, sender: str) -> None:
    insert_new(tx, exclusions, owner=owner, sender=sender)


def remove(tx: Tx, owner: str, sender: str) -> bool:
    return bool(
        tx.execute(delete(exclusions).where(exclusions.c.owner == owner, exclusions.c.sender == sender)).rowcount
    )
