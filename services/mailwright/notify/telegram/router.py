"""What one update from Telegram does. It runs in one transaction, and returns what to say in answer, if anything."""

import json
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import cast, get_args

from telegram import CallbackQuery, Message, Update

from mailwright.notify import card, choices
from mailwright.notify.telegram.buttons import Button
from mailwright.notify.telegram.chat import chat_key
from mailwright.notify.words import words
from mailwright_core import clock
from mailwright_core.bus import Later, deliveries, emit
from mailwright_core.contracts import ChatPaired, HistoryRequested, TextRequested
from mailwright_core.errors import Gone
from mailwright_core.store import accounts, drafts, instructions, messages, owners, pairings, posts, updates
from mailwright_core.store.database import Tx
from mailwright_core.store.owners import Owner
from mailwright_core.store.posts import Post

# Not every client opens the reply field, so text that follows a prompt this soon answers it.
_PROMPT_STANDS = timedelta(minutes=30)
# A post is recorded just after it is sent, and a quick reply may overtake that.
_RECORDING = timedelta(seconds=3)


@dataclass(frozen=True)
class Answer:
    user: int
    text: str
    press: str | None = None
    """The press to acknowledge. Without one, the text is a message."""


def act(tx: Tx, update_id: str, undo_seconds: float) -> Answer | None:
    if (taken := updates.take(tx, update_id)) is None:
        return None
    update, received_at = Update.de_json(json.loads(taken[0])), taken[1]
    if (user := update.effective_user) is None:
        return None
    if owner := owners.of_chat(tx, user.id):
        owners.lock(tx, owner.id)
        deliveries.hasten(tx, owner.id, "notify.chat")  # They may have just unblocked the bot.
    if press := update.callback_query:
        return Answer(user.id, _on_press(tx, owner, press, undo_seconds), press.id)
    if update.message is None or update.message.chat.id != user.id:
        return None  # Mail is never discussed in a group.
    text = _on_message(tx, owner, update.message, chat_key(update_id.partition(":")[0], user.id), received_at)
    return Answer(user.id, text) if text else None


def _on_press(tx: Tx, owner: Owner | None, press: CallbackQuery, undo_seconds: float) -> str:
    button = Button.read(press.data)
    if owner is None or button is None or (press.message and press.message.chat.id != owner.chat):
        return words("done.not_yours")
    try:
        if button.choice == "history":
            emit(tx, HistoryRequested(owner=owner.id, account=accounts.get(tx, owner.id, button.subject).id))
            return words("done.history")
        draft = drafts.get(tx, owner.id, button.subject)
    except Gone:
        return words("done.not_yours")

    if not choices.stands(draft, button.choice, button.turn):
        return card.status(draft, undo_seconds) or words("done.outdated")
    if button.choice in get_args(choices.Typing):
        emit(tx, TextRequested(**draft.ids, purpose=cast(choices.Typing, button.choice)))
        return ""
    result = choices.tap(tx, draft, cast(choices.Tap, button.choice), undo_seconds)
    if result is None:
        return card.status(drafts.get(tx, owner.id, draft.id), undo_seconds)
    return words(f"done.{button.choice}" if result.id == draft.id else "done.revised")


def _on_message(tx: Tx, owner: Owner | None, message: Message, chat: str, received_at: datetime) -> str:
    command, _, argument = (message.text or "").strip().partition(" ")
    command = command.partition("@")[0]
    if command == "/start" and argument:
        return _pair(tx, argument, message.chat.id)
    if owner is None:
        return words("chat.stranger")
    if message.text is None:
        return words("chat.text_only")
    if command in ("/start", "/help") or (command.startswith("/") and not message.reply_to_message):
        return words("chat.help")

    if message.reply_to_message:
        post = posts.with_number(tx, owner.id, chat, message.reply_to_message.message_id)
        if post is None and clock.now() - received_at < _RECORDING:
            raise Later(0.2, "The message that this replies to may not be recorded yet.")
    else:
        post = posts.latest(tx, owner.id, chat)
        if post and (post.purpose == "card" or not post.awaits or received_at - post.posted_at > _PROMPT_STANDS):
            post = None
    if post is None or post.message is None or post.purpose == "notice":
        return words("chat.which_mail")
    try:
        return _on_text(tx, post, post.message, message.text)
    except Gone:
        return words("chat.gone")


def _on_text(tx: Tx, post: Post, about: str, text: str) -> str:
    message = messages.get(tx, post.owner, about)
    if post.purpose != "card":
        posts.put(tx, replace(post, awaits=False))
    if post.purpose == "rewrite":
        latest = drafts.line(tx, message)[-1]
        drafts.undo(tx, latest, latest.turn)  # Asking for other words takes back an approval of these.
        if latest.state not in drafts.OPEN:
            return words("chat.too_late")
        instructions.give(tx, latest, text)
        return words("chat.rewriting")
    if post.purpose == "fill" and post.draft:
        text = choices.filled(drafts.get(tx, post.owner, post.draft), text)
    if (revised := choices.write(tx, message, text)) is None:
        return words("chat.no_recipient")
    if post.purpose == "fill" and revised.reply.gaps:
        emit(tx, TextRequested(**revised.ids, purpose="fill"))
    return ""


def _pair(tx: Tx, code: str, user: int) -> str:
    if (owner := pairings.redeem(tx, code, user)) is None:
        return words("chat.bad_code")
    emit(tx, ChatPaired(owner=owner))
    return ""
