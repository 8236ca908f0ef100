"""Gives a classifier the token vectors of the encoder that it was trained with, and of no other."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from mailwright_core.classifiers.models import Floats
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL
from mailwright_core.index.errors import EncoderUnavailable
from mailwright_core.observability.logs import log

_PROBE = "Könnten Sie den Vertrag bis Freitag unterschreiben?"


def fingerprint(encoder: Encoder) -> dict[str, Floats]:
    """Return what tells this model from another, however it is named."""
    return {"probe": np.array(encoder.encode([_PROBE], query=True)[0], np.float32)}


class TrainedEncoder:
    def __init__(self, encoder: Encoder | None, expected: Mapping[str, Floats]) -> None:
        self._encoder, self._expected = encoder, expected["probe"]

    def prepare(self) -> None:
        """Download and load the encoder, so that nothing waits for that."""
        with suppress(EncoderUnavailable):  # It says so again when it is used.
            if self._encoder:
                self._encoder.prepare()
        if trouble := self.trouble():
            log.warning("text is classified by its words alone", error=trouble)

    def trouble(self) -> str | None:
        """Return what keeps the encoder from being used. Nothing is downloaded."""
        try:
            return None if self._fits else f"It needs the embedding model {DEFAULT_MODEL}."
        except EncoderUnavailable as error:
            return str(error)

    def tokens(self, sentences: Sequence[str]) -> list[Floats]:
        """Return each sentence's token vectors, or nothing if there is `trouble`."""
        return self._encoder.token_vectors(sentences) if self._encoder and not self.trouble() else []

    @cached_property
    def _fits(self) -> bool:
        if self._encoder is None:
            return False
        self._encoder.load()
        vector = fingerprint(self._encoder)["probe"]
        return len(vector) == len(self._expected) and bool(vector @ self._expected > 0.98)
