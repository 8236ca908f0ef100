"""Fits the network, by back-propagation with AdamW. `TokenNetwork.scores` is its forward pass for one mail."""

from dataclasses import dataclass

import numpy as np

from mailwright.triage.judge.models import TokenNetwork
from mailwright.triage.judge.scores import COLUMNS, SENTENCE_KINDS, softmax

HIDDEN, EPOCHS, BATCH = 320, 10, 32
RATE, DECAY, DROPOUT = 4e-3, 0.1, 0.5
# How much each question counts in the loss.
SHARES = {"kind": 1.0, "action": 0.3, "folder": 0.2, "urgent": 0.3, "sentence": 0.6}


@dataclass(frozen=True)
class Encoded:
    sentences: list
    """The token vectors of each."""
    facts: np.ndarray
    answers: dict
    """The number of the right answer to each question."""
    sentence_kinds: list


def fit(mails, chance):
    width, outputs = mails[0].sentences[0].shape[1], max(part.stop for part in COLUMNS.values())
    shapes = {
        "hidden_bias": HIDDEN,
        "mail": (HIDDEN + len(mails[0].facts) + width, outputs),
        "mail_bias": outputs,
        "sentence": (HIDDEN, len(SENTENCE_KINDS)),
        "sentence_bias": len(SENTENCE_KINDS),
    }
    weights = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    weights["hidden"] = chance.normal(0, 0.1, (width, HIDDEN)).astype(np.float32)
    mean, variance = ({name: np.zeros_like(one) for name, one in weights.items()} for _ in range(2))
    batches = [
        part for _ in range(EPOCHS) for part in np.array_split(chance.permutation(len(mails)), len(mails) // BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        rate = RATE * max(0.02, 1 - step / len(batches)) * min(1, step / 10)
        for name, gradient in _gradients(TokenNetwork(**weights), [mails[at] for at in batch], chance).items():
            mean[name] = 0.9 * mean[name] + 0.1 * gradient
            variance[name] = 0.99 * variance[name] + 0.01 * gradient**2
            spread = np.sqrt(variance[name] / (1 - 0.99**step)) + 1e-8
            weights[name] -= rate * (mean[name] / spread + DECAY * weights[name])
    return TokenNetwork(**weights)


def _gradients(network, mails, chance):
    sentences = [one for mail in mails for one in mail.sentences]
    tokens, lengths = np.concatenate(sentences, dtype=np.float32), [len(one) for one in sentences]
    counts = [len(mail.sentences) for mail in mails]
    by_token = tokens @ network.hidden + network.hidden_bias
    by_sentence, best_token = _maxima(by_token, lengths)
    by_mail, best_sentence = _maxima(by_sentence, counts)

    mail_gate, sentence_gate = (_gate(one, chance) for one in (by_mail, by_sentence))
    means = np.stack([np.concatenate(mail.sentences).mean(axis=0, dtype=np.float32) for mail in mails])
    whole = np.hstack([by_mail * mail_gate, [mail.facts for mail in mails], means])
    scores, active = whole @ network.mail + network.mail_bias, by_sentence * sentence_gate
    errors = [_error(name, scores[:, part], [mail.answers[name] for mail in mails]) for name, part in COLUMNS.items()]
    mail_error, wanted = np.hstack(errors) / len(mails), [one for mail in mails for one in mail.sentence_kinds]
    sentence_error = _error("sentence", active @ network.sentence + network.sentence_bias, wanted) / len(mails)

    # A maximum passes its gradient on to the one row that gave it.
    units = np.arange(HIDDEN)
    to_sentences = sentence_error @ network.sentence.T * sentence_gate
    to_sentences[best_sentence, units] += mail_error @ network.mail[:HIDDEN].T * mail_gate
    to_tokens = np.zeros_like(by_token)
    to_tokens[best_token, units] = to_sentences
    return {
        "hidden": tokens.T @ to_tokens,
        "hidden_bias": to_sentences.sum(axis=0),
        "mail": whole.T @ mail_error,
        "mail_bias": mail_error.sum(axis=0),
        "sentence": active.T @ sentence_error,
        "sentence_bias": sentence_error.sum(axis=0),
    }


def _maxima(rows, lengths):
    """Return the maxima over each run of rows, and the rows that hold them."""
    starts = np.cumsum([0, *lengths[:-1]])
    best = np.stack([start + rows[start : start + n].argmax(axis=0) for start, n in zip(starts, lengths, strict=True)])
    return np.take_along_axis(rows, best, axis=0), best


def _gate(values, chance):
    """Return the factors of ReLU and dropout together."""
    return ((values > 0) & (chance.random(values.shape, np.float32) > DROPOUT)) / np.float32(1 - DROPOUT)


def _error(question, scores, answers):
    error = softmax(scores)
    error[np.arange(len(answers)), answers] -= 1
    return SHARES[question] * error
