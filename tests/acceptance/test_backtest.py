"""`mailwright backtest`, `tone` and `lessons`, as an owner runs them."""

import json
import sys
from datetime import timedelta

import pytest

from mailwright.app.home import opened
from mailwright.cli import main
from mailwright_core.learning import lessons
from mailwright_core.mail.parse import parse
from tests.integration.compose.studio import MIRA, PRIYA, START, TOM, dated

ANSWER = "Hi Tom,\n\nThe large bowl costs €45 and weighs 950 grams.\n\nBest,\nMira"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["mailwright", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        said = capsys.readouterr()
        assert stop.value.code == status, said.err
        return [json.loads(line) for line in said.out.splitlines()] if "--json" in arguments else said.out + said.err

    return run


@pytest.fixture
def mailbox(run, tmp_path, monkeypatch):
    """Two answered mails. The price was known before Tom asked; the weight only afterwards."""
    german = dated("Hallo Mira,\n\nkommst du am Samstag zum Markt?", PRIYA, subject="Markt", day=1)
    asked = dated("Hi Mira,\n\nWhat does the large bowl cost, and what does it weigh?", subject="Bowl", day=5)
    letters = [
        dated("The large bowl will cost €45 from now on.", MIRA, PRIYA, subject="Prices"),
        german,
        dated("Guten Tag,\n\nja, ich komme gern zu Ihnen.", MIRA, PRIYA, answering=parse(german), day=2),
        asked,
        dated(ANSWER, MIRA, TOM, answering=parse(asked), day=6),
        dated("The large bowl does weigh 950 grams, whatever it may cost.", PRIYA, subject="Scales", day=7),
    ]
    (folder := tmp_path / "mail").mkdir()
    for number, raw in enumerate(letters):
        (folder / f"{number}.eml").write_bytes(raw)
    # An empty folder for a model leaves search by keywords.
    monkeypatch.setenv("MAILWRIGHT_EMBEDDING_MODEL", str(tmp_path))
    run("import", folder, "--me", "mira@example.org", "--all", "--quick")


@pytest.fixture
def claude(anthropic_api, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", anthropic_api.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", anthropic_api.url)
    anthropic_api.write(ANSWER)
    return anthropic_api


def teach(fact, day):
    with opened() as home:
        owner, when = home.owner("default").id, START + timedelta(days=day)
        with home.db.writing() as tx:
            lessons.put(tx, lessons.Lesson(f"{day:032}", owner, None, "tom@example.com", "fact", fact, fact, when))


def test_without_a_model_outlines_are_measured(run, mailbox):
    german, english, last = run("backtest", "--json")
    assert (german["language"], german["language_agrees"], german["tone_agrees"]) == ("de", True, False)
    assert (english["author"], english["real"], english["tone_agrees"]) == ("outline", ANSWER, True)
    assert (english["facts_used"], english["facts_in_context"], english["similarity"]) == (2, 1, 0)
    totals = last["totals"]
    assert (totals["language"], totals["tone"]) == ({"hits": 2, "of": 2}, {"hits": 1, "of": 2})
    assert (totals["written_by_model"]["hits"], totals["dollars"]) == (0, 0)


def test_model_sees_only_what_was_known_before_the_mail(run, mailbox, claude):
    teach("Bowls are thrown by hand.", day=4)
    teach("Bowls come in a box.", day=6)
    tried, last = run("backtest", "--limit", 1, "--json")
    (request,) = claude.prompts
    assert all(known in request for known in ("€45", "thrown by hand", "Today is Saturday, 2024-03-09"))
    assert not any(later in request for later in ("950", "in a box"))
    assert (tried["author"], tried["similarity"]) == ("model", 1)
    assert any("950" in warning for warning in tried["warnings"])
    assert last["totals"]["dollars"] == tried["dollars"] > 0


def test_report_shows_both_replies_and_leaves_nothing_behind(run, mailbox, claude):
    report = run("backtest", "--outlines")
    assert "│ [✎ Antwort]" in report
    assert "│ ja, ich komme gern zu Ihnen." in report
    assert "In your tone               1 of 2 (50%)" in report
    with opened() as home:
        assert (claude.requests, list(home.folder.glob("backtest*"))) == ([], [])


def test_mailbox_without_replies_is_explained(run):
    assert "mailwright import" in run("backtest", status=1)


def test_tone_that_is_set_is_used_until_it_is_removed(run, mailbox):
    run("tone", "set", "@Example.com", "formal")
    assert run("tone", "list", "--json") == [{"contact": "example.com", "tone": "formal"}]
    assert run("backtest", "-n", 1, "--json")[0]["tone"] == "formal"
    run("tone", "remove", "example.com")
    assert "No tone is set" in run("tone", "remove", "example.com", status=1)
    assert "formal" in run("tone", "set", "example.com", "rude", status=2)


def test_lesson_can_be_seen_and_forgotten(run):
    teach("Bowls are thrown by hand.", day=4)
    (lesson,) = run("lessons", "list", "--json")
    assert (lesson["contact"], lesson["text"]) == ("tom@example.com", "Bowls are thrown by hand.")
    run("lessons", "forget", lesson["id"])
    assert run("lessons", "list", "--json") == []
