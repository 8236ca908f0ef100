"""The people on the other side: what a test does in their name."""

import re
import uuid
from dataclasses import dataclass, replace

from tests.standins.telegram.chats import BOT, Chat, Message
from tests.standins.telegram.clock import Clock
from tests.standins.telegram.files import Files
from tests.standins.telegram.text import Content, display, utf16_length
from tests.standins.telegram.updates import Updates

_COMMAND = re.compile(r"/\w+(@\w+)?", re.ASCII)
_NO_TEXT = Content(text="", entities=[], html="")


@dataclass
class Press:
    id: str
    made_at: float
    answer: str | None = None
    """None until the bot answers; then its text, which may be empty."""


class User:
    def __init__(
        self, profile: dict, group: Chat, updates: Updates, presses: dict[str, Press], clock: Clock, files: Files
    ) -> None:
        self.id = profile["id"]
        self.chat = Chat({"id": self.id, "type": "private", "first_name": profile["first_name"]}, clock)
        self._profile = profile
        self._group = group
        self._updates = updates
        self._presses = presses
        self._clock = clock
        self._files = files

    @property
    def messages(self) -> list[Message]:
        """What the bot has sent to this user, oldest first, deleted messages included."""
        return [message for message in self.chat.history if message.sender is BOT]

    def say(self, text: str, reply_to: Message | None = None) -> Message:
        return self._send(self.chat, _typed(text), reply_to=reply_to)

    def correct(self, message: Message, text: str) -> None:
        """Edit a message of one's own."""
        message.content = _typed(text)
        self._updates.add("edited_message", {**message.to_json(), "edit_date": self._clock.date()})

    def say_in_group(self, text: str) -> Message:
        return self._send(self._group, _typed(text))

    def send_photo(self, reply_to: Message | None = None, content: bytes = b"a photo", caption: str = "") -> Message:
        """Telegram offers it in several sizes, the largest last."""
        sizes = [self._files.add(b"a thumbnail", width=90, height=90), self._files.add(content, width=900, height=900)]
        return self._send(self.chat, _NO_TEXT, reply_to=reply_to, photo=sizes, caption=caption)

    def send_file(self, name: str, content: bytes, mime_type: str, reply_to: Message | None = None) -> Message:
        document = self._files.add(content, file_name=name, mime_type=mime_type)
        return self._send(self.chat, _NO_TEXT, reply_to=reply_to, document=document)

    def send_voice(
        self, content: bytes, reply_to: Message | None = None, seconds: int = 3, kind: str = "voice"
    ) -> Message:
        """Send a voice note or, by `kind`, a round "video_note" or an "audio" file."""
        details = {
            "voice": {"mime_type": "audio/ogg"},
            "video_note": {"length": 384},
            "audio": {"mime_type": "audio/mpeg", "file_name": "song.mp3"},
        }
        recording = {kind: self._files.add(content, duration=seconds, **details[kind])}
        return self._send(self.chat, _NO_TEXT, reply_to=reply_to, recording=recording)

    def press(self, message: Message, label: str) -> Press:
        """Tap the button whose label contains `label`; of several, the shortest, so "Send" is not "Send to all"."""
        buttons = {} if message.deleted else message.buttons
        matching = [text for text, data in buttons.items() if data and label in text]
        if not matching:
            raise AssertionError(f"no button {label!r} to press on {message!r}")
        return self.press_data(message, buttons[min(matching, key=len)])

    def press_data(self, message: Message, data: str) -> Press:
        """Send any callback data, as a client that still shows an old keyboard does."""
        press = Press(str(uuid.uuid4().int >> 65), made_at=self._clock.elapsed)
        self._presses[press.id] = press
        query = {"id": press.id, "from": self._profile, "chat_instance": str(message.chat.profile["id"])}
        self._updates.add("callback_query", {**query, "message": message.to_json(), "data": data})
        return press

    def block(self) -> None:
        """Block the bot, until this user writes to it again."""
        self.chat.blocked = True
        change = {
            "old_chat_member": {"user": BOT, "status": "member"},
            "new_chat_member": {"user": BOT, "status": "kicked", "until_date": 0},
        }
        origin = {"chat": self.chat.profile, "from": self._profile, "date": self._clock.date()}
        self._updates.add("my_chat_member", {**origin, **change})

    def _send(self, chat: Chat, content: Content, **details: object) -> Message:
        chat.blocked = False
        message = chat.post(self._profile, content, **details)
        self._updates.add("message", message.to_json())
        return message


def _typed(text: str) -> Content:
    content = display(text)
    if command := _COMMAND.match(content.text):
        return replace(content, entities=[{"type": "bot_command", "offset": 0, "length": utf16_length(command[0])}])
    return content
