"""`mailwright run`."""

import asyncio
import signal
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated

import typer

from mailwright.cli.home import Home, opened
from mailwright.cli.services import SERVICES, serving
from mailwright_core.errors import PermanentError
from mailwright_core.monitoring import serving_http
from mailwright_core.settings import Settings
from mailwright_core.store import accounts, owners
from mailwright_core.telemetry import log


def run(
    services: Annotated[
        list[str] | None, typer.Argument(metavar="[SERVICE...]", help=f"Any of: {', '.join(SERVICES)}.")
    ] = None,
) -> None:
    """Run all services, or those named, until interrupted. Work that is under way is finished first."""
    if unknown := [name for name in services or () if name not in SERVICES]:
        raise PermanentError(f"There is no service {unknown[0]!r}. The services are: {', '.join(SERVICES)}.")
    with opened(logs=True) as home, _monitored(home.settings):
        asyncio.run(_until_stopped(home, list(dict.fromkeys(services or SERVICES))))


def _monitored(settings: Settings) -> AbstractContextManager[None]:
    return serving_http(settings.http_host, settings.http_port) if settings.http_port else nullcontext()


async def _until_stopped(home: Home, services: Collection[str]) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop.set)
    async with serving(home, services):
        log.info("running", services=",".join(services))
        await _say_what_is_missing(home, services)
        await stop.wait()
        log.info("stopping")
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL)  # A second one ends the process at once, which loses nothing.


async def _say_what_is_missing(home: Home, services: Collection[str]) -> None:
    if "ingest" in services and not await home.db.read(accounts.every):
        log.warning("no mailbox is connected; run `mailwright setup`")
    if "notify" in services and not home.has("telegram_token"):
        log.warning("no Telegram bot is set up; drafts wait for `mailwright review`")
    elif "notify" in services and not any(owner.chat for owner in await home.db.read(owners.everyone)):
        log.warning("no Telegram chat is paired; run `mailwright pair`")
    if "compose" in services and not home.has_writer():
        log.info("no model is set up, so drafts are outlines; `mailwright setup` adds one")
