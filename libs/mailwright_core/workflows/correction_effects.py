"""Applies each correction at once, and undoes it. Triage then judges the mail again, and learns."""

from dataclasses import replace

from mailwright_core import clock
from mailwright_core.chat import labels
from mailwright_core.chat.translator import NotPossible
from mailwright_core.db.database import Tx
from mailwright_core.drafts import drafts, instructions
from mailwright_core.inbox import items
from mailwright_core.inbox.judgement import Priority
from mailwright_core.learning import lessons, rules
from mailwright_core.learning.corrections import Correction
from mailwright_core.learning.lessons import Lesson
from mailwright_core.mail import topics
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message
from mailwright_core.owners.owners import Owner
from mailwright_core.workflows import revisions

_PRIORITIES: dict[str, Priority] = {
    "urgent": "P1",
    "important": "P2",
    "not_important": "P3",
    "spam": "P4",
}


def apply(tx: Tx, owner: Owner, correction: Correction, *, has_writer: bool) -> Correction:
    message = messages.get(tx, owner.id, correction.message) if correction.message else None
    kind = correction.kind
    correction = replace(correction, priority=correction.priority or _PRIORITIES.get(kind))
    if message is None or (item := items.find(tx, owner.id, message.id)) is None:
        raise NotPossible("assistant.which_mail")
    match kind:
        case "not_urgent":
            return replace(correction, priority="P2" if item.urgent else max(item.priority, "P3"))
        case "shorter":
            return _shorter(tx, correction, message, has_writer=has_writer)
    return correction


def undo(tx: Tx, correction: Correction) -> None:
    """Undo a correction. One of the first release may have made a rule, and a forward."""
    owner = correction.owner
    rules.remove(tx, owner, correction.made or "")
    for lesson in lessons.of_owner(tx, owner):
        if lesson.id == correction.made:
            lessons.remove(tx, lesson)
    item = items.find(tx, owner, correction.message)
    if item is None:
        return
    for draft in drafts.of_messages(tx, owner, [item.message]):
        if draft.state != "pending":
            continue
        if correction.kind == "forward" and draft.reply.kind == "forward":
            drafts.reject(tx, draft, draft.turn)
        elif correction.kind == "shorter" and correction.draft and draft.reply.kind == "reply":
            revisions.follow(tx, draft, drafts.get(tx, owner, correction.draft).reply)


def naming(tx: Tx, correction: Correction) -> dict[str, str]:
    """Return the sender and the subject of the corrected mail, as values for a text."""
    mail = messages.get(tx, correction.owner, correction.message).mail if correction.message else None
    return {"who": labels.name(mail.sender) if mail else "…", "subject": labels.subject(mail) if mail else "…"}


def _sender(message: Message | None) -> str:
    if message is None or message.own or not (sender := topics.sender_of(message.mail)):
        raise NotPossible("assistant.which_mail")
    return sender


def _shorter(tx: Tx, correction: Correction, message: Message, *, has_writer: bool) -> Correction:
    lesson = Lesson(clock.new_id(), message.owner, message.id, _sender(message), "length", "", "shorter", clock.now())
    lessons.put(tx, lesson)
    latest = next(reversed(drafts.line(tx, message)), None)
    if latest and latest.state in drafts.OPEN and has_writer:
        drafts.undo(tx, latest, latest.turn)  # Asking for other words takes back an approval of these.
        instructions.give(tx, latest, "rewrite", "Make it much shorter.")
        return replace(correction, made=lesson.id, draft=latest.id)
    return replace(correction, made=lesson.id)
