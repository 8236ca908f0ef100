"""How every provider files mail, marks it as read and finds it again. The account is that of `contract`."""

from datetime import UTC, datetime, timedelta

import pytest

from mailwright_core.errors import PermanentError
from mailwright_core.mail.fingerprint import header_fingerprint
from mailwright_core.mailboxes.connect import open_mailbox
from mailwright_core.mailboxes.interface import FolderStatus, MessageLocator, MessageNotThere, MovedSince
from tests.integration.mailboxes.contract import Opening, mail, subjects


def sought(raw, **keys):
    message_id = raw.partition(b"Message-ID: <")[2].partition(b">")[0].decode() or None
    return MessageLocator(message_id, len(raw), header_fingerprint(raw), keys)


def delivered(account, name, folder="INBOX"):
    account.deliver(mail(name), folder)
    return sought(mail(name))


class FilingContract(Opening):
    async def test_filed_mail_leaves_the_inbox_whole_and_unread_however_often_it_is_filed(self, account, reader):
        mailbox, (inbox, cursor) = reader.mailbox, reader.inbox()
        account.deliver(mail("a"))
        account.deliver(mail("b"))
        a, b = await reader.news()
        for _ in range(2):
            await mailbox.file(sought(mail("a"), **{inbox.name: [a.key]}), "Receipts")
            assert account.messages("Receipts") == [mail("a")]
            assert account.messages("INBOX") == [mail("b")]
        assert await mailbox.locate(sought(mail("a"))) == FolderStatus("archive", unread=True)
        assert await mailbox.holds("a@example.com", a.size)
        assert await mailbox.inbox_keys(inbox, cursor.epoch, datetime.now(UTC) - timedelta(days=1)) == [b.key]
        assert await reader.news() == []

    async def test_a_folder_may_have_any_name_and_is_spelt_like_those_that_exist(self, account, mailbox):
        account.create("Clients")
        wishes = {
            "clients": "Clients",
            " CLIENTS / Müller & Söhne ": "Clients/Müller & Söhne",
            "חשבונות/Рахунки 🧾": "חשבונות/Рахунки 🧾",
            'The "100%" (club)': 'The "100%" (club)',
            "2026": "2026",
        }
        for number, (wish, folder) in enumerate(wishes.items()):
            await mailbox.file(delivered(account, f"m{number}"), wish)
            assert subjects(account.messages(folder)) == [f"m{number}"]

    async def test_filed_mail_can_be_filed_elsewhere_and_marked_as_read(self, account, mailbox):
        a, b = delivered(account, "a"), delivered(account, "b")
        await mailbox.file(a, "First")
        await mailbox.file(a, "Second")
        for _ in range(2):
            await mailbox.mark_read(a)
        assert subjects(account.messages("Second")) == ["a"]
        assert await mailbox.locate(a) == FolderStatus("archive", unread=False)
        assert await mailbox.locate(b) == FolderStatus("inbox", unread=True)

    async def test_mail_never_goes_where_it_would_be_lost(self, account, opened):
        account.create("Private")
        mailbox, a = opened(open_mailbox, excluded_folders=("Private",)), delivered(account, "a")
        refusals = {
            "never filed": ["Trash", "trash/Old", "Papierkorb", "Junk", "SPAM", "Sent", "Drafts", "inbox", "INBOX/Bin"],
            "is excluded": ["private", "Private/New"],
            "needs a name": ["", " / ", "a//b", "../outside", "a\r\nb", "x" * 201],
        }
        for reason, folders in refusals.items():
            for folder in folders:
                with pytest.raises(PermanentError, match=reason):
                    await mailbox.file(a, folder)
        assert subjects(account.messages("INBOX")) == ["a"]

    async def test_mail_that_the_owner_has_thrown_out_is_not_fetched_back(self, account, opened):
        account.create("Private")
        mailbox = opened(open_mailbox, excluded_folders=("Private",))
        for folder, found in {"Trash": None, "Private": None, "Junk": FolderStatus("spam", unread=True)}.items():
            one = delivered(account, folder)
            account.move(one.message_id, "INBOX", folder)
            with pytest.raises(MessageNotThere):
                await mailbox.file(one, "Receipts")
            assert await mailbox.locate(one) == found
            assert subjects(account.messages(folder)) == [folder]
        with pytest.raises(MessageNotThere):
            await mailbox.mark_read(sought(mail("never came")))

    async def test_other_mail_with_the_same_id_or_size_is_left_alone(self, account, mailbox):
        namesake = mail("a", sender="eve@example.com")
        bare, same_size = (b"From: ann@example.com\r\nSubject: %s\r\n\r\nHello.\r\n" % one for one in (b"x", b"y"))
        for raw in (namesake, mail("a"), same_size, bare):
            account.deliver(raw)
        await mailbox.file(sought(mail("a")), "Receipts")
        await mailbox.file(sought(bare), "Receipts")
        assert account.messages("INBOX") == [namesake, same_size]

    @pytest.mark.parametrize(
        ("move", "folder"), [("archive", "Archive"), ("trash", "Trash"), ("junk", "Junk"), ("file", "Receipts")]
    )
    async def test_mail_is_moved_out_and_back_whole_and_unread_however_often(self, account, mailbox, move, folder):
        a = delivered(account, "a")
        for _ in range(2):
            for _ in range(2):
                await (mailbox.file(a, folder) if move == "file" else mailbox.move_to(a, move))
                assert (account.messages("INBOX"), account.messages(folder)) == ([], [mail("a")])
            for _ in range(2):
                await mailbox.move_back(a, move, folder.lower())
                assert (account.messages("INBOX"), account.messages(folder)) == ([mail("a")], [])
        assert await mailbox.locate(a) == FolderStatus("inbox", unread=True)

    async def test_mail_that_the_owner_has_moved_on_is_not_moved_back(self, account, mailbox):
        a, b = delivered(account, "a"), delivered(account, "b")
        await mailbox.file(a, "Receipts")
        account.move(a.message_id, "Receipts", "Trash")
        await mailbox.move_to(b, "trash")
        account.expunge(b.message_id, "Trash")
        for locator, move in ((a, "file"), (a, "archive"), (a, "junk"), (b, "trash")):
            with pytest.raises(MovedSince):
                await mailbox.move_back(locator, move, "Receipts")
        assert (account.messages("INBOX"), account.messages("Trash")) == ([], [mail("a")])

    async def test_filed_mail_counts_as_archived_and_junk_can_only_go_to_trash(self, account, mailbox):
        a = delivered(account, "a")
        await mailbox.file(a, "Receipts")
        await mailbox.move_to(a, "archive")
        assert account.messages("Receipts") == [mail("a")]
        await mailbox.move_to(a, "junk")
        with pytest.raises(MessageNotThere):
            await mailbox.move_to(a, "archive")
        await mailbox.move_to(a, "trash")
        assert (account.messages("Junk"), account.messages("Trash")) == ([], [mail("a")])
        with pytest.raises(MessageNotThere):
            await mailbox.move_to(a, "junk")

    async def test_unread_mail_is_listed(self, account, reader):
        mailbox, (inbox, cursor) = reader.mailbox, reader.inbox()
        read, _ = delivered(account, "a"), delivered(account, "b")
        a, b = await reader.news()
        assert await mailbox.unread_keys(inbox, cursor.epoch, None) == [b.key, a.key]
        await mailbox.mark_read(read)
        assert await mailbox.unread_keys(inbox, cursor.epoch, datetime.now(UTC) - timedelta(days=1)) == [b.key]
