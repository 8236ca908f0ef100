"""Finds the factors that mix the models' scores into calibrated probabilities, on examples that they have not seen."""

from collections import defaultdict

import numpy as np
from scipy.optimize import minimize

from mailwright.triage.judge.scores import QUESTIONS, softmax

_PENALTY = 0.1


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
    return {f"{name} {len(scores.mail)}": _factors(some) for name, some in cases.items()}


def _factors(cases):
    evidence = np.concatenate([np.array(one, np.float64) for one, _ in cases], axis=1)
    right = np.eye(evidence.shape[2])[np.concatenate([answers for _, answers in cases]).astype(int)]

    def loss_and_gradient(factors):
        chances = softmax(np.tensordot(factors, evidence, 1))
        loss = -np.log((chances * right).sum(axis=1)).sum() + _PENALTY * factors @ factors
        return loss, np.tensordot(evidence, chances - right, 2) + 2 * _PENALTY * factors

    return minimize(loss_and_gradient, np.zeros(len(evidence)), jac=True).x.astype(np.float32)
