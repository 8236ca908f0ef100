"""Telegram as a channel: the Bot API calls that it takes, and what each failure means."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cache, partial
from typing import TypeVar

import httpx
import telegram
from telegram import ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, ReplyParameters
from telegram.error import BadRequest, Conflict, Forbidden, InvalidToken, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from mailwright.notify.channels.interface import Input, Keys, Press, Received, SentFile
from mailwright.notify.channels.telegram import inputs, markup
from mailwright.notify.channels.telegram.unanswered import UnansweredSends
from mailwright.notify.views.paging import pages
from mailwright.notify.views.view import Block, View
from mailwright_core.errors import MailwrightError, PermanentError, RetryLater
from mailwright_core.retrying import retried

T = TypeVar("T")

# Telegram fetches a previewed link with no click, and a link can carry private text.
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_NOTHING_TO_EDIT = ("message is not modified", "message to edit not found", "message can't be edited")
ANSWER_SECONDS = 20
_FILE_SECONDS = 120
ACKNOWLEDGE_SECONDS = 2
_LONGEST_WAIT = 60
_TRIES = 4

# Otherwise python-telegram-bot warns, at each 429, that `retry_after` is going to change its type.
os.environ.setdefault("PTB_TIMEDELTA", "true")


class Unanswered(RetryLater):
    """The request went out, so Telegram may have carried it out."""


# Reading the authorities' certificates takes 50 ms, which each of two clients would spend.
_tls_context = cache(httpx.create_ssl_context)


class Bot:
    """Raises `RetryLater` for a failure that passes or that the owner can mend, so that no post is given up."""

    length = 4096

    def __init__(self, token: str, url: str) -> None:
        token = token.strip()
        self.id = token.partition(":")[0]
        if not self.id.isdigit() or not token.isascii() or not token.isprintable():
            raise PermanentError("The Telegram token must look like 123456:ABC…, as @BotFather gives it.")
        self._unanswered = UnansweredSends()
        new = partial(HTTPXRequest, httpx_kwargs={"verify": _tls_context()})
        self._requests = new(connection_pool_size=16, read_timeout=ANSWER_SECONDS), new()
        self._api = telegram.Bot(
            token,
            base_url=f"{url.rstrip('/')}/bot",
            base_file_url=f"{url.rstrip('/')}/file/bot",
            request=self._requests[0],
            get_updates_request=self._requests[1],
        )

    async def username(self) -> str:
        return (await self._call(self._api.get_me)).username or ""

    async def take_over(self) -> None:
        """Remove any webhook, since polling is refused while one is set. Updates that wait are kept."""
        await self._call(self._api.delete_webhook)

    async def offer_commands(self, commands: Mapping[str, str], language: str | None) -> None:
        await self._call(lambda: self._api.set_my_commands(list(commands.items()), language_code=language))

    async def receive(self, seconds: int, stored: Sequence[Received] = ()) -> Sequence[Received]:
        # Asking from past an update confirms it. After a quiet week ids start anew, so no offset is kept any longer.
        offset, kinds = stored[-1].id + 1 if stored else None, ["message", "edited_message", "callback_query"]
        batch = await self._call(lambda: self._api.get_updates(offset, timeout=seconds, allowed_updates=kinds))
        for message in filter(None, (update.message for update in batch)):
            if message.chat.type != telegram.Chat.SUPERGROUP:  # Those have counters of their own.
                self._unanswered.saw(message.message_id)
        users = (update.effective_user.id if update.effective_user else None for update in batch)
        return [Received(update.update_id, user, update.to_json()) for update, user in zip(batch, users, strict=True)]

    def read(self, payload: str) -> Input | None:
        return inputs.read(payload)

    async def show(self, user: int, view: View, keys: Keys, *, under: int | None = None, after: int = 0) -> int:
        if view.document:
            return await self._send_file(user, *view.document, as_photo=view.as_photo)
        maybe_at, after = self._unanswered.likely_number(user, view.key), max(after, self._unanswered.highest)
        try:
            sent = await self._send(user, view, keys, maybe_at or under)
        except Unanswered as error:
            error.seconds = self._unanswered.note(user, view.key, after)
            raise
        self._unanswered.settle(user, view.key)
        if maybe_at and _is_copy(sent, sent.reply_to_message):
            with suppress(TelegramError):  # A copy that stays is understood as the first is.
                await self._api.delete_message(user, sent.message_id)
            self._unanswered.saw(maybe_at)
            return maybe_at
        return sent.message_id

    async def edit(self, user: int, number: int, view: View, keys: Keys) -> None:
        change = partial(self._api.edit_message_text, markup.render(view.blocks), user, number, parse_mode="HTML")
        await self._edit(partial(change, reply_markup=_keyboard(keys), link_preview_options=_NO_PREVIEW))

    async def remove_buttons(self, user: int, number: int) -> None:
        await self._edit(lambda: self._api.edit_message_reply_markup(user, number))

    async def answer(self, done: Input, text: str) -> None:
        with suppress(MailwrightError, TelegramError, TimeoutError):
            if isinstance(done, Press):
                async with asyncio.timeout(ACKNOWLEDGE_SECONDS):  # The next press must not wait long for this.
                    await self._api.answer_callback_query(done.id, text[:190] or None)
            elif text:
                await self._send(done.user, View("", pages([Block(text)], self.length)[0], silent=True), (), None)

    async def show_working(self, user: int, text: str) -> None:
        with suppress(TelegramError):  # It lasts five seconds, or until the next message.
            await self._api.send_chat_action(user, "typing")

    async def download(self, file: SentFile) -> bytes | None:
        async def fetch() -> bytes | None:
            try:
                found = await self._api.get_file(file.id)
            except BadRequest:  # Bots get no file over 20 MB.
                return None
            return bytes(await found.download_as_bytearray(read_timeout=_FILE_SECONDS))

        return await self._call(fetch)

    async def close(self) -> None:
        for request in self._requests:
            await request.shutdown()

    async def _send(self, user: int, view: View, keys: Keys, under: int | None) -> telegram.Message:
        # A message has either buttons or the reply field.
        below = _keyboard(keys) or (ForceReply(input_field_placeholder=view.asking) if view.asking else None)
        sent = await self._call(
            lambda: self._api.send_message(
                user,
                markup.render(view.blocks),
                parse_mode="HTML",
                reply_markup=below,
                reply_parameters=ReplyParameters(under, allow_sending_without_reply=True) if under else None,
                disable_notification=view.silent,
                link_preview_options=_NO_PREVIEW,
            )
        )
        self._unanswered.saw(sent.message_id)
        return sent

    async def _send_file(self, user: int, name: str, content: bytes, *, as_photo: bool) -> int:
        method = self._api.send_photo if as_photo else self._api.send_document
        send = partial(method, user, content, filename=name, disable_notification=True)
        sent = await self._call(partial(send, write_timeout=_FILE_SECONDS))
        self._unanswered.saw(sent.message_id)
        return sent.message_id

    async def _edit(self, method: Callable[[], Awaitable[object]]) -> None:
        async def change() -> None:
            try:
                await method()
            except BadRequest as error:
                if not any(phrase in error.message.lower() for phrase in _NOTHING_TO_EDIT):
                    raise

        await self._call(change)

    async def _call(self, method: Callable[[], Awaitable[T]]) -> T:
        try:
            return await retried(method, _flood_wait)
        except TelegramError as error:
            raise _meaning(error) from None  # The original may quote the token.


def _is_copy(sent: telegram.Message, earlier: telegram.Message | None) -> bool:
    if earlier is None:
        return False
    return (sent.from_user, sent.text, sent.reply_markup) == (earlier.from_user, earlier.text, earlier.reply_markup)


def _meaning(error: TelegramError) -> Exception:
    if isinstance(error, RetryAfter):
        return RetryLater(_seconds(error), "Telegram asks us to slow down.")
    if isinstance(error, InvalidToken):
        return RetryLater(
            60, "Telegram refuses the bot's token. Get a new one from @BotFather and run `mailwright setup`."
        )
    if isinstance(error, Conflict):
        return RetryLater(10, "Another program is using this bot's token. Stop it, or make a bot for Mailwright alone.")
    if isinstance(error, Forbidden) or "chat not found" in error.message.lower():
        return RetryLater(600, "The owner has blocked the bot, or has not started it.")
    if isinstance(error, BadRequest):
        return PermanentError(f"Telegram refused a message ({error.message.partition(':')[0][:60]}).")
    if isinstance(error.__cause__, httpx.ReadTimeout | httpx.ReadError | httpx.RemoteProtocolError):
        return Unanswered(5, "Telegram did not answer.")
    return RetryLater(5, "Cannot reach Telegram.")


def _flood_wait(failure: BaseException, attempts: int) -> float | None:
    is_short = isinstance(failure, RetryAfter) and (seconds := _seconds(failure)) <= _LONGEST_WAIT
    return seconds if is_short and attempts < _TRIES else None


def _seconds(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def _keyboard(keys: Keys) -> InlineKeyboardMarkup | None:
    rows = [[InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in keys]
    return InlineKeyboardMarkup(rows) if rows else None
