"""What ingest answers to. Its main work is not an answer to any event: see `followers`."""

from mailwright.ingest.connecting import read_all_history
from mailwright_core.bus import Handlers, Outcome
from mailwright_core.contracts import HistoryRequested
from mailwright_core.store import accounts


def handlers() -> Handlers:
    return {"ingest.history": {HistoryRequested: widen_history}}


async def widen_history(event: HistoryRequested) -> Outcome:
    return lambda tx: read_all_history(tx, accounts.get(tx, event.owner, event.account))
