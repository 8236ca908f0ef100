"""The index's public methods: adding, removing and searching."""

import secrets
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import islice
from pathlib import Path
from typing import cast

from mailwright_core.index import dense_vectors, keywords
from mailwright_core.index.documents import IndexDocument, SearchResult
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL
from mailwright_core.index.encoder.interface import Encoding
from mailwright_core.index.errors import EncoderUnavailable, IndexMismatch
from mailwright_core.index.queries import QueryVectors
from mailwright_core.index.search import search
from mailwright_core.index.stores.edge.client import EdgeClient
from mailwright_core.index.stores.interface import IndexStamp, SearchScope, Store, Vectors
from mailwright_core.index.stores.server.client import ServerClient

# Raise this when terms, passages or outlines change, so that old indexes are rebuilt and not misread.
FORMAT = 1
# A search waits for the write that is under way, so writes are kept short.
_KEYWORDS_BATCH = 250
_VECTORS_BATCH = 50
_LONGEST_QUERY = 10_000
PAGE_SIZE = 2000

Guard = Callable[[str | None], object]
"""Called before every use with the identity of the index, or None if there is none. It raises to refuse the use."""


class Index:
    """The search index of all owners. Every method blocks, and may be called from any thread."""

    def __init__(self, store: Store, encoder: Encoding, location: str = "", guard: Guard | None = None) -> None:
        self.location = location
        """Where it is kept, in words that can follow "The index is"."""
        self._guard = guard
        self._store = store
        self._encoder = encoder
        self._queries = QueryVectors(encoder)

    def add_keywords(self, docs: Iterable[IndexDocument]) -> None:
        """Make messages searchable by their words. Vectors that they already have stay."""
        for batch in _batches(docs, _KEYWORDS_BATCH):
            self._check_stamp()
            self._store.put_keywords([keywords.of_document(document) for document in batch])

    def add_vectors(self, docs: Iterable[IndexDocument]) -> None:
        """Make messages searchable by words and by meaning. After `EncoderUnavailable`, the words still are."""
        documents = list(docs)
        self.add_keywords(documents)
        # The vector of no text at all lies near too many queries.
        worded = [document for document in documents if _has_words(document)]
        if wordless := [one for one in documents if not _has_words(one)]:
            self._store.put_vectors([Vectors(owner=one.owner, message=one.message, vectors=[]) for one in wordless])
        for batch in _batches(worded, _VECTORS_BATCH):
            self._encoder.prepare()
            vectors = dense_vectors.of_documents(self._encoder, batch)
            self._check_stamp()
            self._check_dimension(vectors[0]["vectors"][0])
            self._store.put_vectors(vectors)

    def remove(self, owner: str, messages: Iterable[str]) -> None:
        if doomed := list(messages):
            self._stamp()
            self._store.remove(owner, doomed)

    def remove_owner(self, owner: str) -> None:
        self._stamp()
        self._store.remove_owner(owner)

    def purge(self) -> None:
        """Erase from the index's files what has been removed or replaced. Searches wait meanwhile."""
        self._stamp()
        self._store.purge()

    def size(self) -> int:
        """How many messages it holds, of all owners."""
        self._stamp()
        return self._store.size()

    def contents(self) -> list[tuple[str, str]]:
        """Return the owner and the id of every message that it holds."""
        self._stamp()
        held, start = self._store.contents(None, PAGE_SIZE)
        while start is not None:
            page, start = self._store.contents(start, PAGE_SIZE)
            held += page
        return [(owner, message) for owner, message in held]

    def forget_queries(self, owner: str) -> None:
        """Drop the vectors of their recent queries from this process's memory."""
        self._queries.forget(owner)

    def clear(self) -> None:
        """Empty the index for every owner, whatever state it is in."""
        self._store.reset(self._new_stamp())

    def search(
        self,
        owner: str,
        query: str,
        limit: int,
        *,
        without: Collection[str] = (),
        among: Collection[str] | None = None,
        words: str | None = None,
    ) -> SearchResult:
        """Return the best messages first. Never downloads the model, nor waits for that.

        `without` and `among` name messages. `words` are matched as keywords in the place of the query's own.
        """
        self._check_stamp()
        query = query.strip()[:_LONGEST_QUERY]
        if not query or limit < 1 or (among is not None and not among) or not self._store.count(owner):
            return SearchResult([])
        within = SearchScope(without=list(without), among=None if among is None else list(among))
        # The store looks for the words while the query is being encoded.
        with ThreadPoolExecutor(1, "query") as aside:
            encoding = aside.submit(copy_context().run, self._query_vector, owner, query)
            hits = search(self._store, owner, words or query, lambda: encoding.result()[0], limit, within)
            return SearchResult(hits, encoding.result()[1])

    def embed(self, texts: Sequence[str], owner: str) -> list[list[float]]:
        """Return a vector of length 1 for each text. A hosted model masks and bills by the owner."""
        return self._queries.of(owner, texts)

    def sees_attachments(self, owner: str, *, automatic: bool) -> bool:
        """Whether a query may hold the text of attachments, which a hosted encoder would be sent."""
        return self._encoder.sees_attachments(owner, automatic=automatic)

    def prepare_encoder(self) -> None:
        """Download and build the model unless it is on disk."""
        self._encoder.prepare()

    def encoder_ready(self) -> bool:
        return self._encoder.ready()

    def has_default_encoder(self) -> bool:
        """Whether vectors come from the default model, in this process, and it is on disk."""
        return isinstance(self._encoder, Encoder) and self._encoder.model == DEFAULT_MODEL and self._encoder.ready()

    def count(self, owner: str) -> int:
        """How many of the owner's messages can be found."""
        self._stamp()
        return self._store.count(owner)

    def identity(self) -> str:
        """Return an id that changes whenever the index is cleared or made anew."""
        return self._stamp()["identity"]

    def existing_identity(self) -> str | None:
        """Return the identity, or None if there is no index. It creates none, and does not ask the guard."""
        stamp = self._store.stamp()
        return stamp["identity"] if stamp else None

    def check(self) -> None:
        """Raise what would keep the index from working. A missing model does not."""
        self._check_stamp()
        self._store.count("")
        self._store.dimension()

    def close(self) -> None:
        self._store.close()

    def _query_vector(self, owner: str, query: str) -> tuple[list[float] | None, str | None]:
        """Return the vector, or the reason for going without."""
        try:
            if self._encoder.ready() and not self._store.has_vectors(owner):
                return None, "No mail has been indexed by meaning yet. `mailwright run` catches up on that."
            (vector,) = self.embed([query], owner)
        except EncoderUnavailable as error:
            return None, str(error)
        self._check_dimension(vector)
        return vector, None

    def _new_stamp(self) -> IndexStamp:
        return IndexStamp(identity=secrets.token_hex(16), model=self._encoder.model, format=FORMAT)

    def _stamp(self) -> IndexStamp:
        # Read every time, because another process may have cleared the index.
        found = self._store.stamp()
        if self._guard:
            self._guard(found["identity"] if found else None)
        return found or self._store.open(self._new_stamp())

    def _check_stamp(self) -> None:
        stamp = self._stamp()
        if stamp["format"] != FORMAT:
            raise IndexMismatch(f"format {stamp['format']}", f"format {FORMAT}")
        if stamp["model"] != self._encoder.model:
            raise IndexMismatch(f"the model {stamp['model']}", self._encoder.model)

    def _check_dimension(self, vector: list[float]) -> None:
        if (dimension := self._store.dimension()) not in (None, len(vector)):
            raise IndexMismatch(f"vectors of {dimension} dimensions", str(len(vector)))


def open_index(
    folder: Path,
    model_cache: Path,
    *,
    qdrant_url: str | None = None,
    qdrant_key: str | None = None,
    model: str = DEFAULT_MODEL,
    encoder: Encoding | None = None,
    location: str = "",
    guard: Guard | None = None,
) -> Index:
    """Create the index without touching disk or network. `model` is a hub id or a folder; `encoder` overrides it."""
    store = ServerClient(qdrant_url, qdrant_key) if qdrant_url else EdgeClient(folder)
    return Index(cast(Store, store), encoder or Encoder(model_cache, model), location, guard)


def _has_words(document: IndexDocument) -> bool:
    return bool(document.subject.strip() or document.text.strip())


def _batches(documents: Iterable[IndexDocument], size: int) -> Iterator[list[IndexDocument]]:
    rest = iter(documents)
    while batch := list(islice(rest, size)):
        yield batch
