"""The shipped weights, by the words alone. With the encoder they are tested in tests/integration/inbox."""

from datetime import date, time

import numpy as np
import pytest

from mailwright.triage.judge import meaning
from mailwright.triage.judge.judge import Judge
from mailwright.triage.judge.sample import Sample
from mailwright_core.mail.parse import parse
from tests.support.letters import letter
from tests.unit.triage.judging import OWNER, relation
from training.judge import examples, report


def read(text, subject="Office"):
    return Judge().read(Sample.of(parse(letter(text, subject=subject, to=OWNER.address)), relation()))


@pytest.fixture(scope="module")
def held_out():
    return [(row, report.verdict(Judge(), examples.read(row))) for row in examples.load("held-out-*.jsonl")]


@pytest.mark.parametrize("language", ["en", "de", "ru", "uk", "he"])
def test_it_sorts_mail_that_it_has_not_seen_in_each_language(held_out, language):
    shares = report.shares([one for one in held_out if one[0]["language"] == language])
    assert shares["important mail shown"] >= 0.88
    assert shares["junk shown"] <= 0.25
    assert shares["honest mail flagged"] <= 0.04


def test_no_held_out_example_is_trained_on():
    trained, held_out = ({row["text"] for row in examples.load(f"{one}-*.jsonl")} for one in ("train", "held-out"))
    assert len(trained) > 5000
    assert trained.isdisjoint(held_out)


@pytest.mark.parametrize(
    ("text", "day", "hour"),
    [
        ("Unsere Rechnung vom 3.2. ist offen. Geht der Betrag nicht bis zum 31.12. ein, klagen wir.", (12, 31), None),
        ("Your domain, registered on 2 May 2024, expires on Apr 1. Please renew it.", (4, 1), None),
        ("Ich brauche die Zahlen schon morgen Mittag statt am 8.4., geht das?", (3, 6), time(12)),
        ("Could you return the contract? The deadline is Monday.", (3, 10), None),
        ("Bitte schicken Sie uns die Belege. Frist: 20.3.", (3, 20), None),
        ("I am away until Friday. Please send the figures by the 12th.", (3, 12), None),
        ("Пришлите, пожалуйста, акт до 20 марта. Счёт мы выставили 1 марта.", (3, 20), None),
    ],
)
def test_it_picks_the_date_that_binds(text, day, hour):
    deadline = read(text).deadline
    assert (deadline.day, deadline.hour) == (date(2031, *day), hour)


def test_a_link_alone_makes_no_fraud():
    assert read("Could you fill in this form?\n\nhttps://stadt-koeln.de/antrag").kinds["scam"] < 0.3


def test_a_measure_is_no_date():
    assert read("Could you shorten the shelf by 3/4 of an inch?").deadline is None


def test_it_finds_the_request_at_the_end_of_a_long_mail():
    story = "The garden has done well this year, and the apples are nearly ripe. " * 40
    assert read(f"{story}Could you send me the address of your plumber?").wanted == (
        "Could you send me the address of your plumber?",
    )


@pytest.mark.parametrize("text", ["", "?", "😀", "1 " * 50_000, "a" * 200_000, "http://" * 20_000], ids=len)
def test_any_text_gets_probabilities(text):
    assert sum(read(text).kinds.values()) == pytest.approx(1, abs=1e-3)


def test_meanings_survive_packing_and_none_is_like_a_missing_one():
    one, other = (meaning.packed(vector) for vector in np.random.default_rng(1).normal(size=(2, 384)))
    assert [meaning.likeness(one, each) for each in (one, other, "")] == [1, 0, 0]
