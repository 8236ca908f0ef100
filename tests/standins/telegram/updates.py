"""The updates that wait for the bot, and the long poll that collects them."""

import asyncio
import threading
import time
from dataclasses import dataclass

from tests.standins.telegram.clock import Clock
from tests.standins.telegram.refusal import Refusal

_PRESS_SECONDS = 150
_OTHER_SECONDS = 24 * 3600
# TDLib's TQueue ignores an offset further than this beyond the next id, as it is after the ids have restarted.
_PLAUSIBLE_LEAD = 10


@dataclass(frozen=True)
class _Update:
    id: int
    expires: float
    body: dict


class Updates:
    """Tests add to the queue from their thread while the server reads it in its own."""

    def __init__(self, clock: Clock) -> None:
        self.next_id = 500_000_001
        self.allowed: list[str] = []
        self._clock = clock
        self._queue: list[_Update] = []
        self._lock = threading.Lock()
        self._poller: object = None

    def add(self, kind: str, payload: dict) -> None:
        # As in Telegram, the filter acts when an update arises, not when it is collected.
        if self.allowed and kind not in self.allowed:
            return
        expires = self._clock.elapsed + (_PRESS_SECONDS if kind == "callback_query" else _OTHER_SECONDS)
        with self._lock:
            self._queue.append(_Update(self.next_id, expires, {"update_id": self.next_id, kind: payload}))
            self.next_id += 1

    def pending(self) -> list[dict]:
        with self._lock:
            return [update.body for update in self._queue if update.expires >= self._clock.elapsed]

    def drop(self) -> None:
        with self._lock:
            self._queue.clear()

    async def poll(self, offset: int, limit: int, seconds: float) -> list[dict]:
        self._poller = this_poll = object()
        self._confirm(offset)
        deadline = time.monotonic() + seconds
        while not (updates := self.pending()) and time.monotonic() < deadline:
            await asyncio.sleep(0.01)
            if self._poller is not this_poll:
                raise Refusal(
                    409,
                    "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running",
                )
        return updates[:limit]

    def _confirm(self, offset: int) -> None:
        with self._lock:
            if offset < 0:
                self._queue = self._queue[offset:]
            elif offset <= self.next_id + _PLAUSIBLE_LEAD:
                self._queue = [update for update in self._queue if update.id >= offset]
