"""Indexing that a command waits for. `run` may be doing the same work; then the two take turns."""

import asyncio

from mailwright.cli.home import Home
from mailwright.cli.output import counted, warn
from mailwright.cli.progress import progress
from mailwright.embed import backlog
from mailwright_core.index import EncoderUnavailable
from mailwright_core.store import indexing
from mailwright_core.store.indexing import Level
from mailwright_core.supervision import in_background

# Counting walks the whole backlog.
_RECOUNT_SECONDS = 1


def catch_up(home: Home, *, vectors: bool) -> str:
    """Returns why search is by keywords only, if vectors were wanted and cannot be had."""
    return asyncio.run(_catch_up(home, vectors=vectors))


def warn_if_behind(home: Home, owner: str) -> None:
    asyncio.run(backlog.reconcile(home.db, home.index))
    with home.db.reading() as tx:
        if left := indexing.below(tx, Level.KEYWORDS, owner):
            warn(f"{counted(left, 'message')} cannot be found yet. `mailwright run` or `reindex` catches up.")


async def _catch_up(home: Home, *, vectors: bool) -> str:
    await backlog.reconcile(home.db, home.index)
    await _reach(home, Level.KEYWORDS, "Indexing by keywords")
    if not vectors:
        return ""
    if not home.index.encoder_ready():
        warn("Fetching the search model. This happens once, and is about 500 MB.")
    try:
        if trouble := await backlog.prepare_encoder(home.db, home.index):
            return trouble
        await _reach(home, Level.VECTORS, "Indexing by meaning")
    except EncoderUnavailable as error:
        return str(error)
    return ""


async def _reach(home: Home, level: Level, title: str) -> None:
    total = await home.db.read(indexing.below, level)

    async def show() -> None:
        while True:
            await asyncio.sleep(_RECOUNT_SECONDS)
            done(total - await home.db.read(indexing.below, level))

    with progress(title, total) as done:
        async with in_background({"progress": show}):
            while await backlog.step(home.db, home.index, level, hurry=not home.remote_encoder):
                pass
