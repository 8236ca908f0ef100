"""Trains the judge on the examples, writes its weights, and reports on the examples that are held out.

With the argument "report" it only reports, on the weights as they are.
"""

import sys
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from mailwright.triage.judge import features, weights
from mailwright.triage.judge.judge import Judge
from mailwright.triage.judge.scores import QUESTIONS, SENTENCE_KINDS
from mailwright.triage.judge.weights import JudgeWeights
from mailwright_core.classifiers import models
from mailwright_core.index.encoder.trained import fingerprint
from training.fitting import linear, network
from training.fitting.encoder import RememberingEncoder
from training.judge import calibration, examples, report

SEED = 1
_MAX_SENTENCES = 22
_RUN, _EVERY = 50, 8
# How much each question counts in the network's loss.
_SHARES = {"kind": 1.0, "action": 0.3, "folder": 0.2, "urgent": 0.3, "sentence": 0.6}


def fit(some, encoder, chance):
    answers = [{name: QUESTIONS[name].index(answer) for name, answer in one.answers.items()} for one in some]
    by_question = [[one[name] for one in answers] for name in QUESTIONS]
    mail = linear.fit([features.of_mail(one.sample) for one in some], by_question, 20)

    # Junk asks too, and what it asks for is not marked.
    honest = [one for one in some if one.row["kind"] not in report.JUNK]
    sentences = [features.of_sentence(one.sample, at) for one in honest for at in range(len(one.sample.sentences))]
    sentence = linear.fit(sentences, [[each for one in honest for each in one.sentence_kinds()]], 3)
    wanting = [one for one in some if one.wants]
    dates = [features.of_date(one.sample, mention) for one in wanting for mention in one.sample.dates]
    date = linear.fit(dates, [[each for one in wanting for each in one.binding()]], 3)

    encoded = [_encoded(one, its, encoder) for one, its in zip(some, answers, strict=True)]
    sizes = {name: len(answers) for name, answers in (QUESTIONS | {"sentence": SENTENCE_KINDS}).items()}
    questions = {name: (size, _SHARES[name]) for name, size in sizes.items()}
    return JudgeWeights(mail, sentence, date, network.fit(encoded, questions, chance), fingerprint(encoder), {})


def _encoded(example, answers, encoder):
    tokens = encoder.token_vectors(example.sample.sentences[:_MAX_SENTENCES])
    facts = np.fromiter(features.facts(example.sample).values(), np.float32)
    return network.Encoded(tokens, facts, answers, example.sentence_kinds()[: len(tokens)])


def train(rows, encoder):
    chance = np.random.default_rng(SEED)
    versions = [list(map(examples.read, examples.varied(row, chance))) for row in rows]
    # Runs of examples are set aside, and not single ones, since neighbours are often variations on one matter.
    aside = [some[0] for at, some in enumerate(versions) if at // _RUN % _EVERY == 0]
    rest = [one for at, some in enumerate(versions) if at // _RUN % _EVERY for one in some]
    print(f"Training without {len(aside)} of the {len(rows)} examples, to calibrate on those.", flush=True)
    first = fit(rest, encoder, chance)
    mix = calibration.fit(Judge(encoder, first), aside) | calibration.fit(Judge(None, first), aside)
    print("Training again on all of them.", flush=True)
    return replace(fit([one for some in versions for one in some], encoder, chance), mix=mix)


def main():
    encoder = RememberingEncoder()
    encoder.prepare()
    if sys.argv[1:] != ["report"]:
        with threadpool_limits(1):  # Sums that are split over threads round differently from machine to machine.
            models.save(weights.FILE, train(examples.load("train-*.jsonl"), encoder))
    held_out = list(map(examples.read, examples.load("held-out-*.jsonl")))
    report.show("With the encoder", Judge(encoder), held_out)
    report.show("By the words alone", Judge(), held_out)


if __name__ == "__main__":
    main()
