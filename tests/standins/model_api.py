"""What the stand-ins for models share. Each speaks real HTTP from its own thread, so child processes can use it."""

import json
import threading
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.standins.tool_use import Call


@dataclass
class Response:
    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


class ModelApi:
    """`requests` holds the JSON of each accepted call for an answer or vectors; `refusals`, why any was turned down.

    A vendor's stand-in adds `respond`, `_completion` and `_error`; its stop reasons `done`, `cut_off` and `declined`;
    `prompts` and `systems`, the texts of the requests; and the `settings` that point Mailwright at it. For tools, it
    adds `_tool_chat` and `_calling`.
    """

    input_tokens, output_tokens = 1000, 200
    """What each answer is billed as, thinking included."""

    def __init__(self):
        self.requests = []
        self.refusals = []
        self.embedded = []
        self.spoil = lambda vectors: vectors
        """Changes the vectors of a response."""
        self._once, self._mind = deque(), None
        self._released = threading.Event()
        self.write("Thank you, that suits me.")
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def write(self, body, gist="The sender asks a question."):
        """From now on answer with this draft. `body` may be a function of the request's JSON."""
        self.answer(lambda request: {"gist": gist, "body": body(request) if callable(body) else body})

    def answer(self, make, stop_reason=None, times=None):
        """Answer with a JSON object, raw text, or None for no text; or with what a function makes of the request."""

        def respond(request):
            answer = make(request) if callable(make) else make
            text = answer if answer is None or isinstance(answer, str) else json.dumps(answer)
            return Response(200, self._completion(request, text, stop_reason or self.done))

        self._plan(respond, times)

    @property
    def tool_chats(self):
        return [self._tool_chat(request) for request in self.requests if "tools" in request]

    def think(self, mind, stop_reason=None):
        """Answer requests that offer tools with what a function makes of their `ToolChat`: calls, a text or None."""

        def respond(request):
            chosen = mind(self._tool_chat(request))
            chosen = [chosen] if isinstance(chosen, Call) else chosen
            if isinstance(chosen, list):
                return Response(200, self._calling(request, chosen, stop_reason))
            return Response(200, self._completion(request, chosen, stop_reason or self.done))

        self._mind = respond

    def fail(self, status, retry_after=None, error_code=None, times=None):
        """Fail the next `times` calls, or all of them until told otherwise. Like a real error, it quotes the call."""
        self._plan(lambda request: self._error(status, f"Could not handle {request}", retry_after, error_code), times)

    def say(self, status, message, times=None):
        """Fail with this very message."""
        self._plan(lambda _: self._error(status, message), times)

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

    def _accept(self, request):
        self.requests.append(request)
        usual = self._mind if self._mind and "tools" in request else self._usual
        return (self._once.popleft() if self._once else usual)(request)

    def _refuse(self, status, reason, error_code=None):
        self.refusals.append(reason)
        return self._error(status, reason, error_code=error_code)

    def _vectors(self, texts, dimensions):
        """Bags of words, so that texts which share words lie near each other. They are not of length 1."""
        self.embedded += texts
        vectors = [[0.0] * dimensions for _ in texts]
        for vector, text in zip(vectors, texts, strict=True):
            for word in text.lower().split():
                vector[zlib.crc32(word.encode()) % dimensions] += 3
        return self.spoil(vectors)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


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


def schema_nodes(schema):
    yield schema
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    items = [schema["items"]] if "items" in schema else []
    for child in (*named, *items, *schema.get("anyOf", ()), *schema.get("allOf", ())):
        yield from schema_nodes(child)


def filled(schema, text):
    """A value of that shape, with this text in each string."""

    def fill(node):
        match node:
            case {"$ref": name}:
                return fill(schema["$defs"][name.rpartition("/")[2]])
            case {"enum": choices}:
                return choices[len(choices) // 2]
            case {"const": only}:
                return only
            case {"anyOf": choices}:
                return fill(choices[-1])
            case {"properties": fields}:
                return {name: fill(field) for name, field in fields.items()}
            case {"items": item}:
                return [1] if item.get("type") == "integer" else []
        return {"string": text, "boolean": True, "integer": 1, "number": 1, "null": None}[node["type"]]

    return fill(schema)
