"""Rebuilds the store as it was at an earlier time.

Mail and lessons are copied into a scratch database, oldest first. Whatever reads that, now or in a later version,
cannot see the real reply or anything else that came after the mail.
"""

import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from sqlalchemy import insert, select

from mailwright.app.scratch import temporary_folder
from mailwright_core.db import database, schema
from mailwright_core.db.database import Database
from mailwright_core.db.migrations import migrate
from mailwright_core.learning import lessons
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message

_SETTINGS = (schema.owners.c.id, schema.addresses.c.owner, schema.tones.c.owner)


class PastStore:
    def __init__(self, present: Database, scratch: Database, owner: str) -> None:
        self.db, self._present, self._owner = scratch, present, owner
        stored = schema.messages.c
        with present.reading() as source, scratch.writing() as target:
            for column in _SETTINGS:
                for row in source.execute(select(column.table).where(column == owner)):
                    target.execute(insert(column.table), row._asdict())
            in_order = select(stored.date, stored.id).where(stored.owner == owner).order_by(stored.date, stored.id)
            self._mail = deque((row.date, row.id) for row in source.execute(in_order))
            self._lessons = deque(reversed(lessons.of_owner(source, owner)))

    @property
    def future(self) -> list[str]:
        """The messages that have not come yet. The index holds them, so search has to leave them out."""
        return [message for _, message in self._mail]

    def advance_to(self, message: Message) -> None:
        """Copy all that came up to this message. It can only move forward."""
        due = []
        while self._mail and self._mail[0] <= (message.date, message.id):
            due.append(self._mail.popleft()[1])
        with self._present.reading() as source, self.db.writing() as target:
            for batch in database.in_batches(due):
                for one in messages.get_many(source, self._owner, batch).values():
                    messages.add(target, one, zlib.compress(b""))
            # Only this message's source is read: triage looks at its links.
            messages.replace_original(target, message, zlib.compress(messages.whole_source(source, message)))
            while self._lessons and self._lessons[0].learned_at < message.date:
                lessons.put(target, replace(self._lessons.popleft(), message=None))


@contextmanager
def opened(present: Database, owner: str, home: Path) -> Iterator[PastStore]:
    """Open the copy in the home folder, which is as private as the mail."""
    with (
        temporary_folder(home) as folder,
        closing(Database(database.address(None, folder))) as scratch,
    ):
        migrate(scratch)
        yield PastStore(present, scratch, owner)
