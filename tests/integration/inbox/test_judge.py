"""The judge with the real encoder."""

import pytest

from mailwright.app.home import opened
from mailwright.triage.judge.judge import Judge
from mailwright_core import settings as configuration
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL
from mailwright_core.workflows import memory
from tests.support.waiting import eventually
from training.judge import examples, report

HOURS = "The swimming pool is closed for cleaning next week, and opens again on the usual hours after that."
SAME_IN_GERMAN = "Das Schwimmbad ist nächste Woche wegen Reinigung geschlossen und öffnet danach wie gewohnt."
PITCH = (
    "Hello, we are a design agency and make logos for small firms like yours. "
    "Would you be interested in a quote from {}?"
)


@pytest.fixture(scope="module")
def judge():
    (encoder := Encoder(configuration.model_folder(), DEFAULT_MODEL)).prepare()
    return Judge(encoder)


@pytest.fixture
def settings(judge):
    return {"embedding_model": DEFAULT_MODEL}


def test_it_sorts_mail_that_it_has_not_seen(judge):
    rows = examples.load("held-out-*.jsonl")[::3]
    shares = report.shares([(row, report.verdict(judge, examples.read(row))) for row in rows])
    assert min(shares[one] for one in ("important mail shown", "frauds flagged")) >= 0.85
    assert max(shares[one] for one in ("other mail that gets one", "junk shown", "honest mail flagged")) <= 0.1


def test_a_correction_holds_for_the_same_news_from_another_sender_in_another_language(desk):
    desk.receive(HOURS, sender="Pool <no-reply@pool.example>", subject="Pool closed")
    desk.settle()
    desk.phone.user.say("/digest")
    desk.phone.tap(desk.phone.sees("Your mail in brief", "One by one"), "One by one")
    desk.phone.user.say("important", reply_to=desk.phone.sees("Pool closed", "Leave in the inbox"))
    eventually(lambda: desk.verdict("Pool closed").priority == "P2")
    desk.drain()

    desk.receive(SAME_IN_GERMAN, sender="Bad <no-reply@bad.example>", subject="Schwimmbad geschlossen")
    desk.receive("Ihr Paket wurde heute zugestellt.", sender="Post <no-reply@post.example>", subject="Zugestellt")
    assert (desk.verdict("Schwimmbad geschlossen").grounds, desk.verdict("Zugestellt").grounds) == ("similar", None)


def test_mail_like_what_the_owner_keeps_answering_gets_a_draft_until_that_is_forgotten(desk):
    def pitch(name):
        raw = desk.receive(
            PITCH.format(name), sender=f"{name} <hello@{name.lower()}.example>", subject=f"Logos by {name}"
        )
        return raw, desk.verdict(f"Logos by {name}")

    for name, (raw, verdict) in {name: pitch(name) for name in ("Alder", "Birch", "Cedar")}.items():
        assert not verdict.needs_reply
        desk.send_from_own_client("Please send a quote.", to=f"hello@{name.lower()}.example", answering=raw)
        desk.settle()
    assert pitch("Elm")[1].grounds == "like_answered"
    desk.write(memory.forget, desk.owner, None)
    assert not pitch("Fir")[1].needs_reply


def test_a_hosted_embedder_leaves_it_its_own_encoder_and_a_folder_allows_no_download(
    judge, openai_api, monkeypatch, tmp_path
):
    monkeypatch.setenv("MAILWRIGHT_OPENAI_URL", openai_api.url)
    troubles = []
    for model in ("openai:vectors", tmp_path):
        monkeypatch.setenv("MAILWRIGHT_EMBEDDING_MODEL", str(model))
        with opened() as home:
            home.assessor.judge.encoder.prepare()
            troubles.append(home.assessor.judge.encoder.trouble())
    assert troubles[0] is None
    assert "lacks config.json" in troubles[1]
