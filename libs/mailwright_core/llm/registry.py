"""Builds the configured models, and hands them out by role."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, get_args

from mailwright_core.db.database import Database
from mailwright_core.llm import catalog, choices
from mailwright_core.llm.budget import BudgetMeter
from mailwright_core.llm.chain import Chain, ChainLink
from mailwright_core.llm.choices import ModelChoice
from mailwright_core.llm.interface import Model, ModelFailed, OutputT, Role, T
from mailwright_core.llm.providers.claude import Claude
from mailwright_core.llm.providers.gemini import Gemini
from mailwright_core.llm.providers.openai import OpenAiCompatible
from mailwright_core.llm.providers.provider import Provider
from mailwright_core.settings import Settings, reveal

if TYPE_CHECKING:
    import pydantic_ai.models

HOSTED_SECONDS = 90


class ModelRegistry:
    """All configured models. Their connections belong to the event loop that first uses them."""

    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        self._roles = {role: choices.of_role(settings, role) for role in get_args(Role)}
        self._links = {choice: _link(settings, choice) for chosen in self._roles.values() for choice in chosen}
        self.hosted = any(link.hosted for link in self._links.values())

    def of(self, owner: str, role: Role) -> Model | None:
        links = [self._links[choice] for choice in self._roles[role]]
        return Chain(self._db, owner, links) if links else None

    async def run(self, owner: str, work: Callable[["pydantic_ai.models.Model"], Awaitable[T]]) -> T:
        return await Chain(self._db, owner, [self._links[choice] for choice in self._roles["middle"]]).run(work)

    async def look(self, owner: str, picture: bytes, system: str, user: str, output: type[OutputT]) -> OutputT:
        choice = next((one for one in self._roles["middle"] if one.provider == "anthropic"), None)
        if choice is None:
            raise ModelFailed("only Claude is shown pictures, and it is not set up")
        return await Chain(self._db, owner, [self._links[choice]]).answer(system, user, output, picture)

    async def close(self) -> None:
        for link in self._links.values():
            await link.provider.close()


async def try_out(settings: Settings, choice: ModelChoice, system: str, user: str, output: type[OutputT]) -> OutputT:
    """Ask one model for nobody, so with no masking and no budget. The text must be invented."""
    from mailwright_core.llm.asking import ask
    from mailwright_core.llm.wrappers import BoundedModel

    chosen = _provider(settings, choice)
    try:
        model = BoundedModel(await chosen.open(), chosen, chosen.seconds)
        return await ask(model, chosen.vendor, system, user, output)
    finally:
        await chosen.close()


def _provider(settings: Settings, choice: ModelChoice) -> Provider:
    seconds = HOSTED_SECONDS if choices.is_hosted(settings, choice) else settings.own_model_seconds
    match choice.provider:
        case "anthropic":
            key, workspace = reveal(settings.anthropic_api_key), settings.anthropic_workspace_id
            return Claude(key, workspace, choice.model, settings.anthropic_base_url, seconds)
        case "gemini":
            return Gemini(choices.gemini_api(settings), choice.model, seconds)
        case "vertex":
            return Gemini(choices.vertex(settings), choice.model, seconds)
        case _:
            return OpenAiCompatible(choices.server(settings), choice.model, seconds)


def _link(settings: Settings, choice: ModelChoice) -> ChainLink:
    hosted = choices.is_hosted(settings, choice)
    price = catalog.price(choice.model, "writing", settings.model_prices) if hosted else catalog.FREE
    return ChainLink(_provider(settings, choice), hosted, BudgetMeter(str(choice), price, settings.daily_budget))
