"""Fits the network, by back-propagation with AdamW. `TokenNetwork.scores` is its forward pass for one text."""

from dataclasses import dataclass

import numpy as np

from mailwright_core.classifiers.models import TokenNetwork, softmax

HIDDEN, EPOCHS, BATCH = 320, 10, 32
RATE, DECAY, DROPOUT = 4e-3, 0.1, 0.5


@dataclass(frozen=True)
class Encoded:
    sentences: list
    """The token vectors of each."""
    facts: np.ndarray
    answers: dict
    """The number of the right answer to each question."""
    sentence_kinds: list


def fit(texts, questions, chance):
    """Fit a network. `questions` gives each one's number of answers and its share of the loss, "sentence" last."""
    *sizes, sentence_kinds = (size for size, _ in questions.values())
    width, outputs = texts[0].sentences[0].shape[1], sum(sizes)
    shapes = {
        "hidden_bias": HIDDEN,
        "text": (HIDDEN + len(texts[0].facts) + width, outputs),
        "text_bias": outputs,
        "sentence": (HIDDEN, sentence_kinds),
        "sentence_bias": sentence_kinds,
    }
    weights = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    weights["hidden"] = chance.normal(0, 0.1, (width, HIDDEN)).astype(np.float32)
    mean, variance = ({name: np.zeros_like(one) for name, one in weights.items()} for _ in range(2))
    batches = [
        part for _ in range(EPOCHS) for part in np.array_split(chance.permutation(len(texts)), len(texts) // BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        rate = RATE * max(0.02, 1 - step / len(batches)) * min(1, step / 10)
        for name, gradient in _gradients(
            TokenNetwork(**weights), [texts[at] for at in batch], questions, chance
        ).items():
            mean[name] = 0.9 * mean[name] + 0.1 * gradient
            variance[name] = 0.99 * variance[name] + 0.01 * gradient**2
            spread = np.sqrt(variance[name] / (1 - 0.99**step)) + 1e-8
            weights[name] -= rate * (mean[name] / spread + DECAY * weights[name])
    return TokenNetwork(**weights)


def _gradients(network, texts, questions, chance):
    sentences = [one for text in texts for one in text.sentences]
    tokens, lengths = np.concatenate(sentences, dtype=np.float32), [len(one) for one in sentences]
    counts = [len(text.sentences) for text in texts]
    by_token = tokens @ network.hidden + network.hidden_bias
    by_sentence, best_token = _maxima(by_token, lengths)
    by_text, best_sentence = _maxima(by_sentence, counts)

    text_gate, sentence_gate = (_gate(one, chance) for one in (by_text, by_sentence))
    means = np.stack([np.concatenate(text.sentences).mean(axis=0, dtype=np.float32) for text in texts])
    whole = np.hstack([by_text * text_gate, [text.facts for text in texts], means])
    scores, active = whole @ network.text + network.text_bias, by_sentence * sentence_gate
    parts = zip(list(questions)[:-1], np.hsplit(scores, np.cumsum([n for n, _ in questions.values()])), strict=False)
    errors = [questions[name][1] * _error(part, [text.answers[name] for text in texts]) for name, part in parts]
    text_error, wanted = np.hstack(errors) / len(texts), [one for text in texts for one in text.sentence_kinds]
    sentence_error = _error(active @ network.sentence + network.sentence_bias, wanted)
    sentence_error *= questions["sentence"][1] / len(texts)

    # A maximum passes its gradient on to the one row that gave it.
    units = np.arange(HIDDEN)
    to_sentences = sentence_error @ network.sentence.T * sentence_gate
    to_sentences[best_sentence, units] += text_error @ network.text[:HIDDEN].T * text_gate
    to_tokens = np.zeros_like(by_token)
    to_tokens[best_token, units] = to_sentences
    return {
        "hidden": tokens.T @ to_tokens,
        "hidden_bias": to_sentences.sum(axis=0),
        "text": whole.T @ text_error,
        "text_bias": text_error.sum(axis=0),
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


def _error(scores, answers):
    error = softmax(scores)
    error[np.arange(len(answers)), answers] -= 1
    return error
