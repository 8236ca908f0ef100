"""The wiring of research."""

from contextlib import AsyncExitStack

from mailwright.cli.home import Home
from mailwright_core.bus import Handlers
from mailwright_core.contracts import MailEnriched


def wiring(home: Home, stack: AsyncExitStack) -> Handlers:
    return {"enrich.research": {MailEnriched: _pass}}


async def _pass(event: MailEnriched) -> None:
    return None
