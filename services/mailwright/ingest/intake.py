"""Stores mail once, however often and by whichever way it comes."""

from dataclasses import dataclass
from datetime import datetime

from mailwright_core import clock
from mailwright_core.bus import emit
from mailwright_core.contracts import MailReceived, MailUnreadable
from mailwright_core.conversation.envelope import is_address
from mailwright_core.mail.limits import TOO_LARGE
from mailwright_core.mail.message import Mail
from mailwright_core.mail.parse import Unreadable, parse
from mailwright_core.mailboxes.interface import Fetched
from mailwright_core.store import exclusions, holdings, locations, messages, owners, threads
from mailwright_core.store.accounts import Account
from mailwright_core.store.database import Tx
from mailwright_core.store.messages import Message, Standing
from mailwright_core.store.owners import Owner


@dataclass(frozen=True)
class Incoming:
    mail: Mail
    raw: bytes
    arrived: datetime
    in_sent: bool = False
    provider_thread: str | None = None

    @property
    def date(self) -> datetime:
        return self.mail.date or self.arrived

    def is_from(self, owner: Owner) -> bool:
        """Sent also holds mail from the owner's other addresses, and now and then one dragged there by mistake."""
        mail = self.mail
        received = mail.delivered_to or any(owner.owns(person.address) for person in (*mail.to, *mail.cc))
        return owner.owns(mail.sender.address) or (self.in_sent and not received)


def read(fetched: Fetched) -> Incoming | Unreadable:
    if fetched.raw is None:
        return Unreadable(fetched.failure or TOO_LARGE)
    try:
        return Incoming(parse(fetched.raw), fetched.raw, fetched.arrived, fetched.role == "sent", fetched.thread)
    except Unreadable as error:
        return error


def store_fetched(
    tx: Tx, account: Account, folder: str, fetched: Fetched, incoming: Incoming | Unreadable, *, live: bool
) -> None:
    """Only live mail is announced, and only the first time that it is seen."""
    place = (account, folder, fetched.key, fetched.arrived)
    if isinstance(incoming, Unreadable):
        location = locations.add(tx, *place, message=None, problem=str(incoming))
        if location and live and fetched.role in ("inbox", "chosen"):
            emit(tx, MailUnreadable(owner=account.owner, account=account.id, location=location))
        return

    owner = owners.get(tx, account.owner)
    if exclusions.of_owner(tx, owner.id).covers(incoming.mail, own=incoming.is_from(owner)):
        locations.add(tx, *place, message=None, problem=None)
        return
    if incoming.in_sent and incoming.is_from(owner) and is_address(incoming.mail.sender.address):
        claim_address(tx, owner.id, incoming.mail.sender.address)

    message = messages.with_content(tx, owner.id, incoming.mail) or add(tx, owner, incoming)
    locations.add(tx, *place, message=message.id, problem=None)
    holdings.add(tx, account, message.id, fetched.size, fetched.thread)
    # Gmail's archive also holds what is in the inbox, and may show it first.
    if message.standing == "elsewhere" and not (live and fetched.role == "archive"):
        standing: Standing = "live" if live and not messages.was_live(tx, owner.id, message.mail) else "history"
        messages.note_standing(tx, message, standing, fetched.arrived)
        if standing == "live":
            emit(tx, MailReceived(owner=owner.id, message=message.id))


def add(tx: Tx, owner: Owner, incoming: Incoming, *, imported: bool = False) -> Message:
    mail, own = incoming.mail, incoming.is_from(owner)
    thread = threads.join(tx, owner, mail, incoming.date, incoming.provider_thread)
    message = Message(
        clock.new_id(), owner.id, thread, mail, incoming.date, incoming.arrived, own, "elsewhere", imported
    )
    messages.add(tx, message, incoming.raw)
    # Anyone can put the owner's address in From, so their name is taken only from mail that they have sent.
    if own and (incoming.in_sent or imported) and not owner.full_name and "@" not in mail.sender.name:
        owners.suggest_name(tx, owner.id, mail.sender.name)
    return message


def as_if_stored(tx: Tx, owner: Owner, incoming: Incoming) -> Message:
    """The stored message with this content, or else what storing it would give."""
    if stored := messages.with_content(tx, owner.id, incoming.mail):
        return stored
    thread = min(threads.find(tx, owner, incoming.mail, incoming.date), default="")
    own = incoming.is_from(owner)
    return Message(clock.new_id(), owner.id, thread, incoming.mail, incoming.date, incoming.arrived, own, "elsewhere")


def claim_address(tx: Tx, owner: str, address: str) -> None:
    """Remember an address as the owner's, also for the mail that is already stored."""
    if owners.add_address(tx, owner, address):
        for message in messages.sent_by(tx, owner, address):
            messages.note_own(tx, message)
