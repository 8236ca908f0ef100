"""What the owner can do with a draft. Telegram and the terminal both go through here, under the owner's lock."""

from typing import Literal

from mailwright_core import gaps
from mailwright_core.conversation import envelope, language, revisions
from mailwright_core.reply import Reply, Wording
from mailwright_core.store import drafts, messages, owners
from mailwright_core.store.database import Tx
from mailwright_core.store.drafts import Draft
from mailwright_core.store.messages import Message

Tap = Literal[
    "send", "retry", "resend", "arrived", "leave", "undo", "reject", "yes", "no", "thanks", "to_all", "to_one"
]
Typing = Literal["edit", "fill", "rewrite"]
Choice = Tap | Typing

LEAVE_OUT = "-"


def offered(draft: Draft) -> list[list[Choice]]:
    """In rows."""
    reply = draft.reply
    match draft.state:
        case "pending":
            more: list[Choice] = ["rewrite"] if reply.rewritable else []
            if reply.envelope.others:
                more.append("to_one" if reply.envelope.cc else "to_all")
            short: list[Choice] = [] if reply.typed else list(reply.wording.short_answers)
            first: list[Choice] = ["fill"] if reply.gaps else ["send"] if reply.wording.body.strip() else []
            rows: list[list[Choice]] = [[*first, "edit", "reject"], short, more]
            return [row for row in rows if row]
        case "approved":
            return [["undo"]]
        case "failed":
            return [["retry", "edit", "reject"]]
        case "uncertain":
            return [["arrived", "resend", "leave"]]
        case _:
            return []


def stands(draft: Draft, choice: str, turn: int) -> bool:
    """Whether a choice that was offered at that turn can still be made."""
    return draft.turn == turn and any(choice in row for row in offered(draft))


def tap(tx: Tx, draft: Draft, choice: Tap, undo_seconds: float) -> Draft | None:
    """Returns the draft to show next, or None if this one had moved on."""
    message = messages.get(tx, draft.owner, draft.message)
    match choice:
        case "yes" | "no" | "thanks":
            return revisions.revise(
                tx, message, draft.reply.with_body(draft.reply.wording.short_answers[choice], "owner")
            )
        case "to_all" | "to_one":
            return revisions.revise(tx, message, draft.reply.to_all(choice == "to_all"))
        case "send" | "retry" | "resend":
            moved = drafts.approve(tx, draft, draft.turn, undo_seconds)
        case "undo":
            moved = drafts.undo(tx, draft, draft.turn)
        case "reject" | "leave":
            moved = drafts.reject(tx, draft, draft.turn)
        case "arrived":
            moved = drafts.confirm_sent(tx, draft, draft.outgoing_id)
    return drafts.get(tx, draft.owner, draft.id) if moved else None


def write(tx: Tx, message: Message, text: str) -> Draft | None:
    """The text becomes the reply, word for word. None if the mail has nobody to reply to."""
    line = drafts.line(tx, message)
    reply = line[-1].reply if line else _blank_reply(tx, message)
    return revisions.revise(tx, message, reply.with_body(text, "owner")) if reply.envelope.to else None


def filled(draft: Draft, answer: str) -> str:
    """The draft's body with its first gap filled."""
    return gaps.fill_first(draft.reply.wording.body, "" if answer.strip() == LEAVE_OUT else answer)


def _blank_reply(tx: Tx, message: Message) -> Reply:
    owner = owners.get(tx, message.owner)
    addressed, cautions = envelope.for_reply(tx, owner, message)
    wording = Wording(body="", author="owner", language=language.for_reply(tx, owner, message), tone="professional")
    return Reply(envelope=addressed, wording=wording, cautions=cautions)
