"""`mailwright chat`."""

from datetime import UTC, datetime, time, timedelta

import pytest

from tests.support.letters import letter


@pytest.fixture
def mail(mailwright, tmp_path):
    mailwright.set(embedding_model=tmp_path)
    mailwright("prefer", "time_zone=UTC")
    (file := tmp_path / "mail.eml").write_bytes(letter(subject="Floor plan"))
    return file


def test_a_dry_run_names_each_line_and_changes_nothing(mailwright, mail):
    said = {
        "tell her yes but not before Thursday": "reply",
        "ja Mittwoch passt": "reply",
        "в архив": "archive",
        "це не шахраї?": "explain",
        "תעביר את זה לדנה": "forward",
        "don't archive this": "unsure",
        "Do NOT forward this to Dave": "unsure",
        "tmrw at 3": "snooze",
    }
    lines = mailwright.json("chat", "-", "--dry-run", "--about", mail, stdin="\n".join(said))
    assert {line["text"]: line["action"] for line in lines} == said
    tomorrow = datetime.combine(datetime.now(UTC).date() + timedelta(days=1), time(15), UTC)
    assert [line["when"] for line in lines] == [None] * 7 + [tomorrow.isoformat()]
    assert mailwright.json("search", "floor plan")[0]["hits"] == []


def test_lines_are_answered_in_order_and_none_is_a_key(mailwright, mail):
    mailwright("import", mail, "--me", "olga@example.org", "--quick")
    said = ["Sure, I will bring it on Monday.", "s", "send", "done", "undo", "what is still open in my inbox?"]
    words, _, send, done, undo, listed = mailwright.json("chat", "-", "--about", mail, stdin="\n".join(said))
    assert "Anna,\n\nSure, I will bring it on Monday.\n\n" in words["answer"]
    assert send["answer"].startswith("Typed words never send a mail.")
    assert (done["action"], done["answer"]) == ("done", "✅ Done: “Floor plan” from Anna Berg.")
    assert "is open as before" in undo["answer"]
    assert (listed["action"], "1. Anna Berg" in listed["answer"]) == ("list", True)


def test_the_open_conversation_has_buttons(mailwright, mail):
    printed = mailwright("chat", stdin="remind me to call the bank\n1\n/inbox\nq\n").stdout
    assert (
        printed.index("When shall I remind you") < printed.index("I will remind you") < printed.index("Your reminders")
    )


def test_about_names_what_is_wrong_with_its_file(mailwright, mail):
    mail.with_name("second.eml").write_bytes(letter())
    assert "takes one saved mail" in mailwright("chat", "done", "--about", mail.parent, status=1).stderr


def test_a_recording_that_cannot_be_heard_names_the_cause(mailwright, mail, tmp_path):
    mailwright.set(voice_model=tmp_path)
    [line] = mailwright.json("chat", "--voice", mail)
    assert (line["text"], line["action"], "lacks config.json" in line["answer"]) == ("", "unsure", True)
    assert "lacks config.json" in mailwright("chat", "--voice", mail, "--dry-run", status=1).stderr
    assert "either a text or a recording" in mailwright("chat", "done", "--voice", mail, status=2).stderr
