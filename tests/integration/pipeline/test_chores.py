"""Chores from their order to their end, and what the owner does in their own mail program."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from mailwright.ingest import connecting, importing, removal
from mailwright.ingest.follower import Follower
from mailwright.ingest.saved_mail.files import SavedMessage
from mailwright.send.mailbox_chores import handlers
from mailwright_core import clock
from mailwright_core.bus import claims, deliveries, emit
from mailwright_core.bus.subscriptions import SUBSCRIPTIONS
from mailwright_core.bus.worker import deliver
from mailwright_core.contracts import ChoreApproved, ChoreEnded, MailChanged, MailReceived
from mailwright_core.db import leases, schema
from mailwright_core.inbox import contents
from mailwright_core.mailboxes.gmail import api
from mailwright_core.messages import accounts, mailbox_chores, messages, provenance
from mailwright_core.messages.access import MailboxAccess
from mailwright_core.owners import audit, owners
from tests.integration.mailboxes.accounts import ImapAccount
from tests.integration.mailboxes.contract import subjects
from tests.support.letters import letter

LEAVE = "https://list.example/leave?u=7"
NEWSLETTER = {
    "authentication_results": "mx.google.com; dkim=pass header.d=example.net",
    "dkim_signature": "v=1; d=example.net; s=a; h=From:List-Unsubscribe:List-Unsubscribe-Post; b=x",
    "list_unsubscribe": f"<{LEAVE}>",
    "list_unsubscribe_post": "List-Unsubscribe=One-Click",
}


class Office:
    """The real follower and the real handler, a step at a time, so that absence means something."""

    def __init__(self, home, guard):
        self.db, self.vault, self.owner = home.db, home.vault, home.owner(owners.DEFAULT, create=True).id
        self._access = MailboxAccess(home.db, home.vault)
        self._handlers = handlers(self._access, guard)

    async def connect(self, mailbox, **options):
        terms = connecting.AccountSetup(mailbox.connection.model_copy(update=options), mailbox.secret, 90)
        return await connecting.connect(self.db, self.vault, self.owner, terms)

    async def follow(self):
        for account in await self.db.read(accounts.every):
            async with leases.holding(self.db, account.id) as lease, self._access.mailbox(account) as mailbox:
                follower = Follower(self.db, account, mailbox, lease, poll_seconds=60)
                while await follower.step():
                    pass

    async def receive(self, mailbox, subject, **headers):
        mailbox.deliver(letter(subject=subject, **headers))
        await self.follow()
        return next(one for one in await self.db.read(messages.where, self.owner) if one.mail.subject == subject)

    async def order(self, message, kind, folder=""):
        return bool(await self.db.write(mailbox_chores.order, message, kind, "owner", folder))

    async def work(self):
        """Give each chore that waits one try."""
        await self.db.write(deliveries.make_due_now, self.owner, "send.chores")
        while delivery := await self.db.write(claims.claim, SUBSCRIPTIONS["send.chores"]):
            await deliver(self.db, self._handlers, delivery)
        assert await self.db.read(deliveries.parked, self.owner) == []

    async def do(self, message, kind, folder=""):
        assert await self.order(message, kind, folder)
        await self.work()
        return await self.last(message)

    async def last(self, message):
        return (await self.db.read(mailbox_chores.of_message, message))[-1]

    async def heard(self, kind):
        query = select(schema.events.c.payload).where(schema.events.c.topic == kind.topic)
        return [kind.model_validate_json(one) for one in await self.db.read(lambda tx: tx.scalars(query).all())]

    async def changes(self):
        await self.follow()
        return sorted((one.message, one.place, one.unread) for one in await self.heard(MailChanged))


@pytest.fixture
def office(home, internet):
    return Office(home, internet.guard())


@pytest.fixture
def imap(dovecot, smtp):
    return ImapAccount(dovecot.account(), smtp)


@pytest.fixture(params=["imap", "gmail"])
def mailbox(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def newsletter(office, gmail):
    await office.connect(gmail)
    return await office.receive(gmail, "News", **NEWSLETTER)


async def test_filed_mail_stays_stored_and_is_neither_new_nor_the_owners_doing(office, mailbox):
    mailbox.create("Followed")
    await office.connect(mailbox, folders=("Followed",))
    for folder in ("Receipts", "Followed", "Archive"):
        message = await office.receive(mailbox, folder)
        assert (await office.do(message, "file", folder)).state == "done"
        assert await office.changes() == []
        assert (await office.do(message, "read")).state == "done"
    assert (mailbox.messages("INBOX"), subjects(mailbox.messages("Receipts"))) == ([], ["Receipts"])
    assert len(await office.heard(MailReceived)) == await office.db.read(messages.count, office.owner) == 3


async def test_a_chore_is_done_once_and_only_a_failed_one_can_be_ordered_anew(office, imap, either_database):
    await office.connect(imap)
    message = await office.receive(imap, "Bill")
    imap.move(message.mail.message_id, "INBOX", "Junk")
    failed = await office.do(message, "file", "Bills")
    assert (failed.state, "moved to Spam" in failed.detail) == ("failed", True)

    imap.move(message.mail.message_id, "Junk", "INBOX")
    assert [await office.order(message, "file", "Bills") for _ in range(2)] == [True, False]
    await office.work()
    assert not await office.order(message, "file", "Bills")
    [done] = await office.db.read(mailbox_chores.of_message, message)
    assert (done.state, done.detail) == ("done", "")

    imap.move(message.mail.message_id, "Bills", "INBOX")
    for replayed in (failed, done):
        await office.db.write(emit, ChoreApproved(owner=office.owner, message=message.id, chore=replayed.id))
    await office.work()
    assert subjects(imap.messages("INBOX")) == ["Bill"]
    assert sorted(one.chore for one in await office.heard(ChoreEnded)) == [failed.id, done.id]
    trail = await office.db.read(audit.of_owner, office.owner)
    assert [entry.subject for entry in trail if entry.action == "file.approved"] == [message.id] * 2


async def test_a_chore_waits_for_as_long_as_the_mailbox_is_down(office, gmail, newsletter, monkeypatch):
    monkeypatch.setattr(api, "BACK_OFF", ())
    gmail.fail("messages.modify", 503, times=8)
    await office.order(newsletter, "file", "News")
    for _ in range(8):
        await office.work()
    assert (await office.last(newsletter)).state == "waiting"
    await office.work()
    assert (await office.last(newsletter)).state == "done"
    assert subjects(gmail.messages("News")) == ["News"]


async def test_mail_in_two_accounts_is_filed_in_both_and_vouched_for_by_the_first(office, imap, gmail, newsletter):
    await office.connect(imap)
    imap.deliver(gmail.messages()[0])
    await office.follow()
    await office.do(newsletter, "file", "News")
    assert subjects(imap.messages("News")) == subjects(gmail.messages("News")) == ["News"]
    assert await office.db.read(provenance.of, newsletter) == provenance.Provenance("pass", LEAVE)
    assert await office.db.read(provenance.of, replace(newsletter, id="unstored")) == provenance.Provenance()

    await office.db.write(removal.disconnect, await office.db.read(accounts.at_address, office.owner, gmail.address))
    assert await office.db.read(provenance.of, newsletter) == provenance.Provenance()


async def test_a_header_in_an_imported_file_is_not_taken_for_the_providers(office, imap):
    await office.connect(imap, authserv_ids=("mx.google.com",))
    in_the_file = letter(**NEWSLETTER)
    list(importing.import_files(office.db, office.owner, [SavedMessage("news.eml", in_the_file)], None))
    [message] = await office.db.read(messages.where, office.owner)
    assert await office.db.read(provenance.of, message) == provenance.Provenance()
    imap.deliver(b"Authentication-Results: mx.google.com; dmarc=fail header.from=example.net\r\n" + in_the_file)
    await office.follow()
    assert await office.db.read(provenance.of, message) == provenance.Provenance("fail")


async def test_what_the_owner_does_with_new_mail_is_told_once(office, mailbox):
    mailbox.create("Work")
    mailbox.deliver(letter(message_id="<old@example.net>"), arrived=clock.now() - timedelta(hours=1))
    await office.connect(mailbox)
    moved = {name: await office.receive(mailbox, name) for name in ("Archive", "Work", "Junk", "Trash")}
    await office.receive(mailbox, "Stays")
    await office.do(moved["Work"], "read")
    mailbox.move("old@example.net", "INBOX", "Archive")
    for folder, message in moved.items():
        mailbox.move(message.mail.message_id, "INBOX", folder)
    told = [
        (moved["Archive"].id, "archive", True),
        (moved["Work"].id, "archive", False),
        (moved["Junk"].id, "spam", True),
    ]
    assert await office.changes() == told

    for source, target in (("Work", "INBOX"), ("INBOX", "Work")):
        mailbox.move(moved["Work"].mail.message_id, source, target)
        assert await office.changes() == told


async def test_a_rebuilt_inbox_tells_nothing_and_its_mail_is_still_watched(office, imap, either_database):
    await office.connect(imap)
    erased, kept = await office.receive(imap, "Erased"), await office.receive(imap, "Kept")
    imap.expunge(erased.mail.message_id)
    imap.lose_position()
    assert await office.changes() == []
    imap.move(kept.mail.message_id, "INBOX", "Archive")
    assert await office.changes() == [(kept.id, "archive", True)]


async def test_unsubscribing_is_one_bare_post_and_only_when_ordered(office, internet, newsletter):
    internet.serve(LEAVE, status=202)
    await office.work()
    assert internet.dialled == []
    assert (await office.do(newsletter, "unsubscribe")).state == "done"
    [visit] = internet.visits
    assert (visit.method, visit.url, visit.body) == ("POST", LEAVE, b"List-Unsubscribe=One-Click")
    assert not {"cookie", "authorization", "referer"} & {name.lower() for name in visit.headers}


async def test_unsubscribing_follows_no_redirect_and_goes_to_no_private_address(office, internet, newsletter):
    internet.redirect(LEAVE, "https://list.example/elsewhere", status=307)
    redirected = await office.do(newsletter, "unsubscribe")
    assert (redirected.state, "(307)" in redirected.detail) == ("failed", True)
    internet.names["list.example"] = ["127.0.0.1"]
    private = await office.do(newsletter, "unsubscribe")
    assert (private.state, "not on the public internet" in private.detail) == ("failed", True)
    assert len(internet.dialled) == len(internet.visits) == 1


async def test_mail_that_our_provider_does_not_vouch_for_causes_no_request(office, internet, imap):
    internet.serve(LEAVE)
    await office.connect(imap)
    chore = await office.do(await office.receive(imap, "News", **NEWSLETTER), "unsubscribe")
    assert (chore.state, internet.dialled) == ("failed", [])


async def test_a_site_that_is_down_is_tried_for_an_hour(office, internet, newsletter):
    assert (await office.do(newsletter, "unsubscribe")).state == "waiting"
    internet.serve(LEAVE, status=503)
    await office.work()
    assert (await office.last(newsletter)).state == "waiting"
    await office.db.write(lambda tx: tx.execute(update(schema.chores).values(ordered_at=clock.after(-3601))))
    await office.work()
    assert "out of order (503). Use the link" in (await office.last(newsletter)).detail


async def test_after_a_restore_an_unsubscribe_needs_a_new_tap(office, internet, newsletter):
    await office.order(newsletter, "unsubscribe")
    await office.order(newsletter, "read")
    await office.db.write(mailbox_chores.after_restore)
    await office.work()
    assert [one.state for one in await office.db.read(mailbox_chores.of_message, newsletter)] == ["failed", "done"]
    assert internet.dialled == []


async def test_old_chores_expire_unless_they_still_wait(office, newsletter):
    await office.do(newsletter, "read")
    await office.order(newsletter, "file", "News")
    for days, left in ((89, ["read", "file"]), (91, ["file"])):
        aged = update(schema.chores).values(ordered_at=clock.now() - timedelta(days=days))
        await office.db.write(lambda tx, aged=aged: (tx.execute(aged), mailbox_chores.expire(tx)))
        assert [one.kind for one in await office.db.read(mailbox_chores.of_message, newsletter)] == left


async def take_back(office, chore):
    return await office.db.write(mailbox_chores.take_back, chore)


@pytest.mark.parametrize("kind", ["archive", "trash", "junk"])
async def test_moved_mail_comes_back_once_is_not_new_and_teaches_nothing(office, mailbox, kind):
    await office.connect(mailbox)
    message = await office.receive(mailbox, "Bill")
    for _ in range(2):
        chore = await office.do(message, kind)
        assert (await office.changes(), await office.db.read(contents.in_inbox, office.owner)) == ([], [])
        assert await office.db.read(messages.count, office.owner) == (kind != "trash")
        assert await take_back(office, chore)
        await office.work()
        assert (await office.changes(), subjects(mailbox.messages("INBOX"))) == ([], ["Bill"])
        [message] = await office.db.read(messages.where, office.owner)
        assert [one.message for one in await office.db.read(contents.in_inbox, office.owner)] == [message.id]
    assert len(await office.heard(MailReceived)) == 1


async def test_moves_keep_their_order_across_an_outage(office, gmail, newsletter, monkeypatch):
    monkeypatch.setattr(api, "BACK_OFF", ())
    await take_back(office, await office.do(newsletter, "trash"))
    await office.follow()
    await office.order(newsletter, "file", "News")
    gmail.fail("messages.modify", 503)
    await office.work()
    await office.work()
    assert [len(gmail.messages(folder)) for folder in ("Trash", "INBOX", "News")] == [0, 0, 1]


async def test_a_move_that_broke_off_is_taken_back_too(office, imap, gmail, newsletter, monkeypatch):
    monkeypatch.setattr(api, "BACK_OFF", ())
    await office.connect(imap)
    imap.deliver(gmail.messages()[0])
    await office.follow()
    gmail.fail("messages.modify", 503)
    chore = await office.do(newsletter, "trash")
    assert (chore.state, await take_back(office, chore)) == ("waiting", True)
    await office.work()
    assert subjects(imap.messages("INBOX")) == subjects(gmail.messages("INBOX")) == ["News"]


async def test_mail_that_the_owner_has_dragged_back_can_be_filed_again(office, mailbox):
    await office.connect(mailbox)
    message = await office.receive(mailbox, "Bill")
    await office.do(message, "file", "Bills")
    mailbox.move(message.mail.message_id, "Bills", "INBOX")
    await office.follow()
    assert (await office.do(message, "file", "Bills")).state == "done"
    assert mailbox.messages("INBOX") == []


async def test_what_finds_a_deleted_mail_is_kept_for_a_week(office, newsletter):
    await office.do(newsletter, "read")
    await office.do(newsletter, "trash")
    await office.follow()
    for days, left in ((6, ["trash"]), (8, [])):
        aged = update(schema.chores).values(ordered_at=clock.now() - timedelta(days=days))
        await office.db.write(lambda tx, aged=aged: (tx.execute(aged), mailbox_chores.expire(tx)))
        assert [one.kind for one in await office.db.read(mailbox_chores.of_message, newsletter)] == left
