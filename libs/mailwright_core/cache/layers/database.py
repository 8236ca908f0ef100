"""L3: entries in the database. It outlives restarts and Redis."""

from mailwright_core.cache import vectors
from mailwright_core.cache.entries import Entry, LayerName, Query
from mailwright_core.store import cached
from mailwright_core.store.database import Database, Tx


class DatabaseLayer:
    name: LayerName = "l3"
    by_meaning = True

    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, query: Query) -> Entry | None:
        return next(iter(await self._db.read(cached.get, query.owner, [query.key])), None)

    async def near(self, query: Query, vector: bytes, limit: int) -> list[Entry]:
        def read(tx: Tx) -> list[Entry]:
            keys = vectors.nearest(vector, cached.vectors(tx, query.owner, query.scope), limit)
            return cached.get(tx, query.owner, keys) if keys else []

        return await self._db.read(read)

    async def put(self, query: Query, entry: Entry) -> None:
        await self._db.write(cached.put, entry, query.generation)

    async def drop(self, query: Query, entry: Entry) -> None:
        await self._db.write(cached.expire, entry)

    async def release(self, owner: str) -> None:
        """Rows go in the very transaction that begins a generation."""

    async def close(self) -> None:
        """The database is its opener's to close."""
