"""Keeps each owner's chat showing what is true, and acts on what they do there."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from mailwright.notify.card import Block
from mailwright.notify.telegram import cards, layout, notices, router
from mailwright.notify.telegram.bot import Bot
from mailwright.notify.telegram.chat import Chat, Wanted
from mailwright.notify.words import words
from mailwright_core import contracts as c
from mailwright_core.bus import Handlers, Later, Outcome, deliveries, emit
from mailwright_core.errors import MailwrightError
from mailwright_core.store import drafts, owners
from mailwright_core.store.database import Database, Tx

E = TypeVar("E", bound=c.Event)


def handlers(db: Database, bot: Bot | None, undo_seconds: float) -> Handlers:
    notify = Notify(db, bot, undo_seconds)
    return {
        "notify.updates": {c.UpdateReceived: notify.act_on_update},
        "notify.overdue": {c.MailTriaged: notify.check_urgent_mail},
        "notify.chat": {
            c.DraftComposed: notify.show_draft,
            c.DraftChanged: notify.show_draft,
            c.MailTriaged: notify.show_mail_without_draft,
            c.DraftOverdue: notify.show_mail_without_draft,
            c.MailDeleted: notify.withdraw_cards,
            c.ChatPaired: notify.welcome,
            c.TextRequested: notify.telling(cards.prompt),
            c.RewriteFailed: notify.telling(notices.rewrite_failed),
            c.ReplyBounced: notify.telling(notices.bounced),
            c.MailParked: notify.telling(notices.parked),
            c.MailUnreadable: notify.telling(notices.unreadable),
            c.AccountFailed: notify.telling(notices.account_failed),
            c.HistoryIndexed: notify.telling(notices.history_indexed),
        },
    }


@dataclass(frozen=True)
class Notify:
    db: Database
    bot: Bot | None
    undo_seconds: float

    async def act_on_update(self, event: c.UpdateReceived) -> Outcome:
        answer = await self.db.write(router.act, event.update, self.undo_seconds)
        if answer and self.bot and answer.press:
            await self.bot.acknowledge(answer.press, answer.text)
        elif answer and self.bot:
            with suppress(MailwrightError):  # Only a hint; all that must arrive travels as an event.
                await self.bot.send(answer.user, layout.render([Block(answer.text)]), silent=True)
        return None

    async def show_draft(self, event: c.DraftEvent) -> Outcome:
        if chat := await self._chat(event.owner):
            await cards.refresh(chat, event.message, event.draft, self.undo_seconds)
        return None

    async def check_urgent_mail(self, event: c.MailTriaged) -> Outcome:
        urgent = event.priority == "P1" and event.needs_reply
        return c.DraftOverdue(owner=event.owner, message=event.message) if urgent else None

    async def show_mail_without_draft(self, event: c.MailTriaged | c.DraftOverdue) -> Outcome:
        overdue = isinstance(event, c.DraftOverdue)
        if isinstance(event, c.MailTriaged) and (event.needs_reply or event.priority not in ("P1", "P2")):
            return None
        if chat := await self._chat(event.owner):
            note = "draft_late" if overdue else "no_draft"
            for page in await self.db.read(cards.plain, event.owner, event.message, note):
                await chat.show(page)
        return None

    async def withdraw_cards(self, event: c.MailDeleted) -> Outcome:
        if chat := await self._chat(event.owner):
            for post in await chat.posts_about(event.message):
                if post.awaits and post.purpose in ("card", "notice"):
                    await chat.show(Wanted(post.key, layout.render([Block(words("card.deleted"))])))
        return None

    async def welcome(self, event: c.ChatPaired) -> Outcome:
        await self.telling(notices.paired)(event)

        def show_what_waited(tx: Tx) -> None:
            deliveries.hasten(tx, event.owner, "notify.chat")
            for draft in drafts.in_states(tx, event.owner, drafts.OPEN):
                emit(tx, c.DraftChanged(**draft.ids))

        return show_what_waited

    def telling(self, notice: Callable[[Tx, E], Wanted | None]) -> Callable[[Any], Awaitable[Outcome]]:
        async def tell(event: E) -> Outcome:
            if wanted := await self.db.read(notice, event):
                if (chat := await self._chat(event.owner)) is None:
                    raise Later(24 * 3600, "Waiting for the owner to pair a chat.")
                await chat.show(wanted)
            return None

        return tell

    async def _chat(self, owner: str) -> Chat | None:
        """None for an owner who has not paired. Their open drafts are shown when they do."""
        user = (await self.db.read(owners.get, owner)).chat
        if user and self.bot is None:
            raise Later(30, "The owner has paired a chat, but this process has no Telegram token.")
        return Chat(self.db, self.bot, owner, user) if user and self.bot else None
