"""Works out how a mail stands to its owner: who sent it, whom it is meant for, and how they were answered before."""

from dataclasses import dataclass, field
from datetime import datetime

from mailwright.triage import reply_habits
from mailwright.triage.audience import Audience, audience
from mailwright.triage.reply_habits import ReplyHabit
from mailwright_core.db.database import Tx
from mailwright_core.drafts import envelope
from mailwright_core.learning import rules
from mailwright_core.mail import authorities
from mailwright_core.mail.authentication import organisation_behind
from mailwright_core.mail.message import Address, Mail
from mailwright_core.messages import messages, provenance
from mailwright_core.messages.messages import Message
from mailwright_core.owners import owners, preferences
from mailwright_core.owners.owners import Owner


@dataclass(frozen=True)
class SenderRelation:
    date: datetime
    """The mail's, in the owner's time zone. Deadlines count from it."""
    addresses: frozenset[str] = frozenset()
    """The owner's."""
    owner_name: str = ""
    own: bool = False
    known_sender: bool = False
    """The owner has written to the sender."""
    in_conversation: bool = False
    """The owner has written in this thread."""
    habit: ReplyHabit = field(default_factory=ReplyHabit)
    forged: bool = False
    authenticated: bool = False
    """The owner's provider confirms the domain in From."""
    replies_to_stranger: str = ""
    """The address in Reply-To, if it is outside the sender's organisation and the owner has never written to it."""
    can_unsubscribe: bool = False

    @property
    def doubtful(self) -> bool:
        """Whether From may be borrowed, and so earns no trust. Whoever borrows it needs the answers elsewhere."""
        return self.forged or (bool(self.replies_to_stranger) and not self.authenticated)

    @property
    def familiar(self) -> bool:
        return (self.known_sender or self.in_conversation) and not self.doubtful

    def audience(self, mail: Mail) -> Audience:
        return audience(
            mail, self.addresses, self.owner_name, familiar=self.familiar, in_conversation=self.in_conversation
        )

    def is_authority(self, mail: Mail) -> bool:
        return not self.doubtful and authorities.is_authority(mail.sender)

    def is_official(self, mail: Mail) -> bool:
        return not self.doubtful and authorities.has_official_domain(mail.sender)


def of(tx: Tx, message: Message) -> SenderRelation:
    owner, mail, origin = owners.get(tx, message.owner), message.mail, provenance.of(tx, message)
    forged = origin.authentication == "fail"
    tagged = {person.address for person in (*mail.to, *mail.cc) if owner.owns(person.address)}
    # Anyone can name the owner, or a friend of theirs, in Reply-To.
    others = [one for one in {mail.sender.address, mail.correspondent} if not owner.owns(one)]
    strangers = (one.address for one in mail.reply_to if _is_stranger(tx, owner, one.address, mail.sender))
    return SenderRelation(
        date=message.date.astimezone(preferences.of_owner(tx, owner.id).zone),
        addresses=owner.addresses | tagged | {envelope.for_reply(tx, owner, message)[0].sender.address},
        owner_name=owner.full_name,
        own=message.own or not (others or forged),
        known_sender=all(messages.owner_wrote_to(tx, owner.id, one) for one in others),
        in_conversation=any(one.id != message.id for one in messages.own_in_thread(tx, message.owner, message.thread)),
        habit=ReplyHabit() if rules.forbid_learning(tx, owner.id, mail) else reply_habits.before(tx, message),
        forged=forged,
        authenticated=origin.authentication == "pass",
        replies_to_stranger=next(strangers, ""),
        can_unsubscribe=origin.unsubscribe is not None,
    )


def _is_stranger(tx: Tx, owner: Owner, address: str, sender: Address) -> bool:
    if not address or owner.owns(address) or organisation_behind(address) == organisation_behind(sender.address):
        return False
    both_official = all(map(authorities.has_official_domain, (sender, Address(address=address))))
    return not (both_official or messages.owner_wrote_to(tx, owner.id, address))
