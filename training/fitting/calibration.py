"""Finds the factors that mix models' scores into calibrated probabilities."""

import numpy as np
from scipy.optimize import minimize

from mailwright_core.classifiers.models import softmax

_PENALTY = 0.1


def factors_for(cases):
    """Fit them on cases, each of which has every model's rows of scores, and the right answer for each row."""
    evidence = np.concatenate([np.array(one, np.float64) for one, _ in cases], axis=1)
    right = np.eye(evidence.shape[2])[np.concatenate([answers for _, answers in cases]).astype(int)]

    def loss_and_gradient(factors):
        chances = softmax(np.tensordot(factors, evidence, 1))
        loss = -np.log((chances * right).sum(axis=1)).sum() + _PENALTY * factors @ factors
        return loss, np.tensordot(evidence, chances - right, 2) + 2 * _PENALTY * factors

    with np.errstate(divide="ignore"):  # A trial step can make the loss infinite, and is then shortened.
        return minimize(loss_and_gradient, np.zeros(len(evidence)), jac=True).x.astype(np.float32)
