"""Data and events of every released format open whole. Each folder here was recorded in its day."""

import gzip
import json
import os
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from mailwright.cli.backup import restore
from mailwright.cli.home import opened
from mailwright.cli.services import serving_in_thread
from mailwright_core.bus import deliveries, event_log
from mailwright_core.bus.routes import SUBSCRIPTIONS, TOPICS
from mailwright_core.mail.parse import parse
from mailwright_core.store import (
    accounts,
    contexts,
    drafts,
    files,
    forms,
    indexing,
    instructions,
    lessons,
    messages,
    owners,
    preferences,
    questions,
    research,
    rules,
    senders,
    tables,
    verdicts,
)
from mailwright_core.store.indexing import Level
from mailwright_core.store.migrations import HEAD
from tests.integration.recovery.record import KEY
from tests.waiting import eventually

SAMPLES = sorted(Path(__file__).parent.glob("[0-9]*"))
STALE = """The sample {} does not open whole.
If that format has not been released yet, record it again: .venv/bin/pytest tests/integration/recovery/record.py
If it has, leave the sample as it is: mend the code, or add a migration and record a sample of the new format."""


@pytest.fixture(params=SAMPLES, ids=lambda folder: folder.name)
def sample(request, monkeypatch, tmp_path):
    monkeypatch.setenv("MAILWRIGHT_SECRET_KEY", KEY)
    monkeypatch.setenv("MAILWRIGHT_EMBEDDING_MODEL", str(tmp_path))
    print(STALE.format(request.param.name))  # Shown with any failure.
    return request.param


def test_the_present_format_has_a_sample():
    assert HEAD in [folder.name for folder in SAMPLES], (
        "Record it: .venv/bin/pytest tests/integration/recovery/record.py"
    )


def test_its_events_are_read_and_lose_no_field(sample):
    events = json.loads((sample / "events.json").read_text())
    for topic, event in events.items():
        assert event.items() <= TOPICS[topic](**event).model_dump(mode="json").items(), STALE.format(sample.name)


def test_its_home_opens_with_every_row_and_works(sample):
    database = gzip.decompress((sample / "mailwright.db.gz").read_bytes())
    (Path(os.environ["MAILWRIGHT_HOME"]) / "mailwright.db").write_bytes(database)
    with opened() as home:
        with home.db.reading() as tx:
            assert compare_metadata(MigrationContext.configure(tx), tables.metadata) == [], STALE.format(sample.name)
            for name, number in json.loads((sample / "rows.json").read_text()).items():
                assert len(tx.execute(select(tables.metadata.tables[name])).all()) >= number, name
            owner = read_whole(tx, home.vault)

        # Not the services that would call on its mailbox, its chat or the web, which are long gone.
        wanted = ["embed.mail", "triage.mail", "retrieve.context", "compose.drafts"]
        with home.db.writing() as tx:
            for name in wanted:
                event_log.replay(tx, SUBSCRIPTIONS[name], event_log.Selection())

        def is_idle():
            with home.db.reading() as tx:
                return not deliveries.unfinished(tx, wanted) and not indexing.below(tx, Level.KEYWORDS)

        with serving_in_thread(home, wanted):
            eventually(is_idle)
        assert home.index.search(owner, "rent", 1).hits
        with home.db.reading() as tx:
            assert deliveries.parked(tx, owner) == []


def test_its_backup_is_restored_into_postgres(sample, postgres_url, monkeypatch):
    monkeypatch.setenv("MAILWRIGHT_DATABASE_URL", postgres_url)
    restore(sample / "backup.gz")
    with opened() as home, home.db.reading() as tx:
        owner = read_whole(tx, home.vault)
        assert messages.count(tx, owner) == json.loads((sample / "rows.json").read_text())["messages"]


def read_whole(tx, vault):
    """Decode all that is stored as JSON, compressed or sealed. Returns the owner's id."""
    [owner] = [one.id for one in owners.everyone(tx)]

    def ids(table, column="id"):
        found = tx.scalars(select(table.c[column])).all()
        assert found, f"The sample has no {table.name}."
        return found

    assert all(vault.unseal(account.secret) for account in accounts.of_owner(tx, owner))
    for message in (messages.get(tx, owner, one) for one in ids(tables.messages)):
        assert parse(messages.original(tx, message)).sender == message.mail.sender
    assert all(verdicts.find(tx, messages.get(tx, owner, one)) for one in ids(tables.verdicts, "message"))
    assert all(contexts.get(tx, messages.get(tx, owner, one)) for one in ids(tables.contexts, "message"))
    for draft in (drafts.get(tx, owner, one) for one in ids(tables.drafts)):
        assert all(len(files.content(tx, owner, file)) == file.size for file in draft.reply.files)
    assert all(instructions.get(tx, owner, one).text for one in ids(tables.instructions))
    assert all(questions.get(tx, owner, one).answer for one in ids(tables.questions))
    for form in (forms.get(tx, owner, one) for one in ids(tables.forms)):
        sheet = form.sheet(vault)
        assert all([sheet.origin, *(forms.file(tx, vault, form, one) for one in sheet.files)])
    assert all(research.find(tx, messages.get(tx, owner, one)) for one in ids(tables.research_reports, "message"))
    for table in tables.metadata.sorted_tables:
        if "sealed" in table.c:
            assert all(vault.unseal(one) for one in tx.scalars(select(table.c.sealed)) if one)
    assert all(read(tx, owner) for read in (lessons.of_owner, preferences.of_owner, rules.every, senders.every))
    for topic, payload in tx.execute(select(tables.events.c.topic, tables.events.c.payload)):
        TOPICS[topic].model_validate_json(payload)
    return owner
