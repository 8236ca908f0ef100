"""Cards as Telegram messages. They are drawn from the present state, so the order of events does not matter."""

from collections.abc import Sequence
from dataclasses import replace

from mailwright.notify import card, outcome
from mailwright.notify.blocks import BREAK, Block
from mailwright.notify.telegram import buttons, features, layout
from mailwright.notify.telegram.chat import Chat, Wanted, paged
from mailwright.notify.words import Words
from mailwright_core.bus import emit
from mailwright_core.contracts import DraftChanged
from mailwright_core.conversation.sequel import Thread
from mailwright_core.store import drafts, messages, posts, verdicts
from mailwright_core.store.database import Tx
from mailwright_core.store.drafts import Draft

_STATUS_ROOM = 900


async def refresh(chat: Chat, draft_id: str, undo_seconds: float) -> None:
    shown = await chat.db.read(posts.of_draft, chat.owner, chat.key, draft_id)
    wanted = await chat.db.read(_of_draft, chat.owner, draft_id, [post.key for post in shown], undo_seconds)
    for one in wanted:
        await chat.show(one)
    draft = await chat.db.read(drafts.get, chat.owner, draft_id)
    # The menus of a revision stay open for as long as it waits.
    others = [post for post in shown if post.key not in {one.key for one in wanted}]
    await chat.close(
        [post for post in others if draft.state != "pending" or not post.key.startswith(("menu", "prompt"))]
    )


def show_again(tx: Tx, owner: str, chat: str) -> bool:
    """Post every open draft anew, as its card may be far up or deleted. Says whether there is any."""
    waiting = [draft for draft in drafts.in_states(tx, owner, drafts.OPEN) if not draft.reply.lacks]
    for draft in waiting:
        posts.retire(tx, owner, chat, draft.id)
        emit(tx, DraftChanged(**draft.ids))
    return bool(waiting)


def plain(tx: Tx, owner: str, message_id: str, note: str) -> list[Wanted]:
    """The card of a mail that has no draft, unless the owner has heard of it in another way."""
    message, words = messages.get(tx, owner, message_id), Words.of(tx, owner)
    thread = Thread.around(tx, message)
    sequel = thread.after(message)
    has_own_notice = message.mail.bounced_id and drafts.sent_as(tx, owner, message.mail.bounced_id)
    if thread.line(message) or sequel.answered or (sequel.again and thread.line(sequel.again)) or has_own_notice:
        return []
    blocks = [*card.of_mail(tx, message, verdicts.find(tx, message), words), BREAK, Block(words(f"card.{note}"))]
    rows = [*features.buttons(tx, message, words), *buttons.of_mail(message, words)]
    common = Wanted(f"mail {message.id}", "", "card", rows, message=message.id)
    return paged(common, layout.pages(blocks))


def key(draft: str, page: int = 0) -> str:
    return f"card {draft} {page}"


def _of_draft(tx: Tx, owner: str, draft_id: str, shown: Sequence[str], undo_seconds: float) -> list[Wanted]:
    draft, words = drafts.get(tx, owner, draft_id), Words.of(tx, owner)
    question = outcome.question(draft, words)
    if draft.reply.lacks or (key(draft.id) not in shown and not question and draft.state not in drafts.OPEN):
        return []  # It is still being asked for, or was settled before the chat saw it.
    *earlier, last = _pages(tx, draft, words, was_split=key(draft.id, 1) in shown)
    status = layout.render([Block(outcome.status(draft, undo_seconds, words), "bold")])
    common = Wanted(f"card {draft.id}", "", "card", message=draft.message, draft=draft.id)
    wanted = paged(common, [*earlier, f"{last}\n\n{status}".strip()])
    if question:
        # An edit makes no sound, so an outcome that needs the owner gets a message of its own.
        html, its_key = layout.render([Block(question)]), f"question {draft.id} {draft.turn} {draft.state}"
        wanted.append(replace(common, key=its_key, html=html, purpose="notice", under=wanted[-1].key))
    rows = buttons.of_draft(tx, draft, words)
    if draft.state == "pending" and draft.message and draft.reply.kind == "reply":
        rows = [*rows, *features.buttons(tx, messages.get(tx, owner, draft.message), words)]
    return [*wanted[:-1], replace(wanted[-1], buttons=rows)]


def _pages(tx: Tx, draft: Draft, words: Words, *, was_split: bool) -> list[str]:
    if draft.state in ("superseded", "rejected") and draft.message and not was_split:
        # A card that came to nothing shrinks, but keeps any words that the owner may want back.
        kept = (
            [Block(draft.reply.wording.body, "folded")]
            if draft.reply.typed or draft.reply.wording.author == "model"
            else []
        )
        heading = card.heading(messages.get(tx, draft.owner, draft.message).mail, words)
        return layout.pages([*heading, *kept], _STATUS_ROOM)
    return layout.pages(card.of_draft(tx, draft), _STATUS_ROOM)
