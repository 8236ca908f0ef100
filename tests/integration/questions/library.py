"""One owner's mail, and processes that answer questions about it with a model that a test directs."""

import asyncio
import copy
import re
from contextlib import AsyncExitStack
from datetime import timedelta

from mailwright.app.question_wiring import QuestionPipeline
from mailwright.embed import backlog
from mailwright.ingest import intake, removal
from mailwright_core import clock
from mailwright_core.cache import stored_counts
from mailwright_core.mail.parse import parse
from mailwright_core.messages import indexing
from mailwright_core.messages.messages import IndexLevel
from mailwright_core.owners import owners
from mailwright_core.questions import questions
from tests.support.letters import letter

PETER = "Peter Koch <peter@example.com>"
OLGA = "Olga Lind <olga@example.org>"
RENT = "How much is the rent for the office?"
RENT_REWORDED = "How much is the office rent?"


class Reader:
    """Answers with the text of every passage that it is given, unless told otherwise."""

    def __init__(self):
        self.requests, self.reply, self.meanwhile = [], None, None

    async def answer(self, system, user, shape):
        self.requests.append(user)
        if action := self.meanwhile:
            self.meanwhile = None
            await action()
        await asyncio.sleep(0)
        if isinstance(self.reply, Exception):
            raise self.reply
        texts = re.findall(r"<mail-\w+>.*?\n\n(.*?)\n</mail-", user, re.DOTALL)
        usual = {"found": True, "answer": " ".join(texts), "sources": list(range(1, len(texts) + 1))}
        return shape.model_validate(usual | (self.reply or {}))


class Library:
    def __init__(self, home, name, stack: AsyncExitStack):
        self.home, self._stack, self.roles = home, stack, {"middle": Reader()}
        self.owner = home.owner(name, create=True).id
        self.write(owners.add_address, self.owner, "olga@example.org")
        self.restart()

    @property
    def model(self):
        return self.roles["middle"]

    hosted = False

    def of(self, owner, role):
        return self.roles.get(role)

    async def close(self):
        pass

    def restart(self, **settings):
        """Go on in a new process. The last one stays alive, and is returned."""
        home, last = copy.copy(self.home), getattr(self, "process", None)
        home.settings = self.home.settings.model_validate(self.home.settings.model_dump() | settings)
        self.process = QuestionPipeline(home, self._stack, self)
        return last

    async def receive(self, text, subject="Office", days_ago=0, level=IndexLevel.VECTORS, **headers):
        raw = letter(text, subject=subject, date=clock.now() - timedelta(days=days_ago), **headers)
        mail = parse(raw)
        message = self.write(intake.add, self.write(owners.get, self.owner), intake.Incoming(mail, raw, mail.date))
        await backlog.add(self.home.db, self.home.index, [indexing.document(message)], level)
        return message.id

    async def exclude(self, sender):
        """The index still knows the mail afterwards, as it does until the event is handled."""
        self.write(removal.exclude, self.owner, sender)

    async def ask(self, text=RENT, *, follows=None, process=None):
        self.asked = await self.home.db.write(questions.ask, self.owner, text, follows=follows, origin="terminal")
        return await (process or self.process).answer(self.owner, self.asked)

    async def counts(self):
        await self.process.cache.save_counts()
        return self.write(stored_counts.of_owner, self.owner)

    def write(self, change, *args, **kwargs):
        with self.home.db.writing() as tx:
            return change(tx, *args, **kwargs)
