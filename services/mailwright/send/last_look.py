"""Before a reply goes, the mailbox is asked whether its thread has moved on. Ingest may be behind, or not running."""

import asyncio

from mailwright_core.access import Access
from mailwright_core.errors import MailwrightError
from mailwright_core.mail.parse import Unreadable, parse
from mailwright_core.mailboxes.interface import CursorExpired, Fetched, Folder, Mailbox
from mailwright_core.store import folders, locations, messages, owners, threads
from mailwright_core.store.accounts import Account
from mailwright_core.store.database import Database, Tx, in_batches
from mailwright_core.store.folders import Progress
from mailwright_core.store.messages import Message
from mailwright_core.telemetry import describe, log

_SECONDS = 60
_BATCH = 25


async def thread_has_unread_mail(access: Access, account: Account, message: Message) -> bool:
    """Whether the mailbox may hold mail of this thread that is not stored yet.

    A mailbox that does not answer holds nothing up: the owner has approved, and the outbox may well work.
    """
    try:
        async with asyncio.timeout(_SECONDS), access.mailbox(account) as mailbox:
            progress = await access.db.read(folders.progress, account)
            for folder in await mailbox.folders():
                known = progress.get(folder.name) if folder.role != "archive" else None
                if known and await _has_news(access.db, mailbox, account, folder, known, message):
                    return True
    except CursorExpired:
        return True
    except (MailwrightError, TimeoutError) as error:
        log.warning("no last look at the mailbox", account=account.id, error=describe(error))
    return False


async def _has_news(
    db: Database, mailbox: Mailbox, account: Account, folder: Folder, progress: Progress, message: Message
) -> bool:
    if progress.live_since:
        return True  # It is being read again.
    arrivals = await mailbox.arrivals(folder, progress.cursor)
    for keys in in_batches(await db.read(locations.unknown, account, folder.name, arrivals.keys), _BATCH):
        for fetched in await mailbox.fetch(folder, progress.cursor.epoch, keys):
            if await db.read(_continues, message, fetched):
                return True
    return False


def _continues(tx: Tx, message: Message, fetched: Fetched) -> bool:
    try:
        mail = parse(fetched.raw or b"")
    except Unreadable:
        return False
    if mail.automated or messages.with_content(tx, message.owner, mail):
        return False
    found = threads.find(tx, owners.get(tx, message.owner), mail, mail.date or fetched.arrived, fetched.thread)
    return messages.get(tx, message.owner, message.id).thread in found
