"""Dovecot and the SMTP server speak real XOAUTH2, and take the stand-in's newest access token."""

import pytest

from mailwright_core.mailboxes.connect import open_mailbox, open_outbox
from mailwright_core.mailboxes.interface import LoginRefused
from tests.integration.mailboxes.accounts import ImapAccount
from tests.integration.mailboxes.contract import Opening, mail, names, reply


@pytest.fixture
def account(dovecot, smtp, microsoft):
    def accept(token):
        account.imap.set_password(token)
        smtp.allow(account.address, token)

    account = ImapAccount(dovecot.account(), smtp)
    account.connection = account.connection.model_copy(update={"login": "oauth"})
    account.secret = microsoft.secret()
    microsoft.on_token = accept
    smtp.mechanisms = {"XOAUTH2"}
    return account


class TestXoauth2(Opening):
    async def test_a_token_sends_files_and_reads(self, account, outbox, opened):
        outgoing = reply(account.address)
        await outbox.send(outgoing, None, 60)
        await outbox.file(outgoing)
        assert account.sent() == account.messages("Sent") == [outgoing.raw]
        assert await opened(open_mailbox).holds(outgoing.message_id, 0)

    async def test_a_token_that_imap_refuses_is_replaced(self, account, reader):
        account.imap.set_password("another")
        account.deliver(mail("a"))
        account.imap.drop_connections()
        assert names(await reader.news()) == ["a"]

    async def test_a_token_that_smtp_refuses_is_replaced_once(self, account, outbox, smtp, microsoft):
        await outbox.check()
        smtp.allow(account.address, "another")
        await outbox.check()
        microsoft.on_token = lambda token: None
        smtp.allow(account.address, "another")
        with pytest.raises(LoginRefused, match="sign in again"):
            await outbox.check()
        assert smtp.logins == 5

    async def test_a_rotated_refresh_token_is_handed_over_for_storing(self, account, opened, microsoft):
        stored = []

        async def renew(secret):
            stored.append(secret)

        first = set(microsoft.refresh_tokens)
        await opened(open_outbox, renew=renew).check()
        microsoft.refresh_tokens -= first
        with pytest.raises(LoginRefused):
            await opened(open_outbox).check()
        [secret] = stored
        await opened(open_outbox, secret=secret).check()

    async def test_a_password_where_a_grant_belongs_is_refused(self, opened):
        with pytest.raises(LoginRefused, match="not an OAuth grant"):
            await opened(open_mailbox, secret="a password").check()
