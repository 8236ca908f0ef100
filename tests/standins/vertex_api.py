"""A strict stand-in for Vertex AI, and for the endpoint that turns a user's credentials into a token."""

import json
import re
from urllib.parse import parse_qs

import pytest

from tests.standins.gemini_api import GeminiApi
from tests.standins.model_api import Response

PROJECT = "mail-project"
TOKEN = "ya29.stand-in"
# For each model: its full length, and how many texts a request may hold.
EMBEDDERS = {
    "gemini-embedding-001": (3072, 1),
    "gemini-embedding-2": (3072, 1),
    "text-multilingual-embedding-002": (768, 250),
}
_PATH = rf"/v1(?:beta1)?/projects/{PROJECT}/locations/[\w-]+/publishers/google/models/([^:/]+):(\w+)"


class VertexApi(GeminiApi):
    """`tasks` holds the task type of each embedded text."""

    key = "refresh-token"

    def __init__(self, folder):
        super().__init__()
        self.tasks = []
        self.credentials = folder / "credentials.json"
        self.save_credentials(self.key)

    @property
    def settings(self):
        return {"vertex_credentials": str(self.credentials), "vertex_project": PROJECT, "vertex_url": self.url}

    def save_credentials(self, refresh_token):
        user = {"type": "authorized_user", "client_id": "client", "client_secret": "secret"}
        grant = {"refresh_token": refresh_token, "token_uri": f"{self.url}/token"}
        self.credentials.write_text(json.dumps(user | grant))

    def respond(self, method, path, headers, content):
        if path == "/token":
            if parse_qs(content.decode()).get("refresh_token") != [self.key]:
                return Response(400, {"error": "invalid_grant"})
            return Response(200, {"access_token": TOKEN, "expires_in": 3600})
        if headers["authorization"] != f"Bearer {TOKEN}" or headers["x-goog-api-key"]:
            return self._refuse(401, "expected an OAuth 2 access token")
        if not (called := re.fullmatch(_PATH, path)):
            return self._refuse(403, f"permission denied on {path}")
        model, action, request = *called.groups(), json.loads(content)
        return self._embed(model, action, request) if model in EMBEDDERS else self._call(model, action, request)

    def _embed(self, model, action, request):
        if action == "predict":
            asked = [(one["content"], one.get("task_type")) for one in request["instances"]]
            config = request.get("parameters", {})
        elif action == "embedContent":
            config = request.get("embedContentConfig", {})
            asked = [(" ".join(part["text"] for part in request["content"]["parts"]), config.get("taskType"))]
        else:
            return self._refuse(400, f"{action}: one text a request")
        full, most = EMBEDDERS[model]
        if len(asked) > most or sum(len(text) for text, _ in asked) > 20_000:
            return self._refuse(400, "too many texts or tokens")
        if not all(text.strip() for text, _ in asked):
            return self._refuse(400, "the text content is empty")
        if model == "gemini-embedding-2" and any(task for _, task in asked):
            return self._refuse(400, "task_type: not supported")
        return self._accept({"action": action, "asked": asked, "length": config.get("outputDimensionality", full)})

    def _completion(self, request, text, stop_reason):
        if "asked" not in request:
            return super()._completion(request, text, stop_reason)
        self.tasks += [task for _, task in request["asked"]]
        vectors = self._vectors([text for text, _ in request["asked"]], request["length"])
        if request["action"] == "embedContent":
            embedding = {"embedding": {"values": vectors[0]}} if vectors else {}
            return embedding | {"usageMetadata": {"promptTokenCount": self.input_tokens}}
        statistics = {"token_count": self.input_tokens, "truncated": False}
        return {"predictions": [{"embeddings": {"values": one, "statistics": statistics}} for one in vectors]}


@pytest.fixture
def vertex_api(tmp_path_factory):
    api = VertexApi(tmp_path_factory.mktemp("vertex"))
    yield api
    api.close()
