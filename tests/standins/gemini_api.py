"""A strict stand-in for the Gemini API."""

import json
import re

import pytest

from tests.standins.model_api import ModelApi, Response, schema_nodes
from tests.standins.tool_use import ToolChat, declaration_objections

MODELS = {"gemini-3.5-flash-lite", "gemini-3.8-flash"}
STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}
# Sampling settings count as unknown fields.
FIELDS = {"contents", "systemInstruction", "generationConfig", "tools", "toolConfig"}
CONFIG = {"maxOutputTokens", "responseMimeType", "responseJsonSchema", "thinkingConfig", "responseModalities"}
KEYWORDS = {
    *("$id", "$defs", "$ref", "$anchor", "type", "format", "title", "description", "enum", "items", "prefixItems"),
    *("minItems", "maxItems", "minimum", "maximum", "anyOf", "oneOf", "properties", "additionalProperties", "required"),
}
THINKING_TOKENS = 150
SIGNATURE = "c2lnbmVk"


class GeminiApi(ModelApi):
    key = "AIza-stand-in"
    done, cut_off, declined = "STOP", "MAX_TOKENS", "SAFETY"

    @property
    def prompts(self):
        return [request["contents"][-1]["parts"][0]["text"] for request in self.requests]

    @property
    def systems(self):
        return [
            "\n\n".join(part["text"] for part in request["systemInstruction"]["parts"]) for request in self.requests
        ]

    @property
    def settings(self):
        return {"gemini_api_key": self.key, "gemini_url": self.url}

    def use_up_credit(self):
        self.say(429, "Your prepayment credits are depleted. Please go to AI Studio to manage your billing.")

    def block_prompt(self):
        body = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        self._plan(lambda _: Response(200, body | {"usageMetadata": {"promptTokenCount": self.input_tokens}}), None)

    def respond(self, method, path, headers, content):
        if headers["x-goog-api-key"] != self.key:
            return self._refuse(400, "API key not valid. Please pass a valid API key.", "API_KEY_INVALID")
        if not (called := re.fullmatch(r"/v1(?:beta)?/models/([^:/]+):(\w+)", path)):
            return self._refuse(404, f"no such resource: {path}")
        return self._call(*called.groups(), json.loads(content))

    def _call(self, model, action, request):
        if model not in MODELS or action != "generateContent":
            return self._refuse(404, f"models/{model} is not found, or is not supported for {action}")
        if objection := next(objections(request), None):
            return self._refuse(400, objection)
        return self._accept(request | {"model": model})

    def _completion(self, request, text, stop_reason):
        parts = [{"text": "Let me think.", "thought": True}, *([] if text is None else [{"text": text}])]
        usage = {
            "promptTokenCount": self.input_tokens,
            "candidatesTokenCount": self.output_tokens - THINKING_TOKENS,
            "thoughtsTokenCount": THINKING_TOKENS,
        }
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": stop_reason}
        candidate |= {"continuationToken": "bW9yZQ=="} if stop_reason == "CONTINUATION" else {}
        return {"candidates": [candidate], "usageMetadata": usage}

    def _calling(self, request, calls, stop_reason):
        """Of parallel calls, only the first is signed."""
        body = self._completion(request, None, stop_reason or self.done)
        first, *others = [{"functionCall": {"name": one.name, "args": one.arguments}} for one in calls]
        body["candidates"][0]["content"]["parts"] += [first | {"thoughtSignature": SIGNATURE}, *others]
        return body

    def _tool_chat(self, request):
        first, *later = request["contents"]
        responses = [one["response"] for turn in later for one in _parts(turn, "functionResponse")]
        results = ["\n".join(map(str, one.values())) for one in responses]
        step = sum(turn["role"] == "model" for turn in later)
        return ToolChat(dict(_declared(request)), first["parts"][0]["text"], results, step)

    def _error(self, status, message, retry_after=None, error_code=None):
        details = []
        if retry_after is not None:
            details.append({"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{retry_after}s"})
        if error_code:
            details.append({"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": error_code})
        error = {"code": status, "message": message, "status": STATUSES.get(status, "INTERNAL"), "details": details}
        return Response(status, {"error": error})


def objections(request):
    config = request.get("generationConfig", {})
    yield from (f"{name}: not supported" for name in (request.keys() - FIELDS) | (config.keys() - CONFIG))
    if not request.get("contents") or request["contents"][-1].get("role") != "user":
        yield "contents: must end with a turn of the user's"
    if {"thinkingBudget", "thinking_budget"} & config.get("thinkingConfig", {}).keys():
        yield "thinkingBudget: not supported"
    if "responseJsonSchema" in config and config.get("responseMimeType") != "application/json":
        yield "responseMimeType: required with a schema"
    yield from _about_tools(request)
    schemas = [config.get("responseJsonSchema", {}), *(schema or {} for _, schema in _declared(request))]
    for node in (node for schema in schemas for node in schema_nodes(schema)):
        yield from (f"schema: {keyword} is not supported" for keyword in node.keys() - KEYWORDS)
        if "$ref" in node and not all(keyword.startswith("$") for keyword in node):
            yield "schema: $ref must stand alone"


def _about_tools(request):
    if "tools" in request and "responseJsonSchema" in request.get("generationConfig", {}):
        yield "tools: Mailwright must offer none to a model that judges or writes"
    yield from declaration_objections(_declared(request))
    called = []
    for turn in request.get("contents", ()):
        if sorted(one["name"] for one in _parts(turn, "functionResponse")) != sorted(called):
            yield "contents: the function responses must equal the function calls of the turn before"
        calls = [part for part in turn["parts"] if "functionCall" in part]
        called = [part["functionCall"]["name"] for part in calls]
        if calls and calls[0].get("thoughtSignature") != SIGNATURE:
            yield "contents: a function call is missing its thought_signature"


def _declared(request):
    """Like any API of protocol buffers, it takes a field's name in either case."""
    functions = [one for tool in request.get("tools", ()) for one in tool["functionDeclarations"]]
    return [(one["name"], one.get("parametersJsonSchema") or one.get("parameters_json_schema")) for one in functions]


def _parts(turn, kind):
    return [part[kind] for part in turn["parts"] if kind in part]


@pytest.fixture
def gemini_api():
    api = GeminiApi()
    yield api
    api.close()
