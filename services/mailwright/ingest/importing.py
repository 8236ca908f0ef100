"""History from files. It is announced to nobody, so it brings no cards and no model calls."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from mailwright.ingest import intake
from mailwright.ingest.intake import Incoming
from mailwright_core import clock
from mailwright_core.mail.files import Saved, Skipped
from mailwright_core.mail.parse import Unreadable, parse
from mailwright_core.store import accounts, exclusions, messages, owners
from mailwright_core.store.database import Database, Tx

Fate = Literal["added", "known", "too_old", "discarded", "excluded", "unreadable", "not_mail"]

_BATCH = 100
_BATCH_BYTES = 20_000_000


@dataclass(frozen=True)
class Report:
    """What became of some of the files' messages."""

    fates: Counter[Fate]
    faults: list[tuple[str, str]]
    """Where each unreadable one is, and why."""


def read(saved: Saved) -> Incoming | Unreadable:
    if saved.raw is None:
        return Unreadable(saved.error)
    try:
        mail = parse(saved.raw)
    except Unreadable as error:
        return error
    return Incoming(mail, saved.raw, mail.date or saved.saved_at or clock.now(), "sent" if saved.sent else "file")


def import_files(
    db: Database, owner: str, found: Iterable[Saved | Skipped], since: datetime | None
) -> Iterator[Report]:
    """Commits batch by batch, so an interrupted import loses nothing and live mail gets its turn."""
    with db.reading() as tx:
        hidden = {name for account in accounts.of_owner(tx, owner) for name in account.connection.excluded_folders}
    for batch in _batches(found):
        report, wanted = Report(Counter(), []), []
        for one in batch:
            if isinstance(one, Skipped):
                report.fates["not_mail"] += 1
            elif one.discarded:
                report.fates["discarded"] += 1
            elif _lies_in(one, hidden):
                report.fates["excluded"] += 1
            elif isinstance(incoming := read(one), Unreadable):
                report.fates["unreadable"] += 1
                report.faults.append((one.origin, str(incoming)))
            elif since and incoming.date < since:
                report.fates["too_old"] += 1
            else:
                wanted.append(incoming)
        with db.writing() as tx:
            report.fates.update(_store(tx, owner, wanted))
        yield report


def _store(tx: Tx, owner_id: str, batch: list[Incoming]) -> Iterator[Fate]:
    owners.lock(tx, owner_id)
    owner, excluded = owners.get(tx, owner_id), exclusions.of_owner(tx, owner_id)
    for incoming in batch:
        if excluded.covers(incoming.mail, own=incoming.is_from(owner)):
            yield "excluded"
        elif known := messages.with_content(tx, owner.id, incoming.mail):
            messages.note_imported(tx, known)
            yield "known"
        else:
            intake.add(tx, owner, incoming, imported=True)
            yield "added"


def _lies_in(saved: Saved, folders: set[str]) -> bool:
    """Labels are either the steps of one path or whole paths, so a folder is looked for in all of them joined."""
    path = f"/{'/'.join(saved.labels)}/".casefold()
    return any(f"/{folder.casefold()}/" in path for folder in folders)


def _batches(found: Iterable[Saved | Skipped]) -> Iterator[list[Saved | Skipped]]:
    batch: list[Saved | Skipped] = []
    size = 0
    for one in found:
        batch.append(one)
        size += len(one.raw or b"") if isinstance(one, Saved) else 0
        if len(batch) >= _BATCH or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
