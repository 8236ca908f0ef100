"""Gathers what a reply may draw on."""

import asyncio

from mailwright_core.conversation.sequel import answers
from mailwright_core.errors import MailwrightError
from mailwright_core.index import Found, Index
from mailwright_core.reply import Caution
from mailwright_core.store import indexing, messages
from mailwright_core.store.contexts import Context, Match
from mailwright_core.store.database import Database, Tx
from mailwright_core.store.messages import Message
from mailwright_core.telemetry import describe, log

THREAD_LIMIT = 5
SEARCH_SECONDS = 20


async def gather(message: Message, db: Database, index: Index) -> Context:
    whole = await db.read(messages.thread, message)
    thread = [one for one in whole if _came_before(one, message) and not one.mail.automated]
    context = Context(thread=[one.id for one in thread[-THREAD_LIMIT:]])
    if not (limit := related_limit(len(thread))):
        return context
    query = f"{message.mail.subject}\n{indexing.searchable_text(message)}"
    without = [one.id for one in (message, *whole)]
    try:
        async with asyncio.timeout(SEARCH_SECONDS):
            found = await asyncio.to_thread(index.search, message.owner, query, limit, without=without)
    except (TimeoutError, MailwrightError) as error:
        log.warning("going on with the thread alone", message=message.id, error=describe(error))
        return context.model_copy(update={"cautions": [Caution(kind="thread_only")]})
    cautions = [Caution(kind="keywords_only")] if found.keywords_only else []
    return Context(thread=context.thread, related=await db.read(_matches, message.owner, found), cautions=cautions)


def related_limit(thread_length: int) -> int:
    """The more that a thread says itself, the less room other mail gets."""
    return 7 if thread_length < 3 else 3 if thread_length <= THREAD_LIMIT else 0


def _came_before(one: Message, message: Message) -> bool:
    if message.mail.message_id in one.mail.references:
        return False
    return one.mail.message_id in message.mail.references or one.date <= message.date or message.standing == "live"


def _matches(tx: Tx, owner: str, found: Found) -> list[Match]:
    stored = messages.get_many(tx, owner, [hit.message for hit in found.hits])
    return [
        Match(
            message=hit.message,
            start=hit.start,
            end=hit.end,
            similarity=hit.similarity,
            overlap=hit.overlap,
            answer=_answer_to(tx, stored[hit.message]),
        )
        for hit in found.hits
        if hit.message in stored
    ]


def _answer_to(tx: Tx, message: Message) -> str | None:
    """The owner's reply to this very mail: one that names it as its parent or, naming none, comes next."""
    if message.own:
        return None
    rest = messages.thread(tx, message)
    direct = (one for one in rest if one.mail.references[-1:] == (message.mail.message_id,))
    following = [one for one in rest if one.date >= message.date][:1]
    candidates = (*direct, *(one for one in following if not one.mail.references))
    return next((one.id for one in candidates if answers(one, message)), None)
