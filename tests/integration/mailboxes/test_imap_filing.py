import pytest
from imapclient.exceptions import IMAPClientError

from mailwright_core.errors import PermanentError
from mailwright_core.mailboxes.imap.client import Client
from mailwright_core.mailboxes.interface import Unreachable
from tests.integration.mailboxes.accounts import ImapAccount
from tests.integration.mailboxes.contract import Opening, mail, subjects
from tests.integration.mailboxes.filing_contract import FilingContract, delivered, sought


@pytest.fixture
def account(request, dovecot, smtp):
    return ImapAccount(dovecot.account(**getattr(request, "param", {})), smtp)


def with_accounts(*options):
    return pytest.mark.parametrize("account", options, indirect=True, ids=lambda one: ",".join(one.values()))


class TestImap(FilingContract):
    pass


class TestServers(Opening):
    @with_accounts({"capabilities": "UIDPLUS"})
    async def test_without_move_only_the_filed_mail_is_expunged(self, account, mailbox):
        account.deliver(mail("doomed"), flags=["\\Deleted"])
        await mailbox.file(delivered(account, "a"), "Receipts")
        assert (subjects(account.messages("INBOX")), subjects(account.messages("Receipts"))) == (["doomed"], ["a"])
        assert account.imap.flags("Receipts") == [set()]

    @with_accounts({"capabilities": "IMAP4rev1"})
    async def test_without_uidplus_nothing_is_expunged(self, account, mailbox):
        account.deliver(mail("doomed"), flags=["\\Deleted"])
        a = delivered(account, "a")
        for _ in range(2):
            await mailbox.file(a, "Receipts")
        assert account.imap.flags("INBOX") == [{"\\Deleted"}, {"\\Deleted"}]
        assert subjects(account.messages("Receipts")) == ["a"]

    @with_accounts({"capabilities": "UIDPLUS"})
    @pytest.mark.parametrize("step", ["subscribe_folder", "copy", "add_flags", "uid_expunge"])
    async def test_a_move_that_broke_off_at_any_step_ends_with_one_copy(self, account, mailbox, monkeypatch, step):
        def hang_up(*args, **kwargs):
            raise ConnectionResetError

        a = delivered(account, "a")
        with monkeypatch.context() as patch:
            patch.setattr(Client, step, hang_up)
            with pytest.raises(Unreachable):
                await mailbox.file(a, "Receipts")
        await mailbox.file(a, "Receipts")
        assert account.messages("Receipts") == [mail("a")]
        assert all("\\Deleted" in flags for flags in account.imap.flags("INBOX"))

    @with_accounts({"capabilities": "UIDPLUS"})
    async def test_a_copy_that_is_refused_leaves_the_mail_and_names_the_cause(self, account, mailbox, monkeypatch):
        def refuse(*args):
            raise IMAPClientError("copy failed: [OVERQUOTA] Quota exceeded for ann")

        monkeypatch.setattr(Client, "copy", refuse)
        with pytest.raises(PermanentError, match=r"\(OVERQUOTA\)\. Try"):
            await mailbox.file(delivered(account, "a"), "Receipts")
        assert account.imap.flags("INBOX") == [set()]

    @with_accounts({"prefix": "INBOX."})
    async def test_a_new_folder_lies_in_the_namespace_and_a_dot_makes_no_level(self, account, mailbox):
        for name, wish in {"a": "Shops/shop.example", "b": "Inbox/shops/shop.example"}.items():
            await mailbox.file(delivered(account, name), wish)
        assert subjects(account.messages("INBOX.Shops.shop_example")) == ["a", "b"]

    async def test_a_special_folder_is_known_by_its_flag_whatever_its_name(self, account, mailbox):
        account.create("Lähetetyt", "Everything")
        a = delivered(account, "a")
        for folder in ("lähetetyt", "Everything"):
            with pytest.raises(PermanentError, match="never filed"):
                await mailbox.file(a, folder)

    @with_accounts({"capabilities": "+X-GM-EXT-1"})
    async def test_at_gmail_mail_is_taken_out_of_the_inbox_and_of_no_other_label(self, account, mailbox):
        account.create("Everything", "Work")
        for folder in ("INBOX", "Everything", "Work"):
            await mailbox.file(delivered(account, folder, folder), "Receipts")
        assert subjects(account.messages("Receipts")) == ["INBOX", "Everything", "Work"]
        assert [len(account.messages(folder)) for folder in ("INBOX", "Everything", "Work")] == [0, 1, 1]

    @with_accounts({"capabilities": "+X-GM-EXT-1"})
    async def test_at_gmail_the_archive_is_all_mail_which_keeps_what_goes_back(self, account, mailbox):
        account.create("Everything")
        await mailbox.move_to(a := delivered(account, "a"), "archive")
        assert [len(account.messages(folder)) for folder in ("INBOX", "Everything")] == [0, 1]
        await mailbox.move_back(a, "archive")
        assert [len(account.messages(folder)) for folder in ("INBOX", "Everything")] == [1, 1]

    @with_accounts({"capabilities": "UIDPLUS"}, {"capabilities": "IMAP4rev1"}, {"prefix": "INBOX."})
    async def test_mail_comes_back_from_trash_on_a_plain_server(self, account, mailbox):
        await mailbox.move_to(a := delivered(account, "a"), "trash")
        assert await mailbox.locate(a) is None
        await mailbox.move_back(a, "trash")
        assert account.imap.flags("INBOX").count(set()) == 1

    async def test_a_uid_from_before_the_folder_was_rebuilt_moves_no_other_mail(self, account, mailbox):
        account.deliver(mail("other"))
        account.deliver(mail("a"))
        await mailbox.file(sought(mail("a"), INBOX=["1"]), "Receipts")
        assert subjects(account.messages("INBOX")) == ["other"]
