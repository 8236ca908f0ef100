"""A strict stand-in for Anthropic's API. It speaks real HTTP from its own thread, so child processes can use it."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.standins.anthropic_rules import MODELS, RETIRED, objections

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


@dataclass
class Response:
    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


class AnthropicApi:
    """`requests` holds the JSON of each accepted call for a message; `refusals`, why any call was turned down."""

    key = "sk-ant-stand-in"

    def __init__(self):
        self.requests = []
        self.refusals = []
        self._once = deque()
        self._released = threading.Event()
        self.write("Thank you, that suits me.")
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def prompts(self):
        """The user text of each request."""
        return [request["messages"][-1]["content"] for request in self.requests]

    def write(self, body, gist="The sender asks a question."):
        """From now on answer with this draft. `body` may be a function of the request's JSON."""
        self.answer(lambda request: {"gist": gist, "body": body(request) if callable(body) else body})

    def answer(self, make, stop_reason="end_turn", times=None):
        """Answer with a JSON object, raw text, or None for no text; or with what a function makes of the request."""
        self._plan(lambda request: _message(request, make(request) if callable(make) else make, stop_reason), times)

    def fail(self, status, retry_after=None, error_code=None, times=None):
        """Fail the next `times` calls, or all of them until told otherwise."""
        headers = {} if retry_after is None else {"retry-after": str(retry_after)}
        self._plan(
            lambda request: _error(status, f"Could not handle {request['messages']}", error_code, headers), times
        )

    def reach_spend_cap(self):
        self.fail(429, error_code="enforced_spend_limit_reached")

    def serve_page(self, page):
        """Answer as a proxy's login page does."""
        self._plan(lambda _: Response(200, page), None)

    def hang_up(self, times=None):
        self._plan(lambda _: None, times)

    def stall(self):
        """Hold every answer back until `release`."""
        usual = self._usual
        self._released.clear()
        self._usual = lambda request: self._released.wait() and usual(request)

    def release(self):
        self._released.set()

    def close(self):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    def _plan(self, respond, times):
        if times is None:
            self._usual = respond
        else:
            self._once.extend([respond] * times)

    def respond(self, method, path, headers, content):
        if headers["authorization"] != f"Bearer {self.key}" and headers["x-api-key"] != self.key:
            return self._refuse(401, "invalid key")
        if headers["anthropic-version"] != VERSION:
            return self._refuse(400, "anthropic-version: unknown")
        if len(content) > LARGEST_REQUEST:
            return self._refuse(413, "request too large")
        if method == "GET" and (model := path.removeprefix("/v1/models/")) in MODELS | RETIRED:
            return _model(model)
        if (method, path) != ("POST", "/v1/messages"):
            return self._refuse(404, f"no such resource: {path}")
        request = json.loads(content)
        if request.get("model") not in MODELS:
            return self._refuse(404, f"model: {request.get('model')}")
        if objection := next(objections(request), None):
            return self._refuse(400, objection)
        self.requests.append(request)
        return (self._once.popleft() if self._once else self._usual)(request)

    def _refuse(self, status, reason):
        self.refusals.append(reason)
        return _error(status, reason)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        response = self.server.api.respond(self.command, self.path, self.headers, content)
        if response is None:
            return
        is_page = isinstance(response.body, str)
        payload = (response.body if is_page else json.dumps(response.body)).encode()
        headers = {"content-type": "text/html" if is_page else "application/json", "content-length": len(payload)}
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in (headers | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(payload)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


def _message(request, answer, stop_reason):
    """Like the current models, it thinks first."""
    content = [{"type": "thinking", "thinking": "", "signature": "c2lnbmVk"}]
    if answer is not None:
        content.append({"type": "text", "text": answer if isinstance(answer, str) else json.dumps(answer)})
    usage = {"input_tokens": len(json.dumps(request)) // 4, "output_tokens": len(json.dumps(content)) // 4}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"], "content": content}
    return Response(200, message | {"stop_reason": stop_reason, "stop_sequence": None, "usage": usage})


def _model(name):
    model = {"id": name, "type": "model", "display_name": name, "created_at": "2026-01-01T00:00:00Z"}
    return Response(200, model | {"lifecycle": "retired" if name in RETIRED else "active"})


def _error(status, message, error_code=None, headers=None):
    error = {"type": ERROR_TYPES.get(status, "api_error"), "message": message}
    if error_code:
        error["details"] = {"error_code": error_code}
    return Response(status, {"type": "error", "error": error, "request_id": "req_1"}, headers or {})


@pytest.fixture
def anthropic_api():
    api = AnthropicApi()
    yield api
    api.close()
