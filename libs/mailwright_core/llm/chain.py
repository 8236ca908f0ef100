"""Tries a role's models in turn for one owner. Every call passes here, so none escapes masking or the budget."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mailwright_core.db.database import Database
from mailwright_core.llm.budget import BudgetMeter
from mailwright_core.llm.failures import Vendor
from mailwright_core.llm.interface import ModelFailed, OutputT, T, TooLong
from mailwright_core.llm.providers.provider import Provider
from mailwright_core.observability.logs import log

if TYPE_CHECKING:
    from pydantic_ai.models import Model

# How much of the time that is left a hosted model may take when another waits behind it.
_SHARE = 0.6


@dataclass(frozen=True)
class ChainLink:
    provider: Provider
    hosted: bool
    meter: BudgetMeter

    async def guarded(self, db: Database, owner: str, seconds: float) -> "Model":
        """Return the model with all its wrappers. Whoever holds it can send nothing unmasked or uncounted."""
        model = await self.provider.open()
        from mailwright_core.llm.wrappers import BoundedModel, MaskedModel, MeteredModel

        metered = MeteredModel(BoundedModel(model, self.provider, seconds), db, owner, self.meter)
        return MaskedModel(metered, db, owner, hosted=self.hosted)


class Chain:
    """A role's models. The hosted ones share one time limit, and each local one has its own."""

    def __init__(self, db: Database, owner: str, links: Sequence[ChainLink]) -> None:
        self._db, self._owner, self._links = db, owner, links

    async def answer(self, system: str, user: str, output: type[OutputT], picture: bytes | None = None) -> OutputT:
        async def once(model: "Model", vendor: Vendor, _: float) -> OutputT:
            from mailwright_core.llm.asking import ask

            return await ask(model, vendor, system, user, output, picture)

        return await self._first(once)

    async def run(self, work: Callable[["Model"], Awaitable[T]]) -> T:
        """Do work that takes several requests, all within one time limit. The next model begins it anew."""

        async def whole(model: "Model", vendor: Vendor, seconds: float) -> T:
            from mailwright_core.llm.asking import CheckedModel

            try:
                async with asyncio.timeout(seconds):
                    return await work(CheckedModel(model, vendor))
            except TimeoutError:
                raise vendor.timed_out(seconds) from None

        return await self._first(whole)

    async def _first(self, attempt: Callable[["Model", Vendor, float], Awaitable[T]]) -> T:
        failures, hosted_seconds = [], 0.0
        for number, link in enumerate(self._links, 1):
            started, seconds = time.monotonic(), link.provider.seconds
            if link.hosted:
                share = _SHARE if any(later.hosted for later in self._links[number:]) else 1
                seconds = share * max(seconds - hosted_seconds, 0)
            try:
                model = await link.guarded(self._db, self._owner, seconds)
                return await attempt(model, link.provider.vendor, seconds)
            except ModelFailed as failure:
                log.warning("a model failed", model=link.meter.model, owner=self._owner, error=str(failure))
                failures.append(failure)
            if link.hosted:
                hosted_seconds += time.monotonic() - started
        kind = TooLong if any(isinstance(one, TooLong) for one in failures) else ModelFailed
        raise kind("; ".join(dict.fromkeys(map(str, failures))))
