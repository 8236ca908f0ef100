"""The real services in the test's own process, between Dovecot, an SMTP server and the Telegram stand-in."""

import asyncio
from contextlib import ExitStack
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from sqlalchemy import select, update

from mailwright.app.wiring import SERVICES, serving_in_thread
from mailwright.assistant.interpretation import Interpretation, take_effect
from mailwright.ingest import connecting
from mailwright.notify.channels import pairings
from mailwright_core import clock
from mailwright_core.bus import deliveries
from mailwright_core.chat import turns
from mailwright_core.chat.turns import Turn
from mailwright_core.db import schema
from mailwright_core.drafts import drafts
from mailwright_core.inbox import items, verdicts
from mailwright_core.mailboxes.interface import Connection
from mailwright_core.messages import accounts, messages
from mailwright_core.owners import owners, preferences
from mailwright_core.workflows import preference_text
from tests.support.letters import letter
from tests.support.phone import Phone
from tests.support.waiting import eventually

ZONE = ZoneInfo(f"Etc/GMT{datetime.now(UTC).hour - 12:+}")
"""Where it is just past noon, so that neither midnight nor a morning summary falls into a test."""


class Desk:
    """One owner, with one mailbox and a phone."""

    def __init__(self, home, mailbox, smtp, user, name=owners.DEFAULT):
        self.home, self.mailbox, self.smtp, self.phone = home, mailbox, smtp, Phone(user)
        self.address = mailbox.address
        self.owner = home.owner(name, create=True).id
        self._running = ExitStack()
        self.write(owners.describe, self.owner, full_name="Olga Lind")
        self.write(preferences.change, self.owner, time_zone=ZONE)

    def connect(self, mailbox=None, aliases=(), **options):
        mailbox = mailbox or self.mailbox
        self.smtp.allow(mailbox.address, mailbox.password)
        connection = Connection(address=mailbox.address, imap=mailbox.url, smtp=self.smtp.url, **options)
        return self.connect_as(connection, mailbox.password, aliases)

    def connect_as(self, connection, secret, aliases=()):
        terms = connecting.AccountSetup(connection, secret, self.home.settings.history_days, aliases)
        return asyncio.run(connecting.connect(self.home.db, self.home.vault, self.owner, terms))

    def pair(self):
        self.phone.user.say(f"/start {self.write(pairings.issue, self.owner)}")
        self.phone.sees("Paired")

    def start(self, *, without=()):
        self._running.enter_context(serving_in_thread(self.home, [one for one in SERVICES if one not in without]))

    def stop(self):
        self._running.close()

    def travel(self, monkeypatch, to):
        """Stop, and start again at that moment."""
        self.stop()
        ahead = to - datetime.now(UTC)
        monkeypatch.setattr(clock, "now", lambda: datetime.now(UTC) + ahead)
        self.start()

    def prefer(self, **chosen):
        for name, text in chosen.items():
            self.write(preference_text.choose, self.owner, name, text)

    def verdict(self, subject):
        def find(tx):
            return [verdicts.find(tx, one) for one in messages.every(tx, self.owner) if one.mail.subject == subject]

        return eventually(lambda: next(iter(self.read(find)), None))

    def receive(self, *body, folder="INBOX", arrived=None, **headers):
        raw = letter(*body, **{"to": self.address, **headers})
        self.mailbox.deliver(raw, folder, arrived)
        return raw

    def send_from_own_client(self, body, to="anna@example.net", **headers):
        return self.receive(body, folder="Sent", sender=f"Olga Lind <{self.address}>", to=to, **headers)

    def card(self, text="floor plan"):
        return self.phone.sees(text, "Reject")

    def ready_card(self, text="Here it is.", **headers):
        """A mail, and the card of a typed reply that only needs its tap."""
        self.receive(**headers)
        return self.phone.type(text, to=self.card())

    def tell(self, *actions, tapped=()):
        """Have actions carried out as if the assistant had chosen them, and offer those that are to be `tapped`."""

        def answer(tx):
            turn = Turn(self.owner, "chat", "", "(told)")
            turns.add(tx, turn)
            take_effect(tx, turn, Interpretation("none", actions, tapped), self.home.chat_config())

        self.write(answer)

    def settle(self):
        """Wait until every mailbox has been read to its end and nothing is due, so that absence means something."""
        for _ in range(2):  # A round may have begun before the last mail came.
            since = clock.now()
            eventually(lambda since=since: all(self._has_synced(one, since) for one in self.read(accounts.every)))
        self.drain()

    def drain(self):
        def due(tx):
            found = schema.deliveries.c
            return tx.execute(select(found.event).where(found.state == "open", found.due_at <= clock.after(0.5))).all()

        eventually(lambda: self.read(due) == [], seconds=120)

    def end_wait_for_draft(self):
        """Only mail whose turn has come gets a plain card."""
        eventually(lambda: self.read(items.in_states, self.owner, ["card"]))
        self.write(deliveries.make_due_now, self.owner, "notify.overdue")

    def end_undo_window(self):
        self.write(lambda tx: tx.execute(update(schema.drafts).values(send_at=clock.now())))
        self.write(deliveries.make_due_now, self.owner, "send.replies")

    def stored(self):
        return sorted(self.read(lambda tx: list(messages.every(tx, self.owner))), key=lambda one: one.id)

    def drafts(self):
        return self.read(drafts.of_messages, self.owner, [one.id for one in self.stored()])

    def parked(self):
        return self.read(deliveries.parked, self.owner)

    def read(self, query, *args):
        with self.home.db.reading() as tx:
            return query(tx, *args)

    def write(self, change, *args, **kwargs):
        with self.home.db.writing() as tx:
            return change(tx, *args, **kwargs)

    @staticmethod
    def _has_synced(account, since):
        return account.history_done and account.synced_at and account.synced_at > since
