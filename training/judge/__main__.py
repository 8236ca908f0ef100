"""Trains the judge on the examples, writes its weights, and reports on the examples that are held out.

make judge            trains and reports
make judge ONLY=report  reports on the weights as they are
"""

import sys
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from mailwright.triage.judge import features, models
from mailwright.triage.judge.judge import PROBE, QUESTIONS, Judge
from mailwright.triage.judge.models import JudgeWeights
from mailwright_core import settings
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL
from training.judge import calibration, examples, linear, network, report

SEED = 1
_MAX_SENTENCES = 22
_RUN, _EVERY = 50, 8


def fit(some, encoder, chance):
    answers = [{name: QUESTIONS[name].index(answer) for name, answer in one.answers.items()} for one in some]
    by_question = [[one[name] for one in answers] for name in QUESTIONS]
    mail = linear.fit([features.of_mail(one.sample) for one in some], by_question, 20)

    wanting = [one for one in some if one.wants]
    sentences = [features.of_sentence(one.sample, at) for one in wanting for at in range(len(one.sample.sentences))]
    sentence = linear.fit(sentences, [[each for one in wanting for each in one.wanted()]], 3)
    dates = [features.of_date(one.sample, mention) for one in wanting for mention in one.sample.dates]
    date = linear.fit(dates, [[each for one in wanting for each in one.binding()]], 3)

    encoded = [_encoded(one, its, encoder) for one, its in zip(some, answers, strict=True)]
    probe = np.float32(encoder.encode([PROBE])[0])
    return JudgeWeights(mail, sentence, date, network.fit(encoded, chance), probe, {})


def _encoded(example, answers, encoder):
    tokens = encoder.token_vectors(example.sample.sentences[:_MAX_SENTENCES])
    facts = np.fromiter(features.facts(example.sample).values(), np.float32)
    return network.Encoded([one.astype(np.float16) for one in tokens], facts, answers, example.wanted()[: len(tokens)])


def train(encoder):
    chance = np.random.default_rng(SEED)
    every = [examples.read(examples.with_fewer_hints(row, chance)) for row in examples.load("train-*.jsonl")]
    # Runs of examples are set aside, and not single ones, since neighbours are often variations on one matter.
    aside = [one for at, one in enumerate(every) if at // _RUN % _EVERY == 0]
    rest = [one for at, one in enumerate(every) if at // _RUN % _EVERY]
    print(f"Training on {len(rest)} examples, and calibrating on {len(aside)}.", flush=True)
    first = fit(rest, encoder, chance)
    mix = calibration.fit(Judge(encoder, first), aside) | calibration.fit(Judge(None, first), aside)
    print(f"Training again on all {len(every)}.", flush=True)
    replace(fit(every, encoder, chance), mix=mix).save(models.FILE)


def main():
    encoder = Encoder(settings.model_folder(), DEFAULT_MODEL)
    encoder.prepare()
    if sys.argv[1:] != ["report"]:
        with threadpool_limits(1):  # Sums that are split over threads round differently from machine to machine.
            train(encoder)
    held_out = list(map(examples.read, examples.load("held-out-*.jsonl")))
    report.show("With the encoder", Judge(encoder), held_out)
    report.show("By the words alone", Judge(), held_out)


if __name__ == "__main__":
    main()
