"""An IMAP account. A key is a UID, and an epoch a UIDVALIDITY."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from mailwright_core.errors import PermanentError
from mailwright_core.mailboxes.choice import require_folders
from mailwright_core.mailboxes.imap import commands, filing
from mailwright_core.mailboxes.imap.failures import Declined
from mailwright_core.mailboxes.imap.session import Session
from mailwright_core.mailboxes.imap.watcher import watch
from mailwright_core.mailboxes.interface import Arrivals, Connection, Cursor, Fetched, Folder, Sought, Whereabouts
from mailwright_core.mailboxes.oauth import Tokens
from mailwright_core.mailboxes.servers import Server

_BATCH = 200
"""UIDs in one FETCH, which keeps its line within the 8,000 bytes of RFC 7162 §4."""


class ImapMailbox:
    def __init__(self, connection: Connection, credential: str | Tokens) -> None:
        self._connection = connection
        self._credential = credential
        self._server = Server.parse(connection.imap, "imap", connection.address)
        self._session = Session(self._server, credential)
        self._worth_watching: list[str] | None = None
        self._reported: dict[str, Cursor] = {}
        self._watchers: dict[str, asyncio.Task[None]] = {}
        self._news = asyncio.Event()

    async def check(self) -> None:
        layout = await self._session.run(commands.layout)
        require_folders(self._connection, layout.names, layout.separator)

    async def folders(self) -> Sequence[Folder]:
        folders = (await self._session.run(commands.layout)).followed(self._connection)
        self._worth_watching = []
        if await self._session.run(lambda client: client.has_capability("IDLE")):
            for role in ("inbox", "sent"):
                self._worth_watching += [folder.name for folder in folders if folder.role == role][:1]
        return folders

    async def position(self, folder: Folder) -> Cursor:
        end = await self._session.run(commands.position, folder.name)
        self._reported.setdefault(folder.name, end)
        return end

    async def arrivals(self, folder: Folder, after: Cursor) -> Arrivals:
        uids = await self._session.run(commands.uids_after, folder.name, after)
        cursor = self._reported[folder.name] = Cursor(after.epoch, max(uids, default=after.mark))
        return Arrivals([str(uid) for uid in uids], cursor)

    async def keys(self, folder: Folder, epoch: str, since: datetime | None = None) -> Sequence[str]:
        return [str(uid) for uid in reversed(await self._session.run(commands.uids_since, folder.name, epoch, since))]

    async def inbox_keys(self, folder: Folder, epoch: str, since: datetime) -> Sequence[str]:
        return await self.keys(folder, epoch, since)

    async def fetch(self, folder: Folder, epoch: str, keys: Sequence[str]) -> Sequence[Fetched]:
        uids = [int(key) for key in keys]
        found: list[Fetched] = []
        for start in range(0, len(uids), _BATCH):
            found += await self._fetch(folder, epoch, uids[start : start + _BATCH])
        return found

    async def holds(self, message_id: str | None, size: int) -> bool:
        return await self._session.run(commands.holds, self._connection, message_id, size)

    async def locate(self, sought: Sought) -> Whereabouts | None:
        return await self._session.run(filing.locate, self._connection, sought)

    async def file(self, sought: Sought, folder: str) -> None:
        try:
            await self._session.run(filing.file, self._connection, sought, folder)
        except Declined as error:
            raise PermanentError(
                f"The mail server would not file it there{error.code}. Try another name, or make room in the mailbox."
            ) from None

    async def mark_read(self, sought: Sought) -> None:
        try:
            await self._session.run(filing.mark_read, self._connection, sought)
        except Declined as error:
            raise PermanentError(
                f"The mail server would not mark it as read{error.code}. Use a mail program."
            ) from None

    async def wait(self, seconds: float) -> None:
        if self._worth_watching is None:
            await self.folders()
        self._watch(self._worth_watching or [])
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()
        self._news.clear()

    async def close(self) -> None:
        watchers = list(self._watchers.values())
        self._watch([])
        self._session.close()
        self._news.set()
        await asyncio.gather(*watchers, return_exceptions=True)

    async def _fetch(self, folder: Folder, epoch: str, uids: list[int]) -> list[Fetched]:
        """One damaged message fails the whole command (Dovecot even hangs up), so halve until it stands alone."""
        try:
            return await self._session.run(commands.fetch, folder, epoch, uids)
        except Declined:
            # If this fails too, the fault is the folder's, and no message is to blame.
            await self._session.run(commands.position, folder.name)
        if len(uids) > 1:
            half = len(uids) // 2
            return await self._fetch(folder, epoch, uids[:half]) + await self._fetch(folder, epoch, uids[half:])
        return [Fetched(str(uids[0]), None, 0, datetime.now(UTC), folder.role, failure=commands.UNDELIVERABLE)]

    def _watch(self, folders: list[str]) -> None:
        for name in self._watchers.keys() - folders:
            self._watchers.pop(name).cancel()
        for name in folders:
            if name not in self._watchers or self._watchers[name].done():
                session = Session(self._server, self._credential)
                self._watchers[name] = asyncio.create_task(
                    watch(session, name, self._reported.get(name), self._news.set)
                )
