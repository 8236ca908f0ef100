"""Chats, and the messages in them as they look now."""

import itertools
from dataclasses import dataclass, field

from tests.standins.telegram import keyboards
from tests.standins.telegram.clock import Clock
from tests.standins.telegram.text import Content

BOT = {"id": 7000000001, "is_bot": True, "first_name": "Mailwright", "username": "mailwright_test_bot"}


@dataclass(eq=False, repr=False)
class Message:
    id: int
    chat: "Chat"
    sender: dict
    date: int
    sent_at: float
    content: Content
    reply_to: "Message | None" = None
    reply_markup: dict = field(default_factory=dict)
    photo: list[dict] = field(default_factory=list)
    document: dict = field(default_factory=dict)
    recording: dict = field(default_factory=dict)
    """Its "voice", "video_note" or "audio"."""
    caption: str = ""
    silent: bool = False
    preview_disabled: bool = False
    """Whether link previews were off on the send and on every edit: one lapse is enough to leak a link."""
    deleted: bool = False

    def __repr__(self) -> str:
        return f"Message({self.id}, {self.text!r}, buttons={list(self.buttons)})"

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def html(self) -> str:
        return self.content.html

    @property
    def entities(self) -> list[dict]:
        return self.content.entities

    @property
    def buttons(self) -> dict[str, str | None]:
        """Callback data by label; a link button has none."""
        return {button["text"]: button.get("callback_data") for button in keyboards.buttons(self.reply_markup)}

    @property
    def force_reply(self) -> bool:
        return self.reply_markup.get("force_reply", False)

    def to_json(self, *, with_reply: bool = True) -> dict:
        identity = {"message_id": self.id, "chat": self.chat.profile}
        if self.deleted:
            return {**identity, "date": 0}
        optional = {
            "text": self.text,
            "entities": self.entities,
            "photo": self.photo,
            "document": self.document,
            **self.recording,
            "caption": self.caption,
            "reply_markup": self.buttons and self.reply_markup,
            "reply_to_message": with_reply and self.reply_to and self.reply_to.to_json(with_reply=False),
        }
        present = {name: value for name, value in optional.items() if value}
        return {**identity, "date": self.date, "from": self.sender, **present}


class Chat:
    def __init__(self, profile: dict, clock: Clock) -> None:
        self.profile = profile
        self.history: list[Message] = []
        self.blocked = False
        self.actions: list[str] = []
        """What the bot has said that it is doing, such as "typing"."""
        self._clock = clock
        # Ids are promised to be unique only within a chat, so here they repeat across chats.
        self._ids = itertools.count(1)

    def count_with(self, other: "Chat") -> None:
        """Share the other's counter, as a bot's private chats do at Telegram today."""
        self._ids = other._ids

    def post(self, sender: dict, content: Content, **details: object) -> Message:
        message = Message(next(self._ids), self, sender, self._clock.date(), self._clock.elapsed, content, **details)
        self.history.append(message)
        return message

    def find(self, message_id: int) -> Message | None:
        return next((message for message in self.history if message.id == message_id and not message.deleted), None)
