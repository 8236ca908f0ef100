"""A model behind OpenAI's protocol for chat completions."""

import json
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from mailwright_core.models import shapes
from mailwright_core.models.catalog import Usage, likely_tokens
from mailwright_core.models.failures import Flaw
from mailwright_core.models.interface import ModelFailed
from mailwright_core.models.provider import MAX_TOKENS, Completion, Provider
from mailwright_core.models.server import Server, error_of

if TYPE_CHECKING:
    from httpx import AsyncClient, Response

# These servers hold the model to the schema, but most do not show it to the model.
_FORM = "\n\nAnswer with one JSON object that fits this schema:\n"
_STOPS: dict[str | None, Flaw | None] = {"stop": None, "length": "cut_off", "content_filter": "declined"}


class OpenAiCompatible(Provider["AsyncClient"]):
    """With an empty `model`, the server must offer just one."""

    def __init__(self, server: Server, model: str, seconds: float) -> None:
        super().__init__(server.vendor, model, seconds)
        self._server = server
        self._limit = "max_tokens"

    async def offered(self) -> list[str]:
        """The server's models, without those whose name says that they cannot write."""
        return await self._persist(self._offered)

    def _connect(self) -> "AsyncClient":
        import httpx

        with self._server.explained():
            return httpx.AsyncClient(**self._server.client_options(), timeout=httpx.Timeout(None, connect=10))

    async def _complete(self, client: "AsyncClient", system: str, user: str, shape: type[BaseModel]) -> Completion:
        model, schema = self.model or await self._only_model(client), shapes.schema(shape)
        system += _FORM + json.dumps(schema, ensure_ascii=False)
        request = {
            "model": model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
        }
        with self._server.explained():
            body = self._server.body(await self._post(client, request), model)
            choice = (body["choices"] or [{"message": {}, "finish_reason": "stop"}])[0]
            text, used = str(choice["message"].get("content") or ""), body.get("usage")
            return Completion(
                text,
                Usage(int(used["prompt_tokens"]), int(used["completion_tokens"]))
                if used
                else Usage(likely_tokens(system, user), likely_tokens(text)),
                "declined" if choice["message"].get("refusal") else _STOPS.get(choice["finish_reason"], "unfinished"),
            )

    async def _check(self, client: "AsyncClient") -> None:
        if not self.model:
            await self._only_model(client)
        elif not {self.model, f"{self.model}:latest"} & set(await self._offered(client)):
            raise self.vendor.refused(404, self.model)

    async def _disconnect(self, client: "AsyncClient") -> None:
        await client.aclose()

    async def _post(self, client: "AsyncClient", request: dict[str, Any]) -> "Response":
        """Ollama knows only the limit's old name, and OpenAI's reasoning models only the new one."""
        limit = self._limit
        response = await client.post("chat/completions", json=request | {limit: MAX_TOKENS})
        if response.status_code == 400 and error_of(response).get("param") == limit == "max_tokens":
            self._limit = "max_completion_tokens"
            return await self._post(client, request)
        return response

    async def _offered(self, client: "AsyncClient") -> list[str]:
        with self._server.explained():
            listed = self._server.body(await client.get("models"), "")["data"] or []
            return [one["id"] for one in listed if "embed" not in one["id"].lower()]

    async def _only_model(self, client: "AsyncClient") -> str:
        match await self._offered(client):
            case []:
                raise ModelFailed("the model server has no model to write with")
            case [only] if self._server.is_own(only) == self._server.is_own(""):
                return only
            case _:
                raise ModelFailed("name one of the server's models, as MAILWRIGHT_MIDDLE_MODELS=openai:NAME")
