"""Tavily's search, as its SDK and its reference describe it. Unlike the real one, it has no keyless mode."""

import json

import pytest

from tests.standins.model_api import ModelApi, Response

_ALLOWED = {
    "query": lambda value: isinstance(value, str) and 1 < len(value.strip()) <= 400,
    "search_depth": lambda value: value in ("basic", "advanced", "fast", "ultra-fast"),
    "max_results": lambda value: type(value) is int and 0 <= value <= 20,
    "include_answer": lambda value: value in (True, False, "basic", "advanced"),
}


class TavilyApi(ModelApi):
    """It fails, stalls and hangs up as the models' stand-ins do. `credits` is what the searches have cost."""

    key = "tvly-dev-only-for-tests"

    def __init__(self):
        super().__init__()
        self.credits = 0
        self._known = {}
        self._plan(self._search, None)

    @property
    def queries(self):
        return [request["query"] for request in self.requests]

    def knows(self, words, answer, pages):
        """For a query with these words. `pages` are texts by their address."""
        self._known[words] = answer, pages

    def respond(self, method, path, headers, content):
        if (method, path) != ("POST", "/search"):
            return self._refuse(404, "Not Found")
        if headers.get("authorization") != f"Bearer {self.key}":
            return self._refuse(401, "Unauthorized: missing or invalid API key.")
        if headers.get("content-type") != "application/json":
            return self._refuse(422, "Input should be a valid dictionary")
        request = {"query": None} | json.loads(content)
        if wrong := [name for name, value in request.items() if name not in _ALLOWED or not _ALLOWED[name](value)]:
            return self._refuse(400, f"Invalid {wrong[0]}.")
        return self._accept(request)

    def _search(self, request):
        # Like any search engine, it answers even where it knows nothing.
        beside_the_point = "It is a leading provider of solutions.", {"https://other.example/": "Something else."}
        query = request["query"]
        answer, pages = next((known for words, known in self._known.items() if words in query), beside_the_point)
        results = [
            {"url": url, "title": text[:20], "content": text, "score": 0.9 / rank, "raw_content": None}
            for rank, (url, text) in enumerate(pages.items(), 1)
        ]
        self.credits += 2 if request.get("search_depth") == "advanced" else 1
        body = {
            "query": query,
            "answer": answer if request.get("include_answer") else None,
            "results": results[: request.get("max_results", 5)],
            "images": [],
            "follow_up_questions": None,
            "response_time": 0.5,
        }
        return Response(200, body)

    def _error(self, status, reason, retry_after=None, error_code=None):
        return Response(status, {"detail": {"error": reason}})


@pytest.fixture
def tavily_api(monkeypatch):
    api = TavilyApi()
    monkeypatch.setenv("TAVILY_API_KEY", api.key)
    monkeypatch.setenv("MAILWRIGHT_TAVILY_URL", api.url)
    yield api
    api.close()
