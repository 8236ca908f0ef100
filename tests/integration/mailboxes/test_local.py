import os
import shutil

import pytest

from mailwright_core.errors import PermanentError
from mailwright_core.mailboxes.interface import Connection
from tests.integration.mailboxes.contract import ProviderContract, mail, names
from tests.integration.mailboxes.filing_contract import FilingContract, sought


class LocalAccount:
    address, secret = "owner@example.org", ""

    def __init__(self, root):
        self.root = root
        self.connection = Connection(provider="folder", address=self.address, path=str(root))
        self._count = 0
        self.create("INBOX", "Sent", "Archive", "Trash", "Junk")

    def create(self, *folders):
        for folder in folders:
            self._path(folder).mkdir(parents=True)

    def deliver(self, raw, folder="INBOX", arrived=None):
        self._count += 1
        path = self._path(folder) / f"{self._count}.eml"
        path.write_bytes(raw)
        if arrived:
            os.utime(path, (arrived.timestamp(), arrived.timestamp()))

    def move(self, message_id, source, target):
        shutil.move(self._find(message_id, source), self._path(target))

    def expunge(self, message_id, folder):
        self._find(message_id, folder).unlink()

    def messages(self, folder):
        return [path.read_bytes() for path in sorted(self._path(folder).glob("*.eml"))]

    def sent(self):
        return self.messages("Sent")

    def lose_position(self):
        (self.root / ".Inbox.journal").unlink()

    def _path(self, folder):
        return self.root / folder.replace("INBOX", "Inbox")

    def _find(self, message_id, folder):
        return next(path for path in self._path(folder).iterdir() if message_id.encode() in path.read_bytes())


class TestLocalFolder(ProviderContract, FilingContract):
    @pytest.fixture
    def account(self, tmp_path):
        return LocalAccount(tmp_path / "mail")

    async def test_a_file_is_seen_whatever_its_name_and_strays_are_not(self, account, reader):
        (account.root / "Inbox/zz.eml").write_bytes(mail("first"))
        await reader.news()
        (account.root / "Inbox/Ärger 1.EML").write_bytes(mail("second"))
        (account.root / "Inbox/notes.txt").write_bytes(mail("stray"))
        assert names(await reader.news()) == ["second"]

    async def test_a_file_written_again_arrives_again(self, account, reader):
        (account.root / "Inbox/a.eml").write_bytes(mail("half")[:20])
        await reader.news()
        (account.root / "Inbox/a.eml").write_bytes(mail("whole"))
        assert names(await reader.news()) == ["whole"]

    async def test_filing_overwrites_no_file_of_the_same_name(self, account, mailbox):
        for name in "ab":
            (account.root / "Inbox/mail.eml").write_bytes(mail(name))
            await mailbox.file(sought(mail(name)), "Receipts")
        assert sorted(account.messages("Receipts")) == [mail("a"), mail("b")]

    async def test_a_missing_folder_is_an_error_and_not_an_empty_mailbox(self, account, reader):
        shutil.rmtree(account.root)
        with pytest.raises(PermanentError, match="does not exist"):
            await reader.history()
