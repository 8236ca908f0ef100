"""The interface of whatever turns text into vectors."""

from collections.abc import Sequence
from typing import Protocol


class Encoding(Protocol):
    """An encoder. Every method blocks, and may be called from any thread."""

    model: str

    def ready(self) -> bool:
        """Whether `encode` is worth trying."""

    def prepare(self) -> None:
        """Become ready, or raise `EncoderUnavailable`."""

    def redact(self, owner: str, text: str) -> str:
        """Return what this encoder may see of a text. It takes the whole, because a cut could hide what a number is."""

    def sees_attachments(self, owner: str, *, automatic: bool) -> bool:
        """Whether it may be given the text of attachments that were read so."""

    def encode(self, texts: Sequence[str], *, owner: str, query: bool = False) -> list[list[float]]:
        """Return one vector of length 1 for each passage of redacted text. Raises `EncoderUnavailable`."""
