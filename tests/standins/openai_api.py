"""A strict stand-in for a server that speaks OpenAI's protocol. Like Ollama, it needs no key unless it is given one."""

import json
import re
import time

import pytest

from tests.standins.model_api import ModelApi, Response, schema_nodes
from tests.standins.tool_use import ToolChat, declaration_objections

# Sampling settings count as unknown fields.
FIELDS = {"model", "messages", "response_format", "stream", "tools", "tool_choice"}
DIMENSIONS = 64


class OpenAiApi(ModelApi):
    key = None
    done, cut_off, declined = "stop", "length", "content_filter"
    models = ("qwen3:latest", "nomic-embed-text:latest")
    limit = "max_tokens"
    """The one name that it takes for the limit on an answer's length."""
    takes_effort = True
    thinks = False
    """Like Ollama's models, it then thinks up to the limit unless it is told not to."""
    answer_field = "content"
    """LM Studio has "reasoning_content" for some models."""
    context = None
    """With a size, it counts tokens, and `overflow` says what it does with a longer prompt."""
    overflow = "cut"
    """Ollama does "cut" or, in newer versions, "halve"; "refuse" is LM Studio's way."""

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    @property
    def systems(self):
        return [request["messages"][0]["content"] for request in self.requests]

    @property
    def settings(self):
        return {"openai_url": f"{self.url}/v1"} | ({"openai_api_key": self.key} if self.key else {})

    def refuse_in_words(self):
        message = {"role": "assistant", "content": None, "refusal": "I cannot help with that."}
        self._plan(lambda request: Response(200, self._chat_completion(request, message, "stop")), None)

    def respond(self, method, path, headers, content):
        if headers["authorization"] != (self.key and f"Bearer {self.key}"):
            return self._refuse(401, "invalid key")
        if (method, path) == ("GET", "/v1/models"):
            return Response(200, {"object": "list", "data": [{"id": name} for name in self.models] or None})
        if method != "POST" or path not in ("/v1/chat/completions", "/v1/embeddings"):
            return Response(404, "404 page not found")
        request = json.loads(content)
        if not {request["model"], f"{request['model']}:latest"} & set(self.models):
            return self._refuse(404, f"model {request['model']} not found")
        if path == "/v1/embeddings":
            return self._accept(request) if all(request["input"]) else self._refuse(400, "input: must not be empty")
        if unknown := request.keys() - FIELDS - {self.limit, self.takes_effort and "reasoning_effort"}:
            refusal = self._refuse(400, "unsupported parameter", "unsupported_parameter")
            refusal.body["error"]["param"] = unknown.pop()
            return refusal
        if objection := next(objections(request), None):
            return self._refuse(400, objection)
        if self.context and self.overflow == "refuse" and tokens(request) > self.context:
            said = "The number of tokens to keep from the initial prompt is greater than the context length."
            return Response(400, {"error": said})
        return self._accept(request)

    def _completion(self, request, text, stop_reason):
        if "input" in request:
            vectors = self._vectors(request["input"], DIMENSIONS)
            data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
            return {"data": data[::-1], "usage": {"prompt_tokens": self.input_tokens}}
        message = {"role": "assistant", "content": ""} | {self.answer_field: text}
        if self.thinks and request.get("reasoning_effort") != "none":
            message, stop_reason = {"role": "assistant", "content": "", "reasoning": "Let me see."}, self.cut_off
        return self._chat_completion(request, message, stop_reason)

    def _calling(self, request, calls, stop_reason):
        turn, functions = len(request["messages"]), [(one.name, json.dumps(one.arguments)) for one in calls]
        made = [
            {"id": f"call_{turn}_{number}", "type": "function", "function": {"name": name, "arguments": arguments}}
            for number, (name, arguments) in enumerate(functions)
        ]
        message = {"role": "assistant", "content": None, "tool_calls": made}
        return self._chat_completion(request, message, stop_reason or "tool_calls")

    def _tool_chat(self, request):
        def said_by(role):
            return [one.get("content") for one in request["messages"] if one["role"] == role]

        tools = {one["function"]["name"]: one["function"]["parameters"] for one in request["tools"]}
        return ToolChat(tools, said_by("user")[0], said_by("tool"), len(said_by("assistant")))

    def _chat_completion(self, request, message, stop_reason):
        read, written = self._kept(request), min(self.output_tokens, request[self.limit])
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": request["model"],
            "system_fingerprint": "fp_ollama",
            "choices": [{"index": 0, "message": message, "finish_reason": stop_reason}],
            "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        }

    def _kept(self, request):
        if not self.context:
            return self.input_tokens
        if tokens(request) <= self.context:
            return tokens(request)
        return self.context if self.overflow == "cut" else self.context // 2 + 2

    def _error(self, status, message, retry_after=None, error_code=None):
        error = {"message": message, "type": "invalid_request_error", "param": None, "code": error_code}
        return Response(status, {"error": error}, {} if retry_after is None else {"retry-after": str(retry_after)})


def tokens(request):
    """A token for each word, and for each sign."""
    return sum(len(re.findall(r"\w+|\S", message.get("content") or "")) for message in request["messages"])


def objections(request):
    functions = [tool["function"] for tool in request.get("tools", ())]
    if bool(functions) == ("response_format" in request):
        yield "Mailwright asks for either a schema or tools: a model that judges or writes gets none"
    if len(functions) > 128 or ("tool_choice" in request and not functions):
        yield "tools: between 1 and 128 are allowed"
    yield from declaration_objections([(one["name"], one.get("parameters")) for one in functions])
    for schema in [one["parameters"] for one in functions if one.get("strict")]:
        yield from _strict_objections(schema)
    if "response_format" in request:
        yield from _strict_objections(request["response_format"]["json_schema"]["schema"])
    yield from _about_tool_turns(request["messages"])


def _about_tool_turns(messages):
    waiting = []
    for message in [*messages, {"role": "assistant"}]:
        if message["role"] == "tool" and message["tool_call_id"] in waiting:
            waiting.remove(message["tool_call_id"])
        elif message["role"] == "tool" or waiting:
            yield "messages: each of tool_calls must be followed by one tool message"
        for made in message.get("tool_calls", ()):
            waiting.append(made["id"])
            if not isinstance(made["function"]["arguments"], str):
                yield "tool_calls: arguments must be a string"


def _strict_objections(schema):
    for node in schema_nodes(schema):
        if "default" in node or ("$ref" in node and len(node) > 1):
            yield "schema: no defaults, and $ref must stand alone"
        if node.get("type") == "object" and node.get("additionalProperties") is not False:
            yield "schema: additionalProperties must be false"
        if node.get("properties", {}).keys() != set(node.get("required", ())):
            yield "schema: every field must be required"


@pytest.fixture
def openai_api():
    api = OpenAiApi()
    yield api
    api.close()
