"""Sleeping until there may be work in the event table."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mailwright_core.store.database import Database

POLL_SECONDS = 0.5
"""How soon work is noticed that another process has committed."""


class Alarm:
    def __init__(self) -> None:
        self._rung = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def ring(self) -> None:
        """Safe from any thread."""
        with suppress(RuntimeError):  # A last commit may end after the loop has closed.
            self._loop.call_soon_threadsafe(self._rung.set)

    async def sleep(self, seconds: float = POLL_SECONDS) -> bool:
        """Says whether it was rung."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._rung.wait()
        rung = self._rung.is_set()
        self._rung.clear()
        return rung


@contextmanager
def on_commit(db: Database) -> Iterator[Alarm]:
    alarm = Alarm()
    db.listeners.append(alarm.ring)
    try:
        yield alarm
    finally:
        db.listeners.remove(alarm.ring)
