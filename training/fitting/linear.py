"""Fits the linear models."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from mailwright_core.classifiers.models import LinearModel, hashes

_FEWEST_EXAMPLES = 3


def fit(features, questions, strength):
    """Fit one model. `questions` holds, for each question, the number of every example's answer."""
    seen = np.concatenate([hashes(group) for groups in features for _, group in groups])
    keys, counts = np.unique(seen, return_counts=True)
    keys, counts = keys[counts >= _FEWEST_EXAMPLES], counts[counts >= _FEWEST_EXAMPLES]
    model = LinearModel(keys, (1 + np.log(len(features) / counts)).astype(np.float16), None, None, None)
    rows, values = zip(*map(model.vector, features), strict=True)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.concatenate(values), np.concatenate(rows), starts), (len(features), len(keys)))

    weights, bias = [], []
    for answers in questions:
        fitted = LogisticRegression(C=strength, max_iter=150).fit(matrix, answers)
        # Of two answers, scikit-learn scores only the second.
        first = int(len(fitted.classes_) == 2)
        weights += [*np.zeros((first, len(keys))), *fitted.coef_]
        bias += [*np.zeros(first), *fitted.intercept_]
    weights = np.array(weights, np.float32).T
    scale = np.maximum(np.abs(weights).max(axis=0), 1e-6) / 127
    return replace(model, weights=np.round(weights / scale).astype(np.int8), scale=scale, bias=np.float32(bias))
