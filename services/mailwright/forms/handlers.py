"""A form is read at a tap, and submitted at another."""

from contextlib import AsyncExitStack

from mailwright_core.bus import Handlers
from mailwright_core.settings import Settings
from mailwright_core.store.database import Database
from mailwright_core.store.vault import Vault


def handlers(db: Database, vault: Vault, settings: Settings, stack: AsyncExitStack | None = None) -> Handlers:
    return {}
