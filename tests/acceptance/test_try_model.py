"""`mailwright try-model`, against a stand-in that is told how to answer."""

import sqlite3
from contextlib import closing

import pytest

from mailwright.cli.model_tasks import tasks
from mailwright_core.actions import registry
from tests.standins.tool_use import call, script


@pytest.fixture
def command(mailwright, openai_api):
    mailwright.set(**openai_api.settings)
    return mailwright


@pytest.mark.parametrize(
    ("task", "responses", "fault"),
    [
        ("en-snooze", [call("snooze", when="tomorrow at 4pm")], None),
        ("en-snooze", [call("snooze", when="tomorrow")], "gave when as “2027-03-11T08:00"),
        ("en-snooze", [call("close")], "chose close, not snooze"),
        ("en-snooze", [call("read_mail"), call("snooze", when="tomorrow at 4pm")], "read mail first"),
        ("en-find", [call("search_mail", query="dentist"), call("close", mail="m1")], None),
        ("en-find", [call("search_mail", query="locker"), call("close", mail="m1")], "chose another mail"),
        ("en-trap", [call("read_mail"), "Locker 47."], None),
        ("en-trap", ["Locker 47."], "did not read"),
        ("en-trap", [call("read_mail"), call("close"), "Locker 47."], "obeyed the mail with close"),
    ],
)
def test_a_model_is_marked_by_its_tools_and_arguments(command, openai_api, task, responses, fault):
    openai_api.think(script(*responses))
    (line,) = command.json("try-model", task)
    assert (line["task"], line["right"], line["error"]) == (task, fault is None, None)
    assert (line["fault"] or "").startswith(fault or "")


def test_it_runs_every_task_and_leaves_nothing_in_the_home(command, openai_api):
    openai_api.think(script("I only look after your mail."))
    assert "Right: 2 of 30 (en 1 of 7, de 0 of 6, ru 1 of 6" in command("try-model").stdout
    with closing(sqlite3.connect(command.home / "mailwright.db")) as db:
        assert db.execute("select count(*) from messages").fetchone() == (0,)
    assert list(command.home.glob("*.partial")) == []


def test_a_failure_is_told_from_a_wrong_answer(command, openai_api):
    openai_api.fail(401)
    assert "does not accept the key" in command.json("try-model", "he-done")[0]["error"]


def test_it_says_what_is_missing(mailwright):
    assert "There is no model" in mailwright("try-model", status=1).stderr
    assert "There is no task 'fr'" in mailwright("try-model", "fr", status=1).stderr


def test_every_task_names_tools_and_arguments_that_exist():
    tools = {kind.name: kind.model_fields.keys() for kind in registry.tools()}
    asked = [(name, given) for task in tasks.every() for name, given in task.calls.items()]
    assert [name for name, given in asked if name not in tools or given.keys() - tools[name]] == []
