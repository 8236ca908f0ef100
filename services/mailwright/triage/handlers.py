"""Each new mail is judged, and settles what it means for the drafts of its thread."""

from functools import partial

from mailwright.triage.rules import Standing, judge
from mailwright_core.bus import Handlers, Outcome, emit
from mailwright_core.contracts import MailReceived, MailTriaged, ReplyBounced
from mailwright_core.conversation import envelope, revisions
from mailwright_core.conversation.sequel import Thread
from mailwright_core.store import drafts, messages, owners, verdicts
from mailwright_core.store.database import Database, Tx
from mailwright_core.store.messages import Message
from mailwright_core.verdict import Verdict


def handlers(db: Database) -> Handlers:
    return {"triage.mail": {MailReceived: partial(triage_mail, db=db)}}


async def triage_mail(event: MailReceived, db: Database) -> Outcome:
    verdict = await db.read(lambda tx: assess(tx, messages.get(tx, event.owner, event.message)))
    return lambda tx: _record(tx, messages.get(tx, event.owner, event.message), verdict)


def assess(tx: Tx, message: Message) -> Verdict:
    owner, mail = owners.get(tx, message.owner), message.mail
    tagged = {person.address for person in (*mail.to, *mail.cc) if owner.owns(person.address)}
    standing = Standing(
        own=message.own or owner.owns(mail.correspondent),
        addresses=owner.addresses | tagged | {envelope.for_reply(tx, owner, message)[0].sender.address},
        owner_name=owner.full_name,
        known_sender=messages.owner_wrote_to(tx, owner.id, mail.correspondent),
        in_conversation=any(other.own for other in messages.thread(tx, message)),
        date=message.date,
    )
    verdict = judge(mail, standing)
    return verdict if envelope.recipients(owner, mail) else verdict.model_copy(update={"needs_reply": False})


def _record(tx: Tx, message: Message, verdict: Verdict) -> None:
    if verdicts.find(tx, message):
        return
    _trace_to_reply(tx, message)
    thread = Thread.around(tx, message)
    for draft in thread.drafts:
        if draft.state in drafts.OPEN:
            revisions.reconsider(tx, draft)
    if not verdict.needs_reply and _inherits_a_question(tx, thread):
        verdict = verdict.model_copy(update={"needs_reply": True})
    verdicts.put(tx, message, verdict)
    ids = {"owner": message.owner, "message": message.id}
    emit(tx, MailTriaged(**ids, priority=verdict.priority, needs_reply=verdict.needs_reply))


def _inherits_a_question(tx: Tx, thread: Thread) -> bool:
    """A postscript withdraws the card of the mail before it, so its own card has to answer that mail."""
    if thread.message.own or thread.message.mail.automated:
        return False
    earlier = thread.unanswered()
    return any(thread.line(one) or ((found := verdicts.find(tx, one)) and found.needs_reply) for one in earlier)


def _trace_to_reply(tx: Tx, message: Message) -> None:
    """A bounce says that a reply of ours did not arrive; its copy in Sent, that one in doubt did go out."""
    mail = message.mail
    if mail.bounced_id and (bounced := drafts.sent_as(tx, message.owner, mail.bounced_id)):
        emit(tx, ReplyBounced(**bounced.ids, bounce=message.id))
    copied = drafts.sent_as(tx, message.owner, mail.message_id) if message.own and mail.message_id else None
    if copied and copied.doubted:
        drafts.confirm_sent(tx, copied, mail.message_id)
