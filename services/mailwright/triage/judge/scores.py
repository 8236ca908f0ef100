"""Holds the models' raw scores for a mail, and lines them up as the evidence on each question.

An answer's probability is the softmax of that evidence, weighted by factors that training has calibrated.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, get_args

import numpy as np

from mailwright.triage.judge.sample import Sample
from mailwright_core.classifiers.models import Floats, softmax
from mailwright_core.inbox.judgement import Action, MailKind

QUESTIONS: dict[str, tuple[Any, ...]] = {
    "kind": get_args(MailKind),
    "action": (None, *get_args(Action)),
    "folder": ("other", "authorities", "finance", "orders", "travel"),
    "urgent": (False, True),
}
"""What is asked of each mail, with the possible answers. A mail's scores stand in this order."""
SENTENCE_KINDS = (None, "request", "action")

_ENDS = list(pairwise([0, *accumulate(map(len, QUESTIONS.values()))]))
COLUMNS = {name: slice(*ends) for name, ends in zip(QUESTIONS, _ENDS, strict=True)}


@dataclass(frozen=True)
class Scores:
    """Each list of scores has the linear model's and then, with an encoder, the network's."""

    mail: list[Floats]
    read: list[int]
    """The numbers of the sentences that were read closely."""
    sentences: list[Floats]
    dates: Floats
    meaning: str = ""

    def for_question(self, name: str) -> list[Floats]:
        """For the kind, the one sentence that asks most counts too: a mail's topic must not talk a question away."""
        own = [one[COLUMNS[name]] for one in self.mail]
        if name != "kind":
            return own
        strongest = (chance for one in self.sentences for chance in softmax(one)[:, 1:].max(axis=0))
        for_each_kind = np.eye(len(QUESTIONS[name]), dtype=np.float32)
        return [*own, *(row * value for value in (1, *strongest) for row in for_each_kind)]

    def for_dates(self, sample: Sample) -> list[Floats]:
        """Return what speaks for each date: the words around it, and how much its sentence asks for."""
        places = [sample.sentence_at(one.start) for one in sample.dates]
        asking = (dict(zip(self.read, 1 - softmax(one)[:, 0], strict=True)) for one in self.sentences)
        values = [[1] * len(places), *([0 if at is None else one.get(at, 0) for at in places] for one in asking)]
        return [self.dates, *(np.outer(np.array(one, np.float32), np.array([0, 1], np.float32)) for one in values)]
