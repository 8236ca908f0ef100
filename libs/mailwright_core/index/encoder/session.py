"""Runs a converted model on onnxruntime."""

import os
import sys
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mailwright_core.index import free_memory
from mailwright_core.index.encoder import tokens
from mailwright_core.index.encoder.files import GRAPH, WORD_VECTORS

T = TypeVar("T")

_MAX_THREADS = 8
_NICENESS = 10


class ModelSession:
    """A loaded model. Each call has its own threads, one for a text, so a query never queues behind history."""

    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime  # type: ignore[import-untyped, unused-ignore]

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._graph = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        self._words = _Table(folder / WORD_VECTORS)
        self._tokens_of = tokens.load(folder)
        free_memory.trim()  # Loading leaves tens of MB.

    def encode(self, texts: Sequence[str], *, urgent: bool) -> list[list[float]]:
        """Return one vector of length 1 for each text."""
        return _for_each(texts, self._vector, urgent=urgent)

    def token_vectors(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """Return for each text a matrix with a row for each of its tokens."""
        return _for_each(texts, self._tokens, urgent=True)

    def _vector(self, text: str) -> list[float]:
        mean = self._tokens(text).mean(axis=0)
        vector: list[float] = (mean / np.linalg.norm(mean)).tolist()
        return vector

    def _tokens(self, text: str) -> NDArray[np.float32]:
        # Badly encoded mail leaves lone surrogates, which the tokenizer refuses.
        ids = self._tokens_of(text.encode(errors="replace").decode())
        inputs = {"words": self._words.rows(ids).astype(np.float32)[None], "positions": np.arange(len(ids))[None]}
        vectors: NDArray[np.float32] = self._graph.run(None, inputs)[0][0]
        return vectors


def _for_each(texts: Sequence[str], encode: Callable[[str], T], *, urgent: bool) -> list[T]:
    distinct = list(dict.fromkeys(texts))
    count = min(os.cpu_count() or 1, _MAX_THREADS)
    with ThreadPoolExecutor(count, "encoder", initializer=None if urgent else _lower_priority) as threads:
        encoded = dict(zip(distinct, threads.map(encode, distinct), strict=True))
    return [encoded[text] for text in texts]


def _lower_priority() -> None:
    if sys.platform == "linux":  # Elsewhere it would lower the whole process, and not this thread alone.
        os.nice(_NICENESS)


class _Table:
    """The word vectors, read row by row. If mapped, the kernel would read ahead and soon hold all of them."""

    def __init__(self, path: Path) -> None:
        mapped = np.load(path, mmap_mode="r")
        self._start, self._row = mapped.offset, mapped.strides[0]
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)

    def rows(self, numbers: Sequence[int]) -> NDArray[np.float16]:
        read = b"".join([os.pread(self._file, self._row, self._start + self._row * number) for number in numbers])
        return np.frombuffer(read, np.float16).reshape(len(numbers), -1)
