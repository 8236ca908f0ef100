"""Looks for signs of fraud in a mail's sender, links and bank details. It needs no network."""

from collections.abc import Iterator

from mailwright.triage.relation import SenderRelation
from mailwright_core.db.database import Tx
from mailwright_core.db.vault import Vault
from mailwright_core.errors import SubjectNotFound
from mailwright_core.inbox import verdicts
from mailwright_core.inbox.judgement import FraudSign
from mailwright_core.mail.authentication import organisation_behind
from mailwright_core.mail.links import links
from mailwright_core.mail.message import Mail
from mailwright_core.messages import contacts, documents, messages
from mailwright_core.messages.messages import Message
from mailwright_core.privacy import numbers
from mailwright_core.research import research
from mailwright_core.web.urls import ascii_host

_MAX_LINKS = 40
_EARLIER_MAILS = 30
_MAX_TEXT = 20_000
# A sender who has named more accounts than this, as a bank or an accountant does, has no account of their own.
_MAX_USUAL_ACCOUNTS = 2


def find(tx: Tx, vault: Vault, message: Message, relation: SenderRelation) -> tuple[FraudSign, ...]:
    mail = message.mail
    found = [*_in_domains(tx, message), *_changed_account(tx, vault, message, relation)]
    # A list rewrites what it passes on, which breaks the signature, and has replies go to itself.
    if relation.forged and not mail.list_id:
        found.append(FraudSign(kind="forged", what=mail.sender.address))
    if not (relation.known_sender or mail.list_id or mail.automated):
        found += _borrowed_name(tx, message)
    if relation.replies_to_stranger and not (relation.authenticated or mail.list_id or mail.visitor):
        found.append(FraudSign(kind="reply_to", what=relation.replies_to_stranger))
    return tuple({sign.kind: sign for sign in reversed(found)}.values())


def _in_domains(tx: Tx, message: Message) -> Iterator[FraudSign]:
    mail = message.mail
    senders = (ascii_host(one.address.rpartition("@")[2]) for one in (mail.sender, *mail.reply_to[:1]))
    try:
        its_links = links(messages.original(tx, message))[:_MAX_LINKS]
    except SubjectNotFound:
        its_links = []
    for one in research.lookalikes_for(tx, message.owner).in_mail(filter(None, senders), its_links):
        yield FraudSign(kind=one.kind, what=one.host, other=one.other)


def _borrowed_name(tx: Tx, message: Message) -> Iterator[FraudSign]:
    """Find the full name of someone whom the owner writes to, on another address."""
    sender = message.mail.sender
    for contact in contacts.named(tx, message.owner, sender.name):
        if organisation_behind(contact.address) != organisation_behind(sender.address):
            yield FraudSign(kind="borrowed_name", what=sender.address, other=contact.address)


def _changed_account(tx: Tx, vault: Vault, message: Message, relation: SenderRelation) -> Iterator[FraudSign]:
    """Find an IBAN in the place of the one that the sender, or the contact with their name, has always given."""
    if not (named := _accounts(tx, vault, message)):
        return
    sender = message.mail.sender
    namesakes = [] if relation.known_sender else contacts.named(tx, message.owner, sender.name)
    earlier = (one for person in (sender, *namesakes) for one in _trusted_from(tx, message, person.address))
    usual = {account for one in earlier for account in _accounts(tx, vault, one)}
    if 0 < len(usual) <= _MAX_USUAL_ACCOUNTS and (new := named - usual):
        # The owner's own account, named for a refund or a direct debit, is not the sender's.
        own = (one.mail for one in messages.written_by_owner(tx, message.owner, _EARLIER_MAILS, sender.address))
        if new - {account for mail in own for account in _written_accounts(mail)}:
            yield FraudSign(kind="new_account", what=f"…{min(new)[-4:]}", other=f"…{min(usual)[-4:]}")


def _trusted_from(tx: Tx, message: Message, address: str) -> list[Message]:
    """Return the earlier mail from an address, less what was taken for a fraud: repeating a lie does not clear it."""
    sent = messages.sent_by(tx, message.owner, address, _EARLIER_MAILS) if address else []
    earlier = (one for one in sent if one.id != message.id and one.date <= message.date)
    return [one for one in earlier if not verdicts.is_suspicious(tx, one)]


def _accounts(tx: Tx, vault: Vault, message: Message) -> set[str]:
    attached = documents.fields_of_message(tx, vault, message).get("iban") if message.mail.documents else None
    return _written_accounts(message.mail) | ({numbers.compact(attached)} if attached else set())


def _written_accounts(mail: Mail) -> set[str]:
    return {one.value for one in numbers.ibans(mail.new_text[:_MAX_TEXT])}
