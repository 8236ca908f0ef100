"""The judge's trained parts, and the file that holds them. `make judge` writes it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mailwright_core.classifiers import models
from mailwright_core.classifiers.models import Floats, LinearModel, TokenNetwork

FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class JudgeWeights:
    mail: LinearModel
    sentence: LinearModel
    date: LinearModel
    network: TokenNetwork
    encoder: dict[str, Floats]
    """What `TrainedEncoder` recognises it by."""
    mix: dict[str, Floats]
    """For each question, with the encoder and without, the factors that make its scores calibrated."""


@cache
def load() -> JudgeWeights:
    parts = models.load(FILE)
    mail, sentence, date = (LinearModel(**parts[name]) for name in ("mail", "sentence", "date"))
    return JudgeWeights(mail, sentence, date, TokenNetwork(**parts["network"]), parts["encoder"], parts["mix"])
