"""Cards as Telegram messages. They are drawn from the present state, so the order of events does not matter."""

from collections.abc import Sequence
from dataclasses import replace

from mailwright.notify import card
from mailwright.notify.card import BREAK, Block
from mailwright.notify.telegram import buttons, layout
from mailwright.notify.telegram.chat import Chat, Wanted
from mailwright.notify.words import words
from mailwright_core.contracts import TextRequested
from mailwright_core.conversation.sequel import Thread
from mailwright_core.store import drafts, messages, verdicts
from mailwright_core.store.database import Tx
from mailwright_core.store.drafts import Draft

_STATUS_ROOM = 900


async def refresh(chat: Chat, message: str, draft_id: str, undo_seconds: float) -> None:
    shown = [post for post in await chat.posts_about(message) if post.draft == draft_id]
    wanted = await chat.db.read(_of_draft, chat.owner, draft_id, [post.key for post in shown], undo_seconds)
    for one in wanted:
        await chat.show(one)
    await chat.close([post for post in shown if post.key not in {one.key for one in wanted}])


def plain(tx: Tx, owner: str, message_id: str, note: str) -> list[Wanted]:
    """The card of a mail that has no draft, unless the owner has heard of it in another way."""
    message = messages.get(tx, owner, message_id)
    thread = Thread.around(tx, message)
    sequel = thread.after(message)
    has_own_notice = message.mail.bounced_id and drafts.sent_as(tx, owner, message.mail.bounced_id)
    if thread.line(message) or sequel.answered or (sequel.again and thread.line(sequel.again)) or has_own_notice:
        return []
    blocks = [*card.of_mail(message, verdicts.find(tx, message)), BREAK, Block(words(f"card.{note}"))]
    pages = enumerate(layout.pages(blocks))
    return [Wanted(f"mail {message.id} {number}", page, "card", message=message.id) for number, page in pages]


def prompt(tx: Tx, event: TextRequested) -> Wanted | None:
    draft = drafts.get(tx, event.owner, event.draft)
    if event.purpose == "fill" and not draft.reply.gaps:
        return None
    question = card.shorten("".join(draft.reply.gaps[:1]), 1000)
    text = words(f"prompt.{event.purpose}", who=card.addressee(draft), question=question)
    return Wanted(
        f"prompt {event.id}",
        layout.render([Block(text)]),
        event.purpose,
        message=draft.message,
        draft=draft.id,
        asking=words(f"prompt.{event.purpose}_hint"),
        silent=True,
    )


def _of_draft(tx: Tx, owner: str, draft_id: str, shown: Sequence[str], undo_seconds: float) -> list[Wanted]:
    draft = drafts.get(tx, owner, draft_id)
    question = card.question(draft)
    if not shown and not question and draft.state not in drafts.OPEN:
        return []  # It was settled before the chat saw it.
    *earlier, last = _pages(tx, draft, was_split=_key(draft, 1) in shown)
    status = layout.render([Block(card.status(draft, undo_seconds), "bold")])
    common = Wanted("", "", "card", message=draft.message, draft=draft.id)
    wanted = [replace(common, key=_key(draft, number), html=page, silent=True) for number, page in enumerate(earlier)]
    wanted.append(replace(common, key=_key(draft, len(earlier)), html=f"{last}\n\n{status}".strip()))
    if question:
        # An edit makes no sound, so an outcome that needs the owner gets a message of its own.
        html, key = layout.render([Block(question)]), f"question {draft.id} {draft.turn} {draft.state}"
        wanted.append(replace(common, key=key, html=html, purpose="notice", under=wanted[-1].key))
    return [*wanted[:-1], replace(wanted[-1], buttons=buttons.of_draft(draft))]


def _pages(tx: Tx, draft: Draft, *, was_split: bool) -> list[str]:
    if draft.state in ("superseded", "rejected") and not was_split:
        # A card that came to nothing shrinks, but keeps words that are the owner's.
        kept = [Block(draft.reply.wording.body, "folded")] if draft.reply.typed else []
        return layout.pages([*card.heading(messages.get(tx, draft.owner, draft.message).mail), *kept], _STATUS_ROOM)
    return layout.pages(card.of_draft(tx, draft), _STATUS_ROOM)


def _key(draft: Draft, page: int) -> str:
    return f"card {draft.id} {page}"
