"""A store, an index and a composer, with models whose answers a test writes."""

import itertools
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from mailwright.compose import learning
from mailwright.compose.composer import Composer
from mailwright.ingest import intake
from mailwright.retrieve.context import gather
from mailwright_core.drafts import contexts
from mailwright_core.llm import ModelFailed
from mailwright_core.mail.parse import parse
from mailwright_core.messages import indexing
from mailwright_core.owners import owners
from tests.support.letters import letter

MIRA = "Mira Adler <mira@example.org>"
TOM = "Tom Baker <tom@example.com>"
PRIYA = "Priya Nair <priya@example.net>"
START = datetime(2024, 3, 4, 9, tzinfo=UTC)

_numbers = itertools.count(1)


def dated(text, sender=TOM, to=MIRA, *, subject=None, day=0, answering=None, **headers):
    """Return a letter of that day. Of two on one day, the one made later is the later."""
    date, subject = START + timedelta(days=day, seconds=next(_numbers)), None if answering else subject or "Hello"
    return letter(text, sender=sender, to=to, subject=subject, date=date, answering=answering, **headers)


class Scripted:
    """Gives its answers in turn and repeats the last. A string is a body; an exception is raised."""

    def __init__(self):
        self.answers, self.requests = [], []

    async def answer(self, system, user, shape):
        self.requests.append(user)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if isinstance(answer, ModelFailed):
            raise answer
        return shape.model_validate({"gist": "The gist.", "body": answer} if isinstance(answer, str) else answer)


class Studio:
    def __init__(self, home, owner):
        self.home, self.roles = home, defaultdict(Scripted)
        self.owner = home.owner(owner, create=True).id
        self.write(owners.add_address, self.owner, "mira@example.org")
        self.write(owners.describe, self.owner, full_name="Mira Adler")
        self.configure()

    def configure(self, **settings):
        self.settings = self.home.settings.model_copy(update=settings)
        self.composer = Composer(self.home.db, self, self.settings, self.home.index)

    hosted = False

    def of(self, owner, role):
        return self.roles.get(role)

    def model(self, *answers, role="middle"):
        self.roles[role].answers = list(answers)
        return self.roles[role]

    def receive(self, *args, **kwargs):
        raw = dated(*args, **kwargs)
        mail = parse(raw)
        message = self.write(intake.add, self.write(owners.get, self.owner), intake.Incoming(mail, raw, mail.date))
        self.home.index.add_keywords([indexing.document(message)])
        return message

    def send(self, text, to=TOM, **kwargs):
        return self.receive(text, MIRA, to, **kwargs)

    async def context(self, message):
        return await gather(message, self.home.db, self.home.index, self.settings)

    async def propose(self, message, priority=None, **options):
        # Search by keywords alone is the tests' own choice, so its caution is left out.
        context = (await self.context(message)).model_copy(update={"cautions": []})
        self.write(contexts.put, message, context)
        verdict = self.write(self.home.assessor.assess, message)
        verdict = verdict.model_copy(update={"priority": priority or verdict.priority})
        return await self.composer.propose(message, context, verdict, **options)

    async def learn(self, event):
        if outcome := await learning.handlers(self.home.db, self)[type(event)](event):
            self.write(outcome)

    def write(self, change, *args, **kwargs):
        with self.home.db.writing() as tx:
            return change(tx, *args, **kwargs)


def warnings(reply):
    return {caution.kind: caution.detail for caution in reply.cautions}
