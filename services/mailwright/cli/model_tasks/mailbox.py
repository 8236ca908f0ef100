"""Stores the invented mail of the tasks, and puts an owner's words into that setting."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from email.message import EmailMessage
from zoneinfo import ZoneInfo

from mailwright.app.home import Home
from mailwright.assistant.interpretation import Conversation
from mailwright.cli.model_tasks.tasks import ModelTask
from mailwright.ingest import intake
from mailwright.ingest.incoming import Incoming
from mailwright_core import bundled, clock
from mailwright_core.chat.translator import Translator
from mailwright_core.chat.turns import Turn
from mailwright_core.mail.parse import parse
from mailwright_core.owners import owners
from mailwright_core.owners.preferences import Preferences
from mailwright_core.workflows import item_lifecycle

_ZONE = ZoneInfo("Europe/Berlin")
_NOW = datetime(2027, 3, 10, 10, tzinfo=_ZONE)


@dataclass(frozen=True)
class TaskMailbox:
    owner: str
    mail: Mapping[str, str]
    """Each mail's id, by its name."""

    @classmethod
    def stored_in(cls, home: Home) -> "TaskMailbox":
        owner, mail = home.owner(owners.DEFAULT), {}
        with home.db.writing() as tx:
            for name, written in bundled.toml(__package__, "mailbox.toml").items():
                raw = _as_mail(written)
                message = intake.add(tx, owner, Incoming(parse(raw), raw, _NOW), imported=True)
                item_lifecycle.begin(tx, message, home.assessor.assess(tx, message))
                mail[name] = message.id
        return cls(owner.id, mail)

    def conversation(self, task: ModelTask) -> Conversation:
        turn = Turn(self.owner, "terminal", "", task.says, at=_NOW)
        if task.on:  # The model hears that there is a draft, and never sees it.
            turn = replace(turn, message=self.mail[task.on], draft=clock.new_id(), card="replied")
        return Conversation(turn, Translator(task.language, Preferences(time_zone=_ZONE)))


def _as_mail(written: Mapping[str, str]) -> bytes:
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = written["from"], "olga@example.org", written["subject"]
    mail["Date"] = _NOW - timedelta(hours=2)
    mail.set_content(written["text"])
    return mail.as_bytes()
