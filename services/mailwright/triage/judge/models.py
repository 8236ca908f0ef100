"""The judge's trained parts, and the file that holds them. `make judge` writes it."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mailwright.triage.judge.features import Groups

Floats = NDArray[np.float32]

FILE = Path(__file__).with_name("weights.npz")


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
    """One hidden layer over the encoder's token vectors, with the maximum taken over each sentence and the mail.

    The encoder's own mean says what a text is about. The maximum keeps the few words that say what it wants.
    """

    hidden: Floats
    hidden_bias: Floats
    mail: Floats
    mail_bias: Floats
    sentence: Floats
    sentence_bias: Floats

    def scores(self, sentences: Sequence[Floats], facts: Floats) -> tuple[Floats, Floats]:
        """Return the scores of the mail, and those of each sentence."""
        pooled = np.stack([(tokens @ self.hidden).max(axis=0) for tokens in sentences])
        active = np.maximum(pooled + self.hidden_bias, 0)
        whole = np.concatenate([active.max(axis=0), facts, np.concatenate(sentences).mean(axis=0, dtype=np.float32)])
        return whole @ self.mail + self.mail_bias, active @ self.sentence + self.sentence_bias


@dataclass(frozen=True)
class JudgeWeights:
    mail: LinearModel
    sentence: LinearModel
    date: LinearModel
    network: TokenNetwork
    probe: Floats
    """The encoder's vector of `judge.PROBE`, which tells whether another encoder is the same model."""
    mix: dict[str, Floats]
    """For each question, with the encoder and without, the factors that make its scores calibrated."""

    def save(self, file: Path) -> None:
        parts = {name: vars(getattr(self, name)) for name in ("mail", "sentence", "date", "network")} | {
            "mix": self.mix
        }
        arrays = {f"{name}.{key}": array for name, part in parts.items() for key, array in part.items()}
        np.savez_compressed(file, allow_pickle=False, probe=self.probe, **arrays)


@cache
def load(file: Path = FILE) -> JudgeWeights:
    with np.load(file) as stored:

        def part(name: str) -> dict[str, Any]:
            return {key.partition(".")[2]: stored[key] for key in stored if key.startswith(f"{name}.")}

        mail, sentence, date = (LinearModel(**part(name)) for name in ("mail", "sentence", "date"))
        return JudgeWeights(mail, sentence, date, TokenNetwork(**part("network")), stored["probe"], part("mix"))
