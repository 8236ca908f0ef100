"""Wraps a remote embedder for the index: it masks, keeps the budget, checks vectors and pauses after a failure."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from mailwright_core.db.database import Database, in_batches
from mailwright_core.errors import PermanentError
from mailwright_core.index.errors import EncoderUnavailable
from mailwright_core.llm import attachment_sharing, catalog, choices, known_names
from mailwright_core.llm.budget import BudgetMeter
from mailwright_core.llm.catalog import Usage, likely_tokens
from mailwright_core.llm.choices import ModelChoice
from mailwright_core.llm.embeddings.interface import Embedded, Embedder
from mailwright_core.llm.embeddings.openai import OpenAiEmbedder
from mailwright_core.llm.embeddings.vertex import VertexEmbedder
from mailwright_core.llm.failures import pause_after
from mailwright_core.llm.interface import ModelFailed
from mailwright_core.observability import metrics
from mailwright_core.privacy import without_secrets
from mailwright_core.retrying import retried_blocking
from mailwright_core.settings import Settings

REST_SECONDS = 60
_HOSTED_SECONDS = 30
_HOSTED_REQUESTS_AT_ONCE = 8


class _OverBudget(ModelFailed):
    """One owner's budget is used up. The embedder works, so other owners may go on searching."""


class RemoteEncoder:
    def __init__(self, db: Database, embedder: Embedder, meter: BudgetMeter, *, hosted: bool) -> None:
        self.model = meter.model
        self._db, self._embedder, self._meter, self._hosted = db, embedder, meter, hosted
        self._failure: ModelFailed | None = None
        self._rest_until = 0.0

    def ready(self) -> bool:
        return time.monotonic() >= self._rest_until

    def prepare(self) -> None:
        if self._failure and not self.ready():
            raise self._unavailable(self._failure)

    def redact(self, owner: str, text: str) -> str:
        text = without_secrets(text.encode(errors="replace").decode())
        if not self._hosted:
            return text
        with self._db.reading() as tx:
            masker = known_names.masker(tx, owner)
        return masker.mask(text)

    def sees_attachments(self, owner: str, *, automatic: bool) -> bool:
        with self._db.reading() as tx:
            return not self._hosted or attachment_sharing.is_allowed(tx, owner, automatic=automatic)

    def encode(self, texts: Sequence[str], *, owner: str, query: bool = False) -> list[list[float]]:
        if not isinstance(self._failure, _OverBudget):
            self.prepare()
        ask = partial(self._metered, owner, query=query)
        try:
            with ThreadPoolExecutor(_HOSTED_REQUESTS_AT_ONCE if self._hosted else 1, "embedder") as threads:
                batches = list(threads.map(ask, in_batches(texts, self._embedder.batch)))
        except ModelFailed as failure:
            self._failure, self._rest_until = failure, time.monotonic() + REST_SECONDS
            raise self._unavailable(failure) from None
        return [vector for batch in batches for vector in batch]

    def check(self) -> int:
        """Embed one harmless word, and return the length of its vector."""
        try:
            return len(self._unit_vectors(self._embed(["Hello"], query=True), 1)[0])
        except ModelFailed as failure:
            raise self._unavailable(failure) from None

    def close(self) -> None:
        self._embedder.close()

    def _metered(self, owner: str, texts: Sequence[str], *, query: bool) -> list[list[float]]:
        likely, used = Usage(likely_tokens(*texts)), None
        with self._db.writing() as tx:
            booking = self._meter.book(tx, owner, likely)
        if booking is None:
            raise _OverBudget(self._meter.used_up())
        try:
            with metrics.model_call("embedding"):
                embedded = self._embed(texts, query=query)
                used = Usage(embedded.tokens) if embedded.tokens else likely
                return self._unit_vectors(embedded, len(texts))
        finally:
            with self._db.writing() as tx:
                self._meter.settle(tx, booking, used)

    def _embed(self, texts: Sequence[str], *, query: bool) -> Embedded:
        embed = partial(self._embedder.embed, texts, query=query)
        try:
            # Someone waits for a query, and keywords will do.
            return embed() if query else retried_blocking(embed, pause_after)
        except ModelFailed as failure:
            raise self._embedder.vendor.quoted(failure, *texts) from None

    def _unit_vectors(self, embedded: Embedded, expected: int) -> list[list[float]]:
        """Check the vectors, and scale them to length 1. Shortened ones, and some servers', come unscaled."""
        vectors, host = embedded.vectors, self._embedder.vendor.host
        if len(vectors) != expected:
            raise ModelFailed(f"{host} did not return one vector for each text")
        lengths = [math.hypot(*vector) for vector in vectors]
        if len({len(vector) for vector in vectors}) > 1 or not all(0 < length < math.inf for length in lengths):
            raise ModelFailed(f"{host} returned vectors that cannot be used")
        return [[value / length for value in vector] for vector, length in zip(vectors, lengths, strict=True)]

    def _unavailable(self, failure: ModelFailed) -> EncoderUnavailable:
        return EncoderUnavailable(f"There are no vectors from {self.model}: {failure}.")


def remote_encoder(db: Database, settings: Settings) -> RemoteEncoder | None:
    """Return the remote encoder, or None unless the setting embedding_model names a provider."""
    provider, colon, model = (settings.embedding_model or "").partition(":")
    if not colon or provider not in ("anthropic", "gemini", "vertex", "openai"):
        return None
    choice = ModelChoice(provider, model)
    hosted = choices.is_hosted(settings, choice)
    embedder: Embedder
    if provider == "vertex" and model:
        embedder = VertexEmbedder(choices.vertex(settings), model)
    elif provider == "openai" and model:
        seconds = _HOSTED_SECONDS if hosted else settings.own_model_seconds
        embedder = OpenAiEmbedder(choices.server(settings), model, seconds)
    else:
        raise PermanentError("MAILWRIGHT_EMBEDDING_MODEL must be vertex:MODEL, openai:MODEL, a hub id or a folder.")
    price = catalog.price(model, "embedding", settings.model_prices) if hosted else catalog.FREE
    return RemoteEncoder(db, embedder, BudgetMeter(str(choice), price, settings.daily_budget), hosted=hosted)
