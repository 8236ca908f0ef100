"""A Dovecot user and an SMTP server, as the one account that the contract expects."""

from mailwright_core.mailboxes.interface import Connection


class ImapAccount:
    def __init__(self, imap, smtp):
        self.imap, self.smtp = imap, smtp
        self.address, self.secret = imap.address, imap.password
        self.connection = Connection(address=imap.address, imap=imap.url, smtp=smtp.url)
        self.move, self.expunge = imap.move, imap.expunge
        self.lose_position = imap.change_uidvalidity
        smtp.allow(imap.address, imap.password)

    def create(self, *folders):
        self.imap.create(*(folder.replace("/", ".") for folder in folders))

    def deliver(self, raw, folder="INBOX", **details):
        self.imap.deliver(raw, folder.replace("/", "."), **details)

    def messages(self, folder="INBOX"):
        return self.imap.messages(folder.replace("/", "."))

    def sent(self):
        return [received.raw for received in self.smtp.received]
