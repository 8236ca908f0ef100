"""Downloads, loads and runs the embedding model in this process."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mailwright_core.index.encoder.files import EMBEDDING
from mailwright_core.index.errors import EncoderUnavailable
from mailwright_core.observability import metrics

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from mailwright_core.index.encoder.session import ModelSession

RETRY_SECONDS = 300


class Encoder:
    def __init__(self, cache: Path, model: str) -> None:
        self.model = model
        self._cache = cache
        self._folder = EMBEDDING.built_folder(cache, model)
        self._session: ModelSession | None = None
        self._failure: str | None = None
        self._failed_at = 0.0
        # Two locks, so that encoding never waits for a download.
        self._building = threading.Lock()
        self._loading = threading.Lock()

    def ready(self) -> bool:
        return self._session is not None or self._folder.is_dir()

    def prepare(self) -> None:
        """Download and build the model unless it is on disk. A failure is repeated for a while, without trying."""
        with self._building:
            if self.ready():
                return
            if self._failure and time.monotonic() < self._failed_at + RETRY_SECONDS:
                raise EncoderUnavailable(self._failure)
            try:
                EMBEDDING.build_once(self._cache, self.model)
            except EncoderUnavailable as error:
                self._failure, self._failed_at = str(error), time.monotonic()
                raise

    def redact(self, owner: str, text: str) -> str:
        """Return the text as it is, since it never leaves this process."""
        return text

    def sees_attachments(self, owner: str, *, automatic: bool) -> bool:
        return True

    def encode(self, texts: Sequence[str], *, owner: str = "", query: bool = False) -> list[list[float]]:
        """Return a vector for each text, with the model that is on disk. A query only runs at a higher priority."""
        with metrics.model_call("embedding"):
            return self.load().encode(texts, urgent=query)

    def token_vectors(self, texts: Sequence[str]) -> list["NDArray[np.float32]"]:
        """Return the vectors of each text's tokens, of which `encode` gives the mean."""
        with metrics.model_call("embedding"):
            return self.load().token_vectors(texts)

    def load(self) -> "ModelSession":
        """Load the model that is on disk, once."""
        with self._loading:
            self._session = self._session or self._open()
            return self._session

    def _open(self) -> "ModelSession":
        if not self.ready():
            raise EncoderUnavailable(
                self._failure or "The embedding model has not been downloaded yet. That happens when mail is indexed."
            )
        from mailwright_core.index.encoder.session import ModelSession

        try:
            return ModelSession(self._folder)
        except Exception as error:  # onnxruntime's errors have no base of their own.
            raise EncoderUnavailable(
                f"The embedding model cannot be loaded ({type(error).__name__}). "
                f"Delete {self._folder}, and it will be fetched again."
            ) from error
