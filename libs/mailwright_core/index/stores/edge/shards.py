"""The store itself, as the child process runs it."""

import json
import os
import shutil
from pathlib import Path
from typing import Any, cast

import qdrant_edge as edge
from qdrant_edge import UpdateOperation as Update

from mailwright_core.index.stores.interface import MOST_VECTORS, Keywords, Neighbour, Stamp, Vectors, Within
from mailwright_core.index.stores.points import (
    keywords_from,
    keywords_payload,
    messages_of,
    neighbours_from,
    passage_points,
    point_id,
    rarity_of,
)

_STAMP = "stamp.json"


class Shards:
    """Opens nothing before it is needed, so that even a damaged index can be reset."""

    def __init__(self, folder: Path) -> None:
        self.bloated = False
        """Optimising leaves the process with several times the memory that it needs; only exiting returns it."""
        self._folder = folder
        self._loaded: dict[str, edge.EdgeShard] = {}
        # Counting walks the mailbox, and every search asks.
        self._counts: dict[str, int] = {}

    def open(self, stamp: Stamp) -> Stamp:
        if not (self._folder / _STAMP).exists() or not self._path("keywords").exists():
            self.reset(stamp)
        return self._stamp()

    def reset(self, stamp: Stamp) -> None:
        self.close()
        (self._folder / _STAMP).unlink(missing_ok=True)
        for old in self._folder.glob("shards-*"):
            shutil.rmtree(old)
        draft = self._folder / f"{_STAMP}.partial"
        with draft.open("w") as file:
            json.dump(stamp, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._folder / _STAMP)
        words = edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)
        self._create("keywords", edge.EdgeConfig(sparse_vectors={"keywords": words}), indexed=["owner"])

    def put_keywords(self, messages: list[Keywords]) -> None:
        points = [
            edge.Point(
                point_id(each["owner"], each["message"]),
                {"keywords": edge.SparseVector(each["terms"], each["weights"])},
                keywords_payload(each),
            )
            for each in messages
        ]
        self._write("keywords", Update.upsert_points(points))

    def put_vectors(self, messages: list[Vectors]) -> None:
        if not self._exists("vectors"):
            size = len(messages[0]["vectors"][0])
            dense = edge.EdgeVectorParams(size, edge.Distance.Dot, datatype=edge.VectorStorageDatatype.Float16)
            self._create("vectors", edge.EdgeConfig(vectors={"vectors": dense}), indexed=["owner", "message"])
        points = [
            edge.Point(point, {"vectors": vector}, payload) for point, vector, payload in passage_points(messages)
        ]
        self._write("vectors", Update.upsert_points(points))

    def remove(self, owner: str, messages: list[str]) -> None:
        self._write("keywords", Update.delete_points([point_id(owner, message) for message in messages]))
        if self._exists("vectors"):
            self._write("vectors", Update.delete_points_by_filter(edge.Filter([_owned(owner), _among(messages)])))

    def remove_owner(self, owner: str) -> None:
        for name in filter(self._exists, ("keywords", "vectors")):
            self._write(name, Update.delete_points_by_filter(edge.Filter([_owned(owner)])))

    def count(self, owner: str) -> int:
        if owner not in self._counts:
            self._counts[owner] = self._shard("keywords").count(edge.CountRequest(filter=edge.Filter([_owned(owner)])))
        return self._counts[owner]

    def has_vectors(self, owner: str) -> bool:
        request = edge.ScrollRequest(limit=1, filter=edge.Filter([_owned(owner)]), with_payload=False)
        return self._exists("vectors") and bool(self._shard("vectors").scroll(request)[0])

    def dimension(self) -> int | None:
        if not self._exists("vectors"):
            return None
        points, _ = self._shard("vectors").scroll(edge.ScrollRequest(limit=1, with_vector=True))
        return len(cast(Any, points[0].vector)["vectors"]) if points else None

    def rarity(self, owner: str, terms: list[int]) -> list[float | None]:
        return [rarity_of(term, self._match(owner, [term], [1.0], limit=1, with_vector=True)) for term in terms]

    def by_keywords(self, owner: str, terms: list[int], weights: list[float], limit: int, within: Within) -> list[str]:
        without, among = within["without"], within["among"]
        found = self._match(owner, terms, weights, limit + len(without), among, with_payload=["message"])
        return messages_of(found, without)[:limit]

    def by_vector(self, owner: str, vector: list[float], limit: int, within: Within) -> list[Neighbour]:
        without, among = within["without"], within["among"]
        wanted = edge.Filter(
            [_owned(owner), _among(among)] if among else [_owned(owner)], must_not=[_among(without)] if without else []
        )
        return self._nearest(vector, limit, wanted)

    def similarities(self, owner: str, vector: list[float], messages: list[str]) -> list[Neighbour]:
        return self._nearest(vector, MOST_VECTORS * len(messages), edge.Filter([_owned(owner), _among(messages)]))

    def keywords_of(self, owner: str, messages: list[str], terms: list[int]) -> list[Keywords]:
        ids: list[edge.PointId] = [point_id(owner, message) for message in messages]
        return keywords_from(self._shard("keywords").retrieve(ids, with_payload=True, with_vector=True), terms)

    def optimize(self) -> None:
        for name in filter(self._exists, ("keywords", "vectors")):
            self.bloated |= self._shard(name).optimize()

    def close(self) -> None:
        self._counts.clear()
        while self._loaded:
            self._loaded.popitem()[1].close()

    def _match(
        self,
        owner: str,
        terms: list[int],
        weights: list[float],
        limit: int,
        among: list[str] | None = None,
        **parts: Any,
    ) -> list[edge.ScoredPoint]:
        # By their points, since only the vectors have an index of messages.
        chosen = [edge.HasIdCondition({point_id(owner, message) for message in among})] if among else []
        mailbox = edge.Filter([_owned(owner), *chosen])
        query = edge.Query.Nearest(edge.SparseVector(terms, weights), using="keywords")
        return self._shard("keywords").query(edge.QueryRequest(limit, query=query, filter=mailbox, **parts))

    def _nearest(self, vector: list[float], limit: int, within: edge.Filter) -> list[Neighbour]:
        if not self._exists("vectors"):
            return []
        query = edge.Query.Nearest(vector, using="vectors")
        found = self._shard("vectors").query(edge.QueryRequest(limit, query=query, filter=within, with_payload=True))
        return neighbours_from(found)

    def _write(self, name: str, update: Update) -> None:
        self._counts.clear()
        self._shard(name).update(update)
        self._shard(name).flush()

    def _exists(self, name: str) -> bool:
        return name in self._loaded or self._path(name).exists()

    def _shard(self, name: str) -> edge.EdgeShard:
        if name not in self._loaded:
            self._loaded[name] = edge.EdgeShard.load(str(self._path(name)))
        return self._loaded[name]

    def _create(self, name: str, config: edge.EdgeConfig, indexed: list[str]) -> None:
        """Built aside and renamed, so that a kill leaves a whole shard or none."""
        draft = self._path(f"{name}.partial")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        shard = edge.EdgeShard.create(str(draft), config)
        for field in indexed:
            shard.update(Update.create_field_index(field, edge.PayloadSchemaType.Keyword))
        shard.flush()
        shard.close()
        draft.rename(self._path(name))

    def _path(self, name: str) -> Path:
        # Named for the identity, so that a process whose index was deleted cannot write into its successor.
        return self._folder / f"shards-{self._stamp()['identity']}" / name

    def _stamp(self) -> Stamp:
        stamp: Stamp = json.loads((self._folder / _STAMP).read_bytes())
        return stamp


def _owned(owner: str) -> edge.FieldCondition:
    return edge.FieldCondition("owner", edge.MatchValue(owner))


def _among(messages: list[str]) -> edge.FieldCondition:
    return edge.FieldCondition("message", edge.MatchAny(messages))
