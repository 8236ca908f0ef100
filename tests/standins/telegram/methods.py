"""The Bot API's methods, each under its own name in snake case, with the parameters that the stand-in models."""

import re

from tests.standins.telegram import keyboards
from tests.standins.telegram.chats import BOT, Chat, Message
from tests.standins.telegram.clock import Clock
from tests.standins.telegram.files import Files
from tests.standins.telegram.refusal import Refusal, bad_request
from tests.standins.telegram.text import Content, display
from tests.standins.telegram.updates import Updates
from tests.standins.telegram.users import Press

_MAX_UPDATES = 100
_MAX_ANSWER = 200
_MAX_COMMAND_DESCRIPTION = 256
_DELETE_SECONDS = 48 * 3600
# Telegram does not document this one; its clients stop waiting for an answer after about as long.
_ANSWER_SECONDS = 15

_COMMAND = re.compile(r"[a-z0-9_]{1,32}")
_CHAT_ACTION = re.compile(r"typing|choose_sticker|find_location|upload_(photo|document)|(record|upload)_(voice|video)")


class BotApi:
    def __init__(self, clock: Clock) -> None:
        self.updates = Updates(clock)
        self.chats: dict[int, Chat] = {}
        self.presses: dict[str, Press] = {}
        self.files = Files()
        self.webhook_url = ""
        self._clock = clock

    async def get_me(self):
        return BOT

    async def get_updates(self, offset=0, limit=_MAX_UPDATES, timeout=0, allowed_updates=None):  # noqa: ASYNC109
        if self.webhook_url:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook")
        if allowed_updates is not None:
            self.updates.allowed = allowed_updates
        return await self.updates.poll(offset, min(max(limit, 1), _MAX_UPDATES), timeout)

    async def delete_webhook(self, drop_pending_updates=False):
        self.webhook_url = ""
        if drop_pending_updates:
            self.updates.drop()
        return True

    async def get_webhook_info(self):
        pending = len(self.updates.pending())
        return {"url": self.webhook_url, "has_custom_certificate": False, "pending_update_count": pending}

    async def send_message(
        self,
        chat_id,
        text="",
        parse_mode=None,
        reply_markup=None,
        reply_parameters=None,
        disable_notification=False,
        link_preview_options=None,
    ):
        chat = self._chat(chat_id)
        message = chat.post(
            BOT,
            display(text, parse_mode),
            reply_markup=keyboards.checked(reply_markup),
            reply_to=_replied_to(chat, reply_parameters),
            silent=disable_notification,
            preview_disabled=_disables_preview(link_preview_options),
        )
        return message.to_json()

    async def send_document(self, chat_id, document, disable_notification=False):
        stored = self.files.upload(document.filename, document.file.read())
        nothing = Content(text="", entities=[], html="")
        details = {"document": stored, "silent": disable_notification, "preview_disabled": True}
        return self._chat(chat_id).post(BOT, nothing, **details).to_json()

    async def send_photo(self, chat_id, photo, disable_notification=False):
        sizes = [self.files.upload_photo(photo.file.read())]
        nothing = Content(text="", entities=[], html="")
        details = {"photo": sizes, "silent": disable_notification, "preview_disabled": True}
        return self._chat(chat_id).post(BOT, nothing, **details).to_json()

    async def get_file(self, file_id):
        return self.files.prepare_download(file_id)

    async def edit_message_text(
        self, chat_id, message_id, text="", parse_mode=None, reply_markup=None, link_preview_options=None
    ):
        message = self._editable(chat_id, message_id)
        _edit(message, display(text, parse_mode), reply_markup)
        message.preview_disabled &= _disables_preview(link_preview_options)
        return message.to_json()

    async def edit_message_reply_markup(self, chat_id, message_id, reply_markup=None):
        message = self._editable(chat_id, message_id)
        _edit(message, message.content, reply_markup)
        return message.to_json()

    async def delete_message(self, chat_id, message_id):
        message = self._chat(chat_id).find(message_id)
        if message is None:
            raise bad_request("message to delete not found")
        if self._clock.elapsed - message.sent_at > _DELETE_SECONDS:
            raise bad_request("message can't be deleted for everyone")
        message.deleted = True
        return True

    async def answer_callback_query(self, callback_query_id, text="", show_alert=False, cache_time=0):
        press = self.presses.get(callback_query_id)
        if press is None or press.answer is not None or self._clock.elapsed - press.made_at > _ANSWER_SECONDS:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        if len(text) > _MAX_ANSWER:
            raise bad_request("MESSAGE_TOO_LONG")
        press.answer = text
        return True

    async def set_my_commands(self, commands, scope=None, language_code=""):
        for command in commands:
            if not _COMMAND.fullmatch(command["command"].removeprefix("/")):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 0 < len(command["description"]) <= _MAX_COMMAND_DESCRIPTION:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        return True

    async def send_chat_action(self, chat_id, action):
        chat = self._chat(chat_id)
        if not _CHAT_ACTION.fullmatch(action):
            raise bad_request("wrong parameter action in request")
        chat.actions.append(action)
        return True

    def _chat(self, chat_id: int) -> Chat:
        chat = self.chats.get(chat_id)
        if chat is None:
            raise bad_request("chat not found")
        if chat.blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if not chat.history:
            raise Refusal(403, "Forbidden: bot can't initiate conversation with a user")
        return chat

    def _editable(self, chat_id: int, message_id: int) -> Message:
        message = self._chat(chat_id).find(message_id)
        if message is None:
            raise bad_request("message to edit not found")
        if message.sender is not BOT or not keyboards.is_inline_or_absent(message.reply_markup):
            raise bad_request("message can't be edited")
        return message


def _edit(message: Message, content: Content, reply_markup: dict | None) -> None:
    """An edit replaces the keyboard too, so one that names none removes it."""
    keyboard = keyboards.checked(reply_markup)
    if not keyboards.is_inline_or_absent(keyboard):
        raise bad_request("inline keyboard expected")
    if (content.text, content.entities, keyboard) == (message.text, message.entities, message.reply_markup):
        raise bad_request(
            "message is not modified: specified new message content and reply markup are exactly the same "
            "as a current content and reply markup of the message"
        )
    # In one step, so that a test watching from its own thread never sees new text over old buttons.
    vars(message).update(content=content, reply_markup=keyboard)


def _replied_to(chat: Chat, reply_parameters: dict | None) -> Message | None:
    if reply_parameters is None:
        return None
    message = chat.find(reply_parameters["message_id"])
    if message is None and not reply_parameters.get("allow_sending_without_reply"):
        raise bad_request("message to be replied not found")
    return message


def _disables_preview(link_preview_options: dict | None) -> bool:
    return (link_preview_options or {}).get("is_disabled", False)
