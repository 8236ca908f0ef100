"""`mailwright reindex`."""

from mailwright.cli import indexing
from mailwright.cli.home import opened
from mailwright.cli.output import say, warn


def reindex() -> None:
    """Rebuild the search index of all owners from the database."""
    with opened() as home:
        home.index.clear()
        if trouble := indexing.catch_up(home, vectors=True):
            warn(f"Search works by keywords only. {trouble}")
    say("The index is rebuilt.")
