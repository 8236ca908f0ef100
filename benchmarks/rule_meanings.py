"""Measures how well a rule's topic finds mail by its meaning. Each topic, in five languages, meets each mail.

python benchmarks/rule_meanings.py

It prints what several thresholds give on the calibration set, and what the chosen one gives on the fresh set.
"""

import tomllib
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path
from typing import NamedTuple

from mailwright.triage import rule_topics
from mailwright.triage.judge.judge import Judge
from mailwright.triage.judge.sample import Sample
from mailwright.triage.relation import SenderRelation
from mailwright_core import settings
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL
from mailwright_core.learning import rule_words
from mailwright_core.learning.rules import TopicCondition
from mailwright_core.mail.parse import parse

SETS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Pair(NamedTuple):
    topic: str
    is_about: bool
    has_words: bool
    cosine: float


def pairs(judge, examples):
    mails = []
    for labels, subject, text in examples["mails"]:
        raw = EmailMessage()
        raw["From"], raw["Subject"] = "someone@example.net", subject
        raw.set_content(text)
        mail = parse(bytes(raw))
        mails.append((labels.split(), mail, judge.read(Sample.of(mail, SenderRelation(datetime.now(UTC)))).meaning))
    for topic, phrases in examples["topics"].items():
        for phrase in phrases:
            about = TopicCondition(text=phrase, terms=rule_words.alternatives(phrase))
            about = rule_topics.compiled(about, judge.encoder)
            for labels, mail, meaning in mails:
                if f"?{topic}" not in labels:
                    yield Pair(topic, topic in labels, about.stands_in(mail), rule_topics.closeness(about, meaning))


def show(name, some, threshold=rule_topics.ABOUT_FROM):
    def share(is_about):
        found = [one.has_words or one.cosine >= threshold for one in some if one.is_about == is_about]
        return f"{sum(found)} of {len(found)} ({sum(found) / len(found):.1%})"

    print(f"{name:24} found {share(True):22} other mail matched {share(False)}")


def main():
    (encoder := Encoder(settings.model_folder(), DEFAULT_MODEL)).prepare()
    calibration, fresh = (list(pairs(Judge(encoder), SETS[name])) for name in ("calibration", "fresh"))
    for threshold in (0.2, 0.24, 0.28, 0.32, 0.36):
        show(f"calibration, at {threshold}", calibration, threshold)
    show("fresh", fresh)
    show("fresh, by words alone", fresh, threshold=2)
    for topic in SETS["fresh"]["topics"]:
        show(f"  {topic}", [one for one in fresh if one.topic == topic])


if __name__ == "__main__":
    main()
