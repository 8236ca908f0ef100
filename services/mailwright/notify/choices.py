"""What the owner can do with a draft. Telegram and the terminal both go through here, under the owner's lock."""

from typing import Literal

from mailwright_core import gaps
from mailwright_core.conversation import revisions
from mailwright_core.reply import ABOUT_THE_FACTS, Reply
from mailwright_core.store import audit, drafts
from mailwright_core.store.database import Tx
from mailwright_core.store.drafts import Draft

Tap = Literal[
    "send", "retry", "resend", "arrived", "leave", "undo", "reject", "yes", "no", "thanks", "to_all", "to_one", "detach"
]
Typing = Literal["edit", "fill", "rewrite"]
Choice = Tap | Typing | Literal["translate_reply"]

LEAVE_OUT = "-"

_AUDITED = {
    **dict.fromkeys(("send", "retry", "resend"), "approved"),
    **dict.fromkeys(("reject", "leave"), "rejected"),
    "undo": "undone",
    "arrived": "confirmed",
}


def offered(draft: Draft) -> list[list[Choice]]:
    """In rows."""
    match draft.state:
        case "pending":
            return _for_pending(draft.reply)
        case "approved":
            return [["undo"]]
        case "failed":
            return [["retry", "edit", "reject"]]
        case "uncertain":
            return [["arrived", "resend", "leave"]]
        case _:
            return []


def _for_pending(reply: Reply) -> list[list[Choice]]:
    envelope, body, short = reply.envelope, reply.wording.body, reply.wording.short_answers
    rows: list[dict[Choice, object]] = [
        {"fill": reply.gaps, "send": reply.can_be_sent, "edit": True, "reject": True},
        {"translate_reply": reply.rewritable and reply.warns_of("other_language")},
        {answer: text != body and (not reply.typed or body in short.values()) for answer, text in short.items()},
        {
            "rewrite": reply.rewritable and body,
            "to_all": not {one.address for one in envelope.others} <= {one.address for one in envelope.cc},
            "to_one": envelope.cc,
            "detach": reply.files,
        },
    ]
    return list(filter(None, ([choice for choice, applies in row.items() if applies] for row in rows)))


def stands(draft: Draft, choice: str, turn: int) -> bool:
    """Whether a choice that was offered at that turn can still be made."""
    return draft.turn == turn and any(choice in row for row in offered(draft))


def tap(tx: Tx, draft: Draft, choice: Tap, undo_seconds: float, *, in_chat: bool = False) -> Draft | None:
    """Returns the draft to show next, or None if this one had moved on."""
    reply = draft.reply
    match choice:
        case "yes" | "no" | "thanks":
            return revisions.follow(tx, draft, reply.with_body(reply.wording.short_answers[choice], "owner"))
        case "to_all":
            return revisions.follow(tx, draft, reply.with_copies(*reply.envelope.others))
        case "to_one":
            return revisions.follow(tx, draft, reply.with_envelope(cc=()))
        case "detach":
            return revisions.follow(tx, draft, reply.with_files())
        case "send" | "retry" | "resend":
            moved = drafts.approve(tx, draft, draft.turn, undo_seconds, in_chat=in_chat)
        case "undo":
            moved = drafts.undo(tx, draft, draft.turn)
        case "reject" | "leave":
            moved = drafts.reject(tx, draft, draft.turn)
        case "arrived":
            moved = drafts.confirm_sent(tx, draft, draft.outgoing_id)
    if not moved:
        return None
    audit.note(tx, draft.owner, "chat" if in_chat else "terminal", f"{reply.kind}.{_AUDITED[choice]}", draft.id)
    return drafts.get(tx, draft.owner, draft.id)


def latest(tx: Tx, draft: Draft) -> Reply:
    """What a change starts from, however old the card that the owner used. Files that were sent are not sent again."""
    last = revisions.current(tx, draft)
    return last.reply.with_files() if last.state in ("sending", "sent") else last.reply


def write(tx: Tx, draft: Draft, text: str) -> Draft:
    """The text becomes the body, word for word."""
    return revisions.follow(tx, draft, latest(tx, draft).with_body(text, "owner"))


def fill(tx: Tx, draft: Draft, answer: str) -> Draft | None:
    """Fill the draft's first gap in its latest revision; None if that no longer has this gap."""
    reply, gap = latest(tx, draft), draft.reply.gaps[0]
    if gap not in reply.gaps:
        return None
    body = gaps.fill_first(reply.wording.body, "" if answer.strip() == LEAVE_OUT else answer, asking=gap)
    # The rest of the text is not the owner's, so what the checks said about it still holds.
    still_true = (one for one in reply.cautions if one.kind in (*ABOUT_THE_FACTS, "leftover"))
    return revisions.follow(tx, draft, reply.with_body(body, "owner").with_cautions(*still_true))
