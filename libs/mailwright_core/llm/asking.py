"""Asks one model for one answer of a given class, with no tools, and judges what comes back from any request."""

from pydantic_ai.messages import (
    BinaryContent,
    InstructionPart,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from mailwright_core.llm import output_schema
from mailwright_core.llm.failures import Flaw, Vendor
from mailwright_core.llm.interface import OutputT

# By the vendors' own words, which tell more than pydantic-ai's. Any other means that the model had not finished.
_STOPS: dict[str | None, Flaw | None] = {
    **dict.fromkeys(("end_turn", "STOP", "stop")),
    **dict.fromkeys(("max_tokens", "MAX_TOKENS", "CONTINUATION", "length"), "cut_off"),
    **dict.fromkeys(("schema_enforcement_failed", "MALFORMED_RESPONSE", "MALFORMED_FUNCTION_CALL"), "malformed"),
    "model_context_window_exceeded": "too_long",
    "prompt_cut": "prompt_cut",
}


async def ask(
    model: Model, vendor: Vendor, system: str, user: str, output: type[OutputT], picture: bytes | None = None
) -> OutputT:
    """Ask, and return the parsed answer. Raises `ModelFailed` if it was cut off or declined, even if it parses."""
    content: str | list[str | BinaryContent] = (
        [BinaryContent(picture, media_type="image/jpeg"), user] if picture else user
    )
    parameters = ModelRequestParameters(
        instruction_parts=[InstructionPart(system)],
        output_mode="native",
        output_object=OutputObjectDefinition(output.model_json_schema(), "answer", strict=True),
    )
    response = await model.request([ModelRequest([UserPromptPart(content)])], None, parameters)
    text = (response.text or "").strip()
    if (flaw := _flaw(response)) or not text:
        raise vendor.flawed(flaw or "empty")
    try:
        return output_schema.parse(text, output)
    except ValueError:
        raise vendor.flawed("malformed") from None


class CheckedModel(WrapperModel):
    """Raises `ModelFailed` for a response that was cut off or declined, so that none of its tool calls runs."""

    def __init__(self, wrapped: Model, vendor: Vendor) -> None:
        super().__init__(wrapped)
        self._vendor = vendor

    async def request(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters, /
    ) -> ModelResponse:
        response = await self.wrapped.request(messages, settings, parameters)
        stop = (response.provider_details or {}).get("finish_reason")
        if stop not in ("tool_use", "tool_calls") and (flaw := _flaw(response)):
            raise self._vendor.flawed(flaw)
        return response


def _flaw(response: ModelResponse) -> Flaw | None:
    stop = (response.provider_details or {}).get("finish_reason")
    if response.finish_reason == "content_filter":
        return "declined"
    return "empty" if stop is None and not response.parts else _STOPS.get(stop, "unfinished")
