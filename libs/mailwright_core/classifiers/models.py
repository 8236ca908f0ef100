"""Runs the two kinds of trained model, and stores them. `training/fitting` fits them."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mailwright_core.classifiers.features import Groups

Floats = NDArray[np.float32]


def hashes(features: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter((zlib.crc32(one.encode(errors="replace")) for one in features), np.uint32)


@dataclass(frozen=True)
class LinearModel:
    """Logistic regression on features that are weighted by their rarity (TF-IDF)."""

    keys: NDArray[np.uint32]
    """The sorted hashes of the features that it knows."""
    rarity: NDArray[np.float16]
    weights: NDArray[np.int8]
    scale: Floats
    """What each column of `weights` is to be multiplied by."""
    bias: Floats

    def vector(self, groups: Groups) -> tuple[NDArray[np.intp], Floats]:
        """Return the rows of the known features, and their values."""
        rows, values = [], []
        for weight, features in groups:
            keys = np.sort(hashes(features))
            places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            rows.append(known := places[self.keys[places] == keys])
            rarity = self.rarity[known].astype(np.float32)
            values.append(weight * rarity / (np.linalg.norm(rarity) or 1))
        return np.concatenate(rows), np.concatenate(values)

    def scores(self, groups: Groups) -> Floats:
        rows, values = self.vector(groups)
        scores: Floats = values @ self.weights[rows] * self.scale + self.bias
        return scores


@dataclass(frozen=True)
class TokenNetwork:
    """One hidden layer over the encoder's token vectors, with the maximum taken over each sentence and the text.

    The encoder's own mean says what a text is about. The maximum keeps the few words that say what it wants.
    """

    hidden: Floats
    hidden_bias: Floats
    text: Floats
    text_bias: Floats
    sentence: Floats
    sentence_bias: Floats

    def scores(self, sentences: Sequence[Floats], facts: Floats) -> tuple[Floats, Floats]:
        """Return the scores of the whole text, and those of each sentence."""
        pooled = np.stack([(tokens @ self.hidden).max(axis=0) for tokens in sentences])
        active = np.maximum(pooled + self.hidden_bias, 0)
        whole = np.concatenate([active.max(axis=0), facts, np.concatenate(sentences).mean(axis=0, dtype=np.float32)])
        return whole @ self.text + self.text_bias, active @ self.sentence + self.sentence_bias


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return chances


def save(file: Path, weights: object) -> None:
    """Write a dataclass whose fields are models, or dicts of arrays."""
    parts = {name: part if isinstance(part, dict) else vars(part) for name, part in vars(weights).items()}
    arrays = {f"{name}.{key}": array for name, part in parts.items() for key, array in part.items()}
    np.savez_compressed(file, allow_pickle=False, **arrays)


def load(file: Path) -> dict[str, dict[str, Any]]:
    """Return the arrays of each field that `save` wrote."""
    parts: dict[str, dict[str, Any]] = {}
    with np.load(file) as stored:
        for key in stored:
            name, _, array = key.partition(".")
            parts.setdefault(name, {})[array] = stored[key]
    return parts
