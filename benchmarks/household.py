"""One owner's triage and attention, driven without a bus and by a clock of our own. No model is used."""

import os
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, update

from mailwright.app.home import opened
from mailwright.ingest import intake
from mailwright.notify.scheduling.attend import attend
from mailwright.triage import thread_updates
from mailwright_core import clock
from mailwright_core.db import schema
from mailwright_core.mail.parse import parse
from mailwright_core.messages import messages
from mailwright_core.owners import owners, preferences


class Household:
    def __init__(self, tx, address, assessor):
        self.assessor = assessor
        self.tx, self.id = tx, owners.ensure(tx, owners.DEFAULT).id
        owners.add_address(tx, self.id, address)
        preferences.change(tx, self.id, time_zone="UTC")
        tx.execute(update(schema.owners).values(chat=1))

    @property
    def owner(self):
        return owners.get(self.tx, self.id)

    def pass_time_until(self, moment):
        clock.now = lambda: moment.astimezone(UTC)
        self.tx.execute(delete(schema.events))  # Nothing here handles them.
        attend(self.tx, self.id)

    def receive(self, raw, folder="inbox"):
        """Returns the stored message, judged and told of."""
        message = intake.add(self.tx, self.owner, intake.Incoming(parse(raw), raw, clock.now(), folder))
        messages.note_standing(self.tx, message, "live", clock.now())
        message = messages.get(self.tx, self.id, message.id)
        thread_updates.record(self.tx, message, self.assessor.assess(self.tx, message))
        self.pass_time_until(clock.now())
        return message


@contextmanager
def household(address):
    os.environ.pop("MAILWRIGHT_DATABASE_URL", None)
    with TemporaryDirectory() as folder, opened(Path(folder)) as home, home.db.writing() as tx:
        yield Household(tx, address, home.assessor)
