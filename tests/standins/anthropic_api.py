"""A strict stand-in for Anthropic's API."""

import json

import pytest

from tests.standins.anthropic_rules import MODELS, THINKING, objections
from tests.standins.model_api import ModelApi, Response
from tests.standins.tool_use import ToolChat

VERSION = "2026-10-21"
LARGEST_REQUEST = 32 * 2**20
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class AnthropicApi(ModelApi):
    key = "sk-ant-stand-in"
    done, cut_off, declined = "end_turn", "max_tokens", "refusal"
    workspace = None
    """Set for a key that belongs to no workspace: the one that requests have to name."""

    @property
    def prompts(self):
        return [_text(request["messages"][-1]["content"]) for request in self.requests]

    @property
    def systems(self):
        return [_text(request["system"]) for request in self.requests]

    @property
    def settings(self):
        return {"anthropic_api_key": self.key, "anthropic_base_url": self.url}

    def reach_spend_cap(self):
        self.fail(429, error_code="enforced_spend_limit_reached")

    def use_up_credit(self):
        self.say(400, "Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing.")

    def respond(self, method, path, headers, content):
        if headers["authorization"] != f"Bearer {self.key}" and headers["x-api-key"] != self.key:
            return self._refuse(401, "invalid key")
        if headers["anthropic-version"] != VERSION:
            return self._refuse(400, "anthropic-version: unknown")
        if len(content) > LARGEST_REQUEST:
            return self._refuse(413, "request too large")
        if (named := headers["anthropic-workspace-id"]) != self.workspace:
            fault = "is required for an identity-linked API key" if named is None else "must be a valid workspace ID"
            return self._refuse(400, f"anthropic-workspace-id {fault}")
        if (method, path.removesuffix("?beta=true")) != ("POST", "/v1/messages"):
            return self._refuse(404, f"no such resource: {path}")
        request = json.loads(content)
        if request.get("model") not in MODELS:
            return self._refuse(404, f"model: {request.get('model')}")
        if objection := next(objections(request), None):
            return self._refuse(400, objection)
        return self._accept(request)

    def _completion(self, request, text, stop_reason):
        """Like the current models, it thinks first."""
        content = [THINKING]
        if text is not None:
            content.append({"type": "text", "text": text})
        usage = {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"], "content": content}
        return message | {"stop_reason": stop_reason, "stop_sequence": None, "usage": usage}

    def _calling(self, request, calls, stop_reason):
        message, turn = self._completion(request, None, stop_reason or "tool_use"), len(request["messages"])
        for number, one in enumerate(calls):
            block = {"type": "tool_use", "id": f"toolu_{turn}_{number}", "name": one.name, "input": one.arguments}
            message["content"].append(block)
        return message

    def _tool_chat(self, request):
        first, *later = request["messages"]
        results = [_text(one["content"]) for turn in later for one in turn["content"] if one["type"] == "tool_result"]
        tools = {tool["name"]: tool["input_schema"] for tool in request["tools"]}
        return ToolChat(tools, _text(first["content"]), results, sum(one["role"] == "assistant" for one in later))

    def _error(self, status, message, retry_after=None, error_code=None):
        error = {"type": ERROR_TYPES.get(status, "api_error"), "message": message}
        if error_code:
            error["details"] = {"error_code": error_code}
        headers = {} if retry_after is None else {"retry-after": str(retry_after)}
        return Response(status, {"type": "error", "error": error, "request_id": "req_1"}, headers)


def _text(content):
    """A text, or the text blocks of a list."""
    return content if isinstance(content, str) else "\n\n".join(one["text"] for one in content if one["type"] == "text")


@pytest.fixture
def anthropic_api():
    api = AnthropicApi()
    yield api
    api.close()
