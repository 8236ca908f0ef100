"""Reads a mail with the trained models: its kind, what it wants, and which of its dates binds the owner."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, get_args

import numpy as np

from mailwright.triage.judge import features, meaning, models
from mailwright.triage.judge.models import Floats, JudgeWeights
from mailwright.triage.judge.sample import Sample
from mailwright_core.inbox.judgement import Action, Deadline, Judgement, MailKind
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL
from mailwright_core.index.errors import EncoderUnavailable
from mailwright_core.observability.logs import log

QUESTIONS: dict[str, tuple[Any, ...]] = {
    "kind": get_args(MailKind),
    "action": (None, *get_args(Action)),
    "folder": ("other", "authorities", "finance", "orders", "travel"),
    "urgent": (False, True),
}
"""What is asked of each mail, with the possible answers. A mail's scores stand in this order."""
COLUMNS = dict(
    zip(QUESTIONS, (slice(*ends) for ends in pairwise([0, *accumulate(map(len, QUESTIONS.values()))])), strict=True)
)
PROBE = "Könnten Sie den Vertrag bis Freitag unterschreiben?"

_OPENING_SENTENCES, _LATER_SENTENCES = 14, 8
_MAX_WANTED = 3
_BINDS_FROM, _URGENT_FROM, _FOLDER_FROM = 0.4, 0.5, 0.6


@dataclass(frozen=True)
class Scores:
    """The models' raw scores. Each list has the linear model's and then, with an encoder, the network's."""

    mail: list[Floats]
    read: list[int]
    """The numbers of the sentences that were read closely."""
    sentences: list[Floats]
    dates: Floats
    meaning: str = ""


class Judge:
    """Judges by the words alone while it has no encoder, or another model than it was trained with."""

    def __init__(self, encoder: Encoder | None = None, weights: JudgeWeights | None = None) -> None:
        self._encoder, self._given = encoder, weights

    @property
    def weights(self) -> JudgeWeights:
        return self._given or models.load()

    def prepare(self) -> None:
        """Download and load the encoder, so that no mail waits for that."""
        with suppress(EncoderUnavailable):  # It says so again when it is used.
            if self._encoder:
                self._encoder.prepare()
        if trouble := self.trouble():
            log.warning("mail is judged by its words alone", error=trouble)

    def trouble(self) -> str | None:
        """Return what keeps the encoder from being used. Nothing is downloaded."""
        try:
            return None if self._fits else f"It needs the embedding model {DEFAULT_MODEL}."
        except EncoderUnavailable as error:
            return str(error)

    def read(self, sample: Sample) -> Judgement:
        scores = self.scores(sample)
        answers = {name: self._mixed(name, [one[part] for one in scores.mail]) for name, part in COLUMNS.items()}
        wanted = dict(zip(scores.read, self._mixed("sentence", scores.sentences)[:, 1].tolist(), strict=True))
        action, folder = 1 + int(answers["action"][1:].argmax()), int(answers["folder"].argmax())
        return Judgement(
            kinds={kind: round(float(one), 5) for kind, one in zip(QUESTIONS["kind"], answers["kind"], strict=True)},
            wanted=_wanted(sample, wanted),
            deadline=self._deadline(sample, scores, wanted),
            action=QUESTIONS["action"][action],
            action_chance=round(float(answers["action"][action]), 3),
            folder=QUESTIONS["folder"][folder if answers["folder"][folder] >= _FOLDER_FROM else 0],
            urgent=bool(answers["urgent"][1] >= _URGENT_FROM),
            meaning=scores.meaning,
        )

    def scores(self, sample: Sample) -> Scores:
        weights = self.weights
        every = np.stack(
            [weights.sentence.scores(features.of_sentence(sample, at)) for at in range(len(sample.sentences))]
        )
        # Of a long mail, the encoder reads the opening and those later sentences that look most like requests.
        later = _OPENING_SENTENCES + np.argsort(-every[_OPENING_SENTENCES:, 1], kind="stable")[:_LATER_SENTENCES]
        read = sorted([*range(min(len(every), _OPENING_SENTENCES)), *later.tolist()])
        dates = np.array([weights.date.scores(features.of_date(sample, one)) for one in sample.dates], np.float32)
        by_words = weights.mail.scores(features.of_mail(sample))
        if not (tokens := self._tokens([sample.sentences[at] for at in read])):
            return Scores([by_words], read, [every[read]], dates)
        mail, sentences = weights.network.scores(tokens, np.fromiter(features.facts(sample).values(), np.float32))
        packed = meaning.packed(np.concatenate(tokens).mean(axis=0))
        return Scores([by_words, mail], read, [every[read], sentences], dates, packed)

    def _mixed(self, question: str, scores: Sequence[Floats]) -> Floats:
        return softmax(np.tensordot(self.weights.mix[f"{question} {len(scores)}"], scores, 1))

    def _deadline(self, sample: Sample, scores: Scores, wanted: dict[int, float]) -> Deadline | None:
        if not sample.dates:
            return None
        factors = self.weights.mix[f"date {len(scores.mail)}"]
        chances = softmax(np.tensordot(factors, date_evidence(sample, scores, wanted), 1))[:, 1]
        binding = [pair for pair in zip(chances, sample.dates, strict=True) if pair[0] >= _BINDS_FROM]
        if not binding:
            return None
        _, best = max(binding, key=lambda pair: (pair[1].day is not None, pair[0]))
        hours = (one.time for _, one in binding if one.day and one.day == best.day and one.time)
        return Deadline(words=" ".join(best.text.split()), day=best.day, hour=best.time or next(hours, None))

    def _tokens(self, sentences: Sequence[str]) -> list[Floats]:
        return self._encoder.token_vectors(sentences) if self._encoder and not self.trouble() else []

    @cached_property
    def _fits(self) -> bool:
        if self._encoder is None:
            return False
        self._encoder.load()
        vector, expected = np.array(self._encoder.encode([PROBE], query=True)[0]), self.weights.probe
        return len(vector) == len(expected) and bool(vector @ expected > 0.98)


def date_evidence(sample: Sample, scores: Scores, wanted: dict[int, float]) -> list[Floats]:
    """Return what speaks for each date: the words around it, how much its sentence asks for, and a constant."""
    places = (sample.sentence_at(one.start) for one in sample.dates)
    asking = np.array([[0, 0 if at is None else wanted.get(at, 0)] for at in places], np.float32)
    return [scores.dates, asking, np.tile(np.array([0, 1], np.float32), (len(asking), 1))]


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return chances


def _wanted(sample: Sample, chances: dict[int, float]) -> tuple[str, ...]:
    """Return the likeliest sentence and the other likely ones. The subject stands on the card anyway."""
    ranked = sorted((at for at in chances if at), key=lambda at: -chances[at])[:_MAX_WANTED]
    return tuple(sample.sentences[at] for at in sorted(ranked) if at == ranked[0] or chances[at] >= 0.5)
