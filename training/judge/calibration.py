"""Finds the factors that mix the models' scores into calibrated probabilities, on examples that they have not seen."""

from collections import defaultdict

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from mailwright.triage.judge.judge import COLUMNS, QUESTIONS, date_evidence, softmax


def fit(judge, examples):
    """Return the factors for one judge, which has an encoder or none."""
    scored = [(one, judge.scores(one.sample)) for one in examples]
    models, cases = len(scored[0][1].mail), defaultdict(list)
    for example, scores in scored:
        for name, part in COLUMNS.items():
            cases[name].append(
                ([one[None, part] for one in scores.mail], [QUESTIONS[name].index(example.answers[name])])
            )
        if example.wants:
            cases["sentence"].append((scores.sentences, np.take(example.wanted(), scores.read)))
    mix = {name: _factors(some) for name, some in cases.items()}

    dates = []
    for example, scores in scored:
        if example.wants and example.sample.dates:
            wanted = softmax(np.tensordot(mix["sentence"], scores.sentences, 1))[:, 1]
            evidence = date_evidence(example.sample, scores, dict(zip(scores.read, wanted, strict=True)))
            dates.append((evidence, example.binding()))
    return {f"{name} {models}": factors for name, factors in (mix | {"date": _factors(dates)}).items()}


def _factors(cases):
    scores = np.concatenate([np.array(evidence, np.float64) for evidence, _ in cases], axis=1)
    right = np.concatenate([answers for _, answers in cases]).astype(int)

    def loss(factors):
        return -log_softmax(np.tensordot(factors, scores, 1), axis=1)[np.arange(len(right)), right].mean()

    return minimize(loss, np.full(len(scores), 0.5)).x.astype(np.float32)
