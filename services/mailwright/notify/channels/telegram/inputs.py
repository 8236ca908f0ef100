"""Reads a Telegram update as a press or a typed message."""

import json
from datetime import timedelta

from telegram import Message, Update

from mailwright.notify.channels.interface import Input, Press, SentFile, Typed


def read(payload: str) -> Input | None:
    """Return what a user did in their private chat, or None. Mail is never discussed in a group."""
    update = Update.de_json(json.loads(payload))
    if (user := update.effective_user) is None:
        return None
    if press := update.callback_query:
        is_private = not press.message or press.message.chat.id == user.id
        number = press.message.message_id if press.message else None
        return Press(user.id, (is_private and press.data) or "", number, press.id)
    # Correcting the text that one has sent to a card is like sending it again.
    edited = update.edited_message
    message = update.message or (edited if edited and edited.text and edited.reply_to_message else None)
    if message is None or message.chat.id != user.id:
        return None
    file, parent = _file(message), message.reply_to_message
    rows = parent.reply_markup.inline_keyboard if parent and parent.reply_markup else ()
    its_buttons = [str(button.callback_data) for row in rows for button in row]
    text = message.text or (file and message.caption) or ""
    return Typed(user.id, text, file, parent.message_id if parent else None, its_buttons)


def _file(message: Message) -> SentFile | None:
    if note := message.voice or message.video_note:
        seconds = note.duration.total_seconds() if isinstance(note.duration, timedelta) else note.duration
        return SentFile(note.file_id, "", "", note.file_size or 0, seconds)
    if file := message.document or message.video or message.audio:
        return SentFile(file.file_id, file.file_name or "", file.mime_type or "", file.file_size or 0)
    if photo := next(reversed(message.photo), None):
        return SentFile(photo.file_id, f"photo-{message.message_id}.jpg", "image/jpeg", photo.file_size or 0)
    return None
