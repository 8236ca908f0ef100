"""Compiles the topic of a rule into kinds of mail and vectors, and tells whether a mail is about it."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from mailwright.triage.judge import meaning
from mailwright.triage.words import names_of
from mailwright_core import bundled
from mailwright_core.classifiers.models import Floats
from mailwright_core.inbox.judgement import Folder
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.index.encoder.trained import TrainedEncoder
from mailwright_core.learning.rules import TopicCondition
from mailwright_core.mail import topics
from mailwright_core.mail.message import Mail

ABOUT_FROM = 0.28
"""The cosine from which a mail is about a topic. benchmarks/rule_meanings.py calibrates and measures it."""

_SAME_TOPIC_FROM = 0.85
_DATA = bundled.toml(__package__, "broad_topics.toml")


def compiled(about: TopicCondition, encoder: TrainedEncoder) -> TopicCondition:
    """Return it with the kinds of mail that it names, and with vectors for the rest if the encoder works."""
    kinds = {term: _kind(term) for term in about.terms}
    others = [term for term, kind in kinds.items() if kind is None]
    vectors = _vectors(others, encoder) if others and not encoder.trouble() else []
    found = {
        "kinds": tuple(dict.fromkeys(filter(None, kinds.values()))),
        "vectors": tuple(map(meaning.packed, vectors)),
    }
    return about.model_copy(update=found)


def fits(about: TopicCondition, mail: Mail, verdict: Verdict) -> bool:
    its = verdict.judgement.meaning if verdict.judgement else ""
    return verdict.folder in about.kinds or about.stands_in(mail) or closeness(about, its) >= ABOUT_FROM


def closeness(about: TopicCondition, its_meaning: str) -> float:
    return max((meaning.cosine(one, its_meaning) for one in about.vectors), default=0.0)


def _kind(term: str) -> Folder | None:
    return next((folder for folder in get_args(Folder) if topics.occurs(term, names_of(folder))), None)


def _vectors(terms: Sequence[str], encoder: TrainedEncoder) -> list[Floats]:
    """Return a vector for each term, and for each part of those that are broad."""

    def encoded(texts: Sequence[str]) -> Floats:
        return _unit(np.stack([tokens.mean(axis=0) for tokens in encoder.tokens(texts)]))

    # All short texts lie near each other, and so near every short mail, unless that direction is taken out.
    neutral = _unit(encoded(_DATA["neutral"]).mean(axis=0))

    def telling(texts: Sequence[str]) -> Floats:
        vectors = encoded(texts)
        return _unit(vectors - np.outer(vectors @ neutral, neutral))

    found, broad = [], telling(list(_DATA["parts"]))
    for vector in telling(terms):
        found.append(vector)
        for parts, cosine in zip(_DATA["parts"].values(), broad @ vector, strict=True):
            if cosine >= _SAME_TOPIC_FROM:
                found.extend(_unit(telling(parts) + vector))
    return found


def _unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled
