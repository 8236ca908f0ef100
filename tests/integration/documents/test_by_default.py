"""Attachments are read unasked, after the card and in idle time."""

import asyncio
import gzip
import os
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from mailwright.app.home import opened
from mailwright.enrich.documents import history, reading, wanted
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail import readable
from mailwright_core.messages import documents, indexing
from mailwright_core.owners import owners, preferences
from tests.integration.recovery.record import KEY
from tests.support import papers
from tests.support.waiting import eventually

ASKING = "Hello Olga,\n\nCould you look at these papers, please?"
BULK = {"sender": "Shop <news@shop.example>", "List-Unsubscribe": "<mailto:out@shop.example>", "Precedence": "bulk"}


def bill(word="shelves"):
    return {"bill.docx": papers.docx(papers.INVOICES["en"].replace("shelves", word))}


def found(desk, query):
    return desk.home.index.search(desk.owner, query, 5).hits


def test_the_card_comes_before_the_attachments_are_read_and_then_shows_them(desk, monkeypatch):
    may_read, read_all = threading.Event(), reading.read_all

    async def held_up(*arguments):
        await asyncio.to_thread(may_read.wait, 60)
        return await read_all(*arguments)

    monkeypatch.setattr(reading, "read_all", held_up)
    desk.receive(ASKING, files=bill() | {"torn.pdf": b"%PDF-1.7 and no more", "notes.odt": b"PK"})
    card = desk.card("bill.docx")
    assert "Amount" not in card.text

    may_read.set()

    eventually(lambda: "Amount: £1,234.56" in card.text)
    eventually(lambda: found(desk, "shelves"))
    assert "not read" not in card.text
    assert "Skipped" not in card.text
    assert len(desk.drafts()) == 1


def test_junk_is_not_read(desk):
    desk.receive("Our spring sale: 20% off everything!", files=bill(), subject="Sale", **BULK)
    assert desk.verdict("Sale").priority == "P4"
    desk.drain()
    (message,) = desk.stored()
    assert message.mail.documents == ()
    honest = Verdict(priority="P2", needs_reply=False, gist="", reason="asks")
    assert desk.read(wanted.unless_junk, message, honest)
    assert not desk.read(wanted.unless_junk, message, honest.but(suspicious=("lookalike",)))


def test_without_the_extra_nothing_is_read_and_nothing_is_said(desk, monkeypatch):
    monkeypatch.setattr(readable, "has_extra", lambda: False)
    desk.receive(ASKING, files=bill())
    card = desk.card("bill.docx")
    desk.drain()
    assert desk.stored()[0].mail.documents == ()
    assert "Read attachments" not in card.buttons
    assert "[documents]" not in card.text


def test_history_is_read_in_idle_time_resumes_and_raises_no_card(new_desk, monkeypatch):
    desk = new_desk
    for word in ("walnut", "larch"):
        desk.receive("For your records.", files=bill(word), subject=f"Papers {len(word)}")
    desk.receive("Our spring sale!", files=bill("plywood"), subject="Sale", **BULK)
    desk.connect()
    desk.start(without=["enrich"])
    eventually(lambda: len(desk.stored()) == 3 and desk.read(history._is_idle))

    def step():
        asyncio.run(history.step(desk.home.db, {}))
        return sum(bool(one.mail.documents) for one in desk.stored())

    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(indexing, "is_importing", lambda tx: True)
        assert step() == 0
    desk.prefer(attachments="ask")
    assert step() == 0
    desk.prefer(attachments="local")
    monkeypatch.setattr(history, "MAILS_A_STEP", 1)
    assert step() == 1

    monkeypatch.setattr(history, "POLL_SECONDS", 0.1)
    desk.stop()
    desk.start()

    eventually(lambda: found(desk, "walnut") and found(desk, "larch"))
    assert not found(desk, "plywood")
    assert all(one.mail.was_read_unasked for one in desk.stored() if one.mail.documents)
    assert not any(desk.read(documents.personal_of, one) for one in desk.stored())


@pytest.mark.parametrize(
    ("stored", "kept"),
    [
        (None, "local"),
        ("{}", "never"),
        ('{"vision":true}', "never"),
        ('{"attachments":"ask"}', "ask"),
        ('{"attachments":"always"}', "always"),
    ],
)
def test_an_upgrade_keeps_what_may_have_been_chosen(stored, kept, monkeypatch):
    monkeypatch.setenv("MAILWRIGHT_SECRET_KEY", KEY)
    released = Path(__file__).parents[2] / "formats" / "0001" / "mailwright.db.gz"
    (file := Path(os.environ["MAILWRIGHT_HOME"]) / "mailwright.db").write_bytes(gzip.decompress(released.read_bytes()))
    with closing(sqlite3.connect(file)) as old, old:
        old.execute(*(("UPDATE preferences SET chosen = ?", [stored]) if stored else ("DELETE FROM preferences",)))

    with opened() as home, home.db.writing() as tx:
        (owner,) = owners.everyone(tx)
        assert preferences.change(tx, owner.id, brief=True).attachments == kept
        assert preferences.of_owner(tx, owner.id).attachments == kept
