from dataclasses import replace

import numpy as np
import pytest

from mailwright_core.classifiers.models import softmax
from training.fitting import linear, network

QUESTIONS = {"kind": (6, 1.0), "urgent": (2, 0.3), "sentence": (3, 0.6)}


def mails(chance, count):
    """Mails that are requests if one token, anywhere, points along the first axis."""
    for number in range(count):
        sentences = [chance.normal(0, 0.3, (length, 8)).astype(np.float32) for length in (3, 6, 4)]
        asks, place = number % 2, chance.integers(3)
        sentences[place][1, 0] += 3 * asks
        answers = dict.fromkeys(QUESTIONS, 0) | {"kind": 0 if asks else 2}
        yield network.Encoded(sentences, np.zeros(2, np.float32), answers, [asks * (at == place) for at in range(3)])


def test_the_network_learns_what_one_token_says_and_the_same_seed_gives_the_same_weights():
    first, second = (
        network.fit(list(mails(np.random.default_rng(1), 640)), QUESTIONS, np.random.default_rng(2)) for _ in "12"
    )
    assert np.array_equal(first.hidden, second.hidden)
    for mail in mails(np.random.default_rng(3), 20):
        scores, by_sentence = first.scores(mail.sentences, mail.facts)
        assert scores[:6].argmax() == mail.answers["kind"]
        assert by_sentence.argmax(axis=1).tolist() == mail.sentence_kinds


def test_a_linear_model_scores_as_it_was_fitted_and_passes_over_unknown_features():
    features = [[(1.0, {word, "the"})] for word in ("pay", "thanks") * 5]
    model = linear.fit(features, [[1, 0] * 5], 20)
    assert softmax(model.scores([(1.0, {"pay", "unheard"})]))[1] > 0.9
    assert softmax(model.scores([(1.0, {"thanks"})]))[1] < 0.1
    assert replace(model, bias=0).scores([(1.0, {"unheard"})]) == pytest.approx([0, 0])
