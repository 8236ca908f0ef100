"""Claude, through the anthropic SDK."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import count
from typing import TYPE_CHECKING, TypeVar

from pydantic import ValidationError

from mailwright_core.models import claude_failures as failures
from mailwright_core.models.interface import ModelFailed, Shape

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic
    from anthropic.types import Message, OutputConfigParam

DEFAULT_WRITER = "claude-sonnet-5-6"

# Thinking counts against this limit too, and the newest models cannot turn it off.
_MAX_TOKENS = 8000
_WITHOUT_EFFORT = "claude-haiku-4"

_Result = TypeVar("_Result")


class Claude:
    """Every call ends within `seconds`, retries included."""

    def __init__(self, api_key: str, model: str, base_url: str | None, seconds: float) -> None:
        self._api_key = api_key.strip()
        self._model = model
        self._base_url = base_url
        self._seconds = seconds
        self._client: AsyncAnthropic | None = None
        self._opening = asyncio.Lock()

    async def answer(self, system: str, user: str, shape: type[Shape]) -> Shape:
        async def ask(client: "AsyncAnthropic") -> str:
            # Not `messages.parse`: it validates cut-off or refused text before the stop reason can be seen.
            message = await client.messages.create(
                model=self._model,
                max_tokens=_MAX_TOKENS,
                system=system,
                messages=[{"role": "user", "content": user}],
                output_config=self._output_config(shape),
            )
            return _finished_text(message)

        try:
            return shape.model_validate_json(await self._call(ask))
        except ValidationError:
            # The error quotes the answer, and with it the mail.
            raise ModelFailed(failures.MALFORMED) from None

    async def check(self) -> None:
        """Raise `ModelFailed` unless the key is accepted and the model is on offer. Costs no tokens."""

        async def look_up(client: "AsyncAnthropic") -> str:
            return (await client.models.retrieve(self._model)).lifecycle

        if await self._call(look_up) == "retired":
            raise ModelFailed(f"Anthropic has retired {self._model}; choose another model")

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    def _output_config(self, shape: type[Shape]) -> "OutputConfigParam":
        from anthropic import transform_schema

        config: OutputConfigParam = {"format": {"type": "json_schema", "schema": transform_schema(shape)}}
        if not self._model.startswith(_WITHOUT_EFFORT):
            config["effort"] = "low"
        return config

    async def _call(self, request: Callable[["AsyncAnthropic"], Awaitable[_Result]]) -> _Result:
        try:
            async with asyncio.timeout(self._seconds):
                deadline = asyncio.get_running_loop().time() + self._seconds
                return await self._retry(request, deadline)
        except TimeoutError:
            raise ModelFailed(f"Claude did not answer within {self._seconds:g} seconds") from None

    async def _retry(self, request: Callable[["AsyncAnthropic"], Awaitable[_Result]], deadline: float) -> _Result:
        client = await self._open()
        from anthropic import APIError

        attempts = count(1)
        while True:
            try:
                return await request(client)
            except APIError as error:
                pause = failures.pause_before_retry(error, next(attempts))
                if pause is None or asyncio.get_running_loop().time() + pause >= deadline:
                    raise ModelFailed(failures.cause(error, self._model)) from None
            except (ValueError, TypeError, AttributeError):
                # The SDK does not validate a 200, so a proxy's page in place of a message surfaces as one of these.
                raise ModelFailed(failures.NOT_THE_API) from None
            await asyncio.sleep(pause)

    async def _open(self) -> "AsyncAnthropic":
        async with self._opening:
            if self._client is None:
                self._client = await asyncio.to_thread(self._new_client)
            return self._client

    def _new_client(self) -> "AsyncAnthropic":
        """Runs in a thread, because importing the SDK takes seconds."""
        if not (self._api_key and self._api_key.isascii() and self._api_key.isprintable()):
            raise ModelFailed(failures.BAD_KEY)

        from anthropic import AsyncAnthropic
        from httpx2 import InvalidURL

        try:
            # The SDK's own retries sleep for as long as retry-after says, and its spans can be set to hold content.
            client = AsyncAnthropic(
                api_key=self._api_key, base_url=self._base_url or None, max_retries=0, open_telemetry=False
            )
        except InvalidURL:
            raise ModelFailed(failures.NOT_THE_API) from None
        _ = client.messages, client.models  # Each imports its modules on first use.
        return client


def _finished_text(message: "Message") -> str:
    if message.stop_reason != "end_turn":
        raise ModelFailed(failures.STOPPED.get(message.stop_reason, failures.UNFINISHED))
    text = "".join(block.text for block in message.content if block.type == "text")
    if not text.strip():
        raise ModelFailed(failures.EMPTY)
    return text
