"""What a reply would tell people who get a copy of it."""

from mailwright_core import checks, clock
from mailwright_core.mail.message import Mail
from mailwright_core.reply import Caution, Reply
from mailwright_core.store import messages
from mailwright_core.store.database import Tx
from mailwright_core.store.messages import Message


def to_copies(tx: Tx, message: Message, reply: Reply) -> list[Caution]:
    """A draft was checked for the recipients that it had then. Those in Cc may not have seen what they had."""
    envelope, wording = reply.envelope, reply.wording
    if not envelope.cc:
        return []
    recipients = {person.address for person in (*envelope.to, *envelope.cc)}
    seen, unseen = [str(person) for person in (envelope.sender, *envelope.to, *envelope.cc)], list[str]()
    for source in messages.get_many(tx, message.owner, [one.message for one in reply.sources]).values():
        (seen if recipients <= readers(source.mail) else unseen).append(source.mail.new_text)
    evidence = checks.Evidence(seen, unseen, clock.now().astimezone().date())
    found = checks.of_written(wording.body, wording.language, message.mail, [], evidence)
    return [caution for caution in found if caution.kind == "unseen_details"]


def readers(mail: Mail) -> set[str]:
    return {person.address for person in (mail.sender, *mail.reply_to, *mail.to, *mail.cc)}
