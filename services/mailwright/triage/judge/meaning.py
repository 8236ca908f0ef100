"""Packs a mail's vector for storing, and tells how alike two mails are in meaning."""

import base64

import numpy as np
from numpy.typing import NDArray

# Between these cosines, two mails go from unrelated to the same matter.
_UNRELATED, _SAME = 0.6, 0.85


def packed(vector: NDArray[np.float32]) -> str:
    return base64.b64encode(np.round(127 * vector / np.abs(vector).max()).astype(np.int8).tobytes()).decode()


def cosine(one: str, other: str) -> float:
    """Compare two packed vectors. It is 0 if either is missing."""
    if not one or len(one) != len(other):
        return 0.0
    a, b = (np.frombuffer(base64.b64decode(each), np.int8).astype(np.float32) for each in (one, other))
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


def likeness(one: str, other: str) -> float:
    """Return a value from 0 to 1, which is 0 if either has no vector."""
    return float(np.clip((cosine(one, other) - _UNRELATED) / (_SAME - _UNRELATED), 0, 1))
