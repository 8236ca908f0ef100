"""Wraps every request to a model: in masking, then the budget, then a time limit with retries."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from pydantic_ai.messages import InstructionPart, ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings

from mailwright_core.db.database import Database
from mailwright_core.llm import known_names
from mailwright_core.llm.budget import BudgetMeter
from mailwright_core.llm.catalog import Usage, likely_tokens
from mailwright_core.llm.failures import TimedOut
from mailwright_core.llm.interface import ModelFailed
from mailwright_core.llm.message_texts import texts_in, with_texts
from mailwright_core.llm.providers.provider import Provider
from mailwright_core.observability import metrics
from mailwright_core.privacy import without_secrets

_LIKELY_OUTPUT = 1000


class _RequestsOnly(WrapperModel):
    """A wrapper that refuses all calls but `request`, since the others would bypass it."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise NotImplementedError("Only whole requests are masked and counted.")

    request_stream = count_tokens = compact_messages = batch_encode = batch_create = _refuse


class MaskedModel(_RequestsOnly):
    """Takes secrets out of all that a model is sent. For a hosted one, it also masks personal data and restores it."""

    def __init__(self, wrapped: Model, db: Database, owner: str, *, hosted: bool) -> None:
        super().__init__(wrapped)
        self._db, self._owner, self._hosted = db, owner, hosted

    async def request(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters, /
    ) -> ModelResponse:
        if not self._hosted:
            messages, parameters = await asyncio.to_thread(_changed, messages, parameters, _sendable)
            return await self.wrapped.request(messages, settings, parameters)
        masker = await self._db.read(known_names.masker, self._owner)
        messages, parameters = await asyncio.to_thread(
            _changed, messages, parameters, lambda text: masker.mask(_sendable(text))
        )
        if instruction := masker.instruction():
            parameters = replace(
                parameters, instruction_parts=[*(parameters.instruction_parts or ()), InstructionPart(instruction)]
            )
        response = await self.wrapped.request(messages, settings, parameters)
        restored: ModelResponse = await asyncio.to_thread(with_texts, response, masker.restore)
        return restored


class MeteredModel(_RequestsOnly):
    """Books each request's likely cost against the owner's budget, and corrects that afterwards."""

    def __init__(self, wrapped: Model, db: Database, owner: str, meter: BudgetMeter) -> None:
        super().__init__(wrapped)
        self._db, self._owner, self._meter = db, owner, meter

    async def request(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters, /
    ) -> ModelResponse:
        tools = (f"{tool.description} {tool.parameters_json_schema}" for tool in parameters.function_tools)
        likely = Usage(likely_tokens(*_sent(messages, parameters), *tools), _LIKELY_OUTPUT)
        if (reservation := await self._db.write(self._meter.book, self._owner, likely)) is None:
            raise self._meter.used_up()
        try:
            with metrics.model_call("language"):
                response = await self.wrapped.request(messages, settings, parameters)
        except TimedOut:
            raise  # The reservation stands, as it does for a call that is cancelled.
        except ModelFailed:
            await self._db.write(self._meter.settle, reservation, None)
            raise
        await self._db.write(
            self._meter.settle, reservation, Usage(response.usage.input_tokens, response.usage.output_tokens)
        )
        return response


class BoundedModel(_RequestsOnly):
    """Keeps a request with its retries within a time, and raises each failure as a `ModelFailed`."""

    def __init__(self, wrapped: Model, provider: Provider, seconds: float) -> None:
        super().__init__(wrapped)
        self._endpoint, self._seconds = provider, seconds

    async def request(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters, /
    ) -> ModelResponse:
        request = partial(self.wrapped.request, messages, settings, parameters)
        return await self._endpoint.call(request, self._seconds, _sent(messages, parameters))


def _changed(
    messages: list[ModelMessage], parameters: ModelRequestParameters, change: Callable[[str], str]
) -> tuple[list[ModelMessage], ModelRequestParameters]:
    parts = parameters.instruction_parts and [
        replace(one, content=change(one.content)) for one in parameters.instruction_parts
    ]
    return [with_texts(message, change) for message in messages], replace(parameters, instruction_parts=parts)


def _sent(messages: list[ModelMessage], parameters: ModelRequestParameters) -> list[str]:
    return [*(part.content for part in parameters.instruction_parts or ()), *texts_in(messages)]


def _sendable(text: str) -> str:
    # Badly encoded mail leaves lone surrogates, which no request can carry.
    return without_secrets(text.encode(errors="replace").decode())
