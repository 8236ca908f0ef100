"""Calibrates the judge on examples that its models have not seen."""

from collections import defaultdict

import numpy as np

from mailwright.triage.judge.scores import QUESTIONS
from training.fitting.calibration import factors_for


def fit(judge, examples):
    """Return the factors for one judge, which has an encoder or none."""
    cases = defaultdict(list)
    for example in examples:
        scores = judge.scores(example.sample)
        for name, answers in QUESTIONS.items():
            evidence = np.array(scores.for_question(name))[:, None]
            cases[name].append((evidence, [answers.index(example.answers[name])]))
        if example.wants:
            cases["sentence"].append((scores.sentences, np.take(example.sentence_kinds(), scores.read)))
            cases["date"].append((scores.for_dates(example.sample), example.binding()))
    return {f"{name} {len(scores.mail)}": factors_for(some) for name, some in cases.items()}
