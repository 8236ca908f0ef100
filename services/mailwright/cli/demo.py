"""`mailwright demo`: the real services, on a mailbox that is a folder."""

import asyncio
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from mailwright.app import terminal_chat
from mailwright.app.home import Home, opened
from mailwright.app.wiring import serving_in_thread
from mailwright.cli import demo_mailbox, indexing
from mailwright.cli.demo_mailbox import Demo
from mailwright.cli.output import say, warn
from mailwright.cli.review import Review, waiting
from mailwright.ingest import connecting
from mailwright.notify.channels.terminal import printing
from mailwright.notify.views import card_text
from mailwright.notify.views.view import Block
from mailwright_core import clock, settings
from mailwright_core.bus import deliveries
from mailwright_core.chat import labels
from mailwright_core.chat.translator import Translator
from mailwright_core.db.database import Tx
from mailwright_core.errors import PermanentError
from mailwright_core.inbox import verdicts
from mailwright_core.mailboxes.interface import Connection
from mailwright_core.messages import accounts, messages
from mailwright_core.owners import owners
from mailwright_core.text.formatting import counted

_PATIENCE_SECONDS = 600
_SERVICES = ("ingest", "triage", "enrich", "retrieve", "compose", "send")
_PIPELINE = ("triage.mail", "enrich.documents", "retrieve.context", "compose.drafts")
# The demo must never reach the owner's real database, broker, index or bot.
_OWN_SETTINGS = {
    **dict.fromkeys(("secret_key", "database_url", "broker_url", "qdrant_url", "redis_url", "telegram_token")),
    "undo_seconds": 5,
    "poll_seconds": 0.2,
}


def demo() -> None:
    """Run the whole pipeline on an invented mailbox. Nothing is sent: replies are filed in a folder."""
    real_home = settings.home_folder()
    folder, mailbox = real_home / "demo", real_home / "demo" / "mailbox"
    chosen = settings.load(real_home).model_copy(update=_OWN_SETTINGS)
    with _emptied(folder), opened(folder, chosen) as home:
        cast = demo_mailbox.build(mailbox, clock.now().astimezone())
        owner = _connect(home, cast, mailbox)
        say(f"You are {cast.name} <{cast.address}>, an invented person. Reading your earlier mail…")
        with serving_in_thread(home, _SERVICES):
            _wait(home, lambda tx: all(account.history_done for account in accounts.every(tx)))
            if trouble := indexing.catch_up(home, vectors=True):
                warn(f"Search works by keywords only. {trouble}")
            _let_mail_arrive(home, owner, cast, mailbox)
            _show(home, owner, mailbox)


@contextmanager
def _emptied(folder: Path) -> Iterator[None]:
    """Lock the demo's folder and empty it, unless another demo still runs."""
    lock = FileLock(folder / "lock", blocking=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise PermanentError("Another demo is running. Quit that one first.") from None
    except OSError as error:
        raise PermanentError(f"Cannot use {folder} for the demo: {error.strerror}. Set MAILWRIGHT_HOME.") from None
    try:
        for old in set(folder.iterdir()) - {folder / "lock"}:
            if old.is_dir():
                shutil.rmtree(old)
            else:
                old.unlink()
        yield
    finally:
        lock.release()


def _connect(home: Home, cast: Demo, mailbox: Path) -> str:
    owner = home.owner(owners.DEFAULT).id
    with home.db.writing() as tx:
        owners.describe(tx, owner, full_name=cast.name)
    connection = Connection(provider="folder", address=cast.address, path=str(mailbox))
    asyncio.run(
        connecting.connect(home.db, home.vault, owner, connecting.AccountSetup(connection, "", history_days=365))
    )
    return owner


def _let_mail_arrive(home: Home, owner: str, cast: Demo, mailbox: Path) -> None:
    with home.db.reading() as tx:
        expected = messages.count(tx, owner) + len(cast.arriving)
    say(f"{counted(len(cast.arriving), 'new mail')} come in…")
    for number, raw in enumerate(cast.arriving, 1):
        (mailbox / "arriving").write_bytes(raw)
        (mailbox / "arriving").rename(mailbox / "Inbox" / f"new-{number:02}.eml")
    _wait(home, lambda tx: messages.count(tx, owner) >= expected and not deliveries.unfinished(tx, _PIPELINE))
    with home.db.reading() as tx:
        if parked := deliveries.parked(tx, owner):
            raise PermanentError(f"The demo failed in {parked[0].subscription}: {parked[0].error}")
        for message in messages.every(tx, owner):
            if (verdict := verdicts.find(tx, message)) and not verdict.needs_reply:
                say(f"No reply needed ({verdict.reason}): {labels.subject(message.mail)}")


def _show(home: Home, owner: str, mailbox: Path) -> None:
    if not home.has_writer():
        say("With no model, each draft is an outline. Set ANTHROPIC_API_KEY to have Claude write them.")
    say()
    before = set((mailbox / "Sent").iterdir())
    if sys.stdin.isatty() and sys.stdout.isatty():
        with terminal_chat.opened(home, owner, _SERVICES) as chat:
            (review := Review(chat)).run()
            if not review.has_quit:
                say("\nThat was the last draft. This is the assistant, as you would have it in Telegram.")
                review.converse()
        sent = set((mailbox / "Sent").iterdir()) - before
        say(f"\nYou sent {len(sent)}. What is sent in the demo goes no further than {mailbox / 'Sent'}")
    else:
        with home.db.reading() as tx:
            for draft in waiting(tx, owner):
                printing.show([*card_text.of_draft(tx, draft), Block(labels.status(draft, 0, Translator()))])
        say("In a terminal you can edit and send these.")
    say("To connect your own mailbox, run `mailwright setup`.")


def _wait(home: Home, done: Callable[[Tx], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with home.db.reading() as tx:
            if done(tx):
                return
        time.sleep(0.1)
    raise PermanentError("The demo is stuck. MAILWRIGHT_LOG_LEVEL=debug shows where.")
