"""When a reply gets a new revision, and when an open one is withdrawn. Callers hold the owner's lock."""

from mailwright_core.bus import emit
from mailwright_core.contracts import MailTriaged
from mailwright_core.conversation.sequel import Sequel, Thread
from mailwright_core.reply import Caution, Reply
from mailwright_core.store import drafts, messages, verdicts
from mailwright_core.store.database import Tx
from mailwright_core.store.drafts import Draft
from mailwright_core.store.messages import Message


def propose(tx: Tx, message: Message, reply: Reply) -> None:
    """The first revision, unless the thread has moved on while it was being written."""
    thread = Thread.around(tx, message)
    sequel = thread.after(message)
    if thread.line(message) or sequel.answered:
        return
    if sequel.again:
        _hand_on(tx, sequel.again)
        return
    for earlier in thread.unanswered():
        for draft in thread.line(earlier)[-1:]:
            withdrawn = draft.reason == "newer_mail" or drafts.supersede(tx, draft, "newer_mail")
            if withdrawn and draft.reply.typed:
                typed = Caution(kind="typed_before_newer_mail")
                reply = reply.with_body(draft.reply.wording.body, "owner").with_cautions(typed)
    revise(tx, message, reply)


def revise(tx: Tx, message: Message, reply: Reply) -> Draft:
    """A new revision, whatever has happened: text that the owner typed is never refused, only cautioned."""
    thread = Thread.around(tx, message)
    if (again := thread.after(message).again) and (newer := thread.line(again)):
        carried = newer[-1].reply.with_body(reply.wording.body, reply.wording.author)
        message, reply = again, carried.with_cautions(Caution(kind="typed_before_newer_mail"))
    cautioned = reply.with_cautions(*_cautions(thread.line(message), thread.after(message)))
    return drafts.add(tx, message, cautioned, seen=[one.id for one in thread.everything])


def reconsider(tx: Tx, draft: Draft) -> bool:
    """Withdraw an open draft that newer mail has overtaken. Says whether it still stands."""
    message = messages.get(tx, draft.owner, draft.message)
    sequel = Thread.around(tx, message).after(message, unless=draft.seen)
    if sequel.answered:
        drafts.supersede(tx, draft, "answered_elsewhere")
    elif draft.state == "uncertain":
        return True  # The question whether it arrived stays open.
    elif sequel.again:
        drafts.supersede(tx, draft, "newer_mail")
        _hand_on(tx, sequel.again)
    elif sequel.others and (draft.state == "approved" or not draft.reply.warns_of("others_wrote")):
        revise(tx, message, draft.reply)
    else:
        return True
    return False


def _hand_on(tx: Tx, newer: Message) -> None:
    """The newer mail's draft has to answer both. If it is yet to be triaged, triage sees to that."""
    if (verdict := verdicts.find(tx, newer)) and not verdict.needs_reply:
        verdicts.put(tx, newer, verdict.model_copy(update={"needs_reply": True}))
        emit(tx, MailTriaged(owner=newer.owner, message=newer.id, priority=verdict.priority, needs_reply=True))


def _cautions(line: list[Draft], sequel: Sequel) -> list[Caution]:
    found = []
    if sequel.answered or any(draft.state in ("sending", "sent") for draft in line):
        found.append(Caution(kind="already_answered"))
    elif any(draft.doubted for draft in line):
        found.append(Caution(kind="maybe_sent"))
    if sequel.again:
        found.append(Caution(kind="typed_before_newer_mail"))
    if sequel.others:
        sender = sequel.others.mail.sender
        found.append(Caution(kind="others_wrote", detail=sender.name or sender.address))
    return found
