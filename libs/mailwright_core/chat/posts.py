"""Stores the messages that the bot has sent. A post's key names what it shows, so nothing is posted twice."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Text, cast, delete, select, update

from mailwright_core import clock
from mailwright_core.db.database import Tx, rows_with, upsert
from mailwright_core.db.schema import posts


@dataclass(frozen=True)
class Post:
    owner: str
    chat: str
    """Names the bot as well as the user, since each pair numbers its messages from one."""
    key: str
    number: int
    """The channel's id for it."""
    purpose: str
    """Says what a reply to it means: "card", "notice", "answer", or the kind of text that it asks for."""
    message: str | None
    draft: str | None
    question: str | None
    subject: str | None
    shown: str
    """A hash of its text and buttons."""
    buttons: bool
    awaits: bool
    """Whether it asks for text that has not come."""
    posted_at: datetime


def put(tx: Tx, post: Post) -> None:
    upsert(tx, posts, **vars(post))


def adopt(tx: Tx, owner: str, chat: str, number: int, message: str | None, draft: str | None) -> Post:
    """Record a card that reached the chat although sending it seemed to fail. The owner has to hear how it ends."""
    where, about = (owner, chat, f"adopted {number}", number), (message, draft, None, None)
    post = Post(*where, "card", *about, shown="", buttons=False, awaits=False, posted_at=clock.now())
    put(tx, post)
    return post


def retire(tx: Tx, owner: str, subject: str) -> None:
    """Free the keys of a draft's posts, or of a message's plain card. Replies to them are still understood."""
    plain_card = (posts.c.message == subject) & posts.c.key.startswith("mail ")
    theirs = update(posts).where(posts.c.owner == owner, (posts.c.draft == subject) | plain_card)
    # A quick tap can overtake the recording, so an adopted post may share its number with another.
    theirs = theirs.where(~posts.c.key.startswith("adopted "))
    tx.execute(theirs.values(key="retired " + cast(posts.c.number, Text)))


def forget_chat(tx: Tx, owner: str, chat: str) -> None:
    tx.execute(delete(posts).where(posts.c.owner == owner, posts.c.chat == chat))


def with_key(tx: Tx, owner: str, chat: str, key: str) -> Post | None:
    return next((Post(**row._asdict()) for row in rows_with(tx, posts, owner=owner, chat=chat, key=key)), None)


def with_number(tx: Tx, owner: str, chat: str, number: int) -> Post | None:
    return next(iter(_where(tx, owner, chat, posts.c.number == number)), None)


def about(tx: Tx, owner: str, chat: str, message: str) -> list[Post]:
    return _where(tx, owner, chat, posts.c.message == message)


def of_draft(tx: Tx, owner: str, chat: str, draft: str) -> list[Post]:
    return _where(tx, owner, chat, posts.c.draft == draft)


def latest(tx: Tx, owner: str, chat: str) -> Post | None:
    return next(iter(_where(tx, owner, chat, limit=1)), None)


def live_cards(tx: Tx, owner: str, chat: str, since: datetime) -> list[Post]:
    """Return the recent cards that still have buttons, newest first."""
    return _where(tx, owner, chat, posts.c.purpose == "card", posts.c.buttons.is_(True), posts.c.posted_at > since)


def _where(tx: Tx, owner: str, chat: str, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Post]:
    query = select(posts).where(posts.c.owner == owner, posts.c.chat == chat, *conditions)
    return [Post(**row._asdict()) for row in tx.execute(query.order_by(posts.c.number.desc()).limit(limit))]
