"""IMAPClient, with the little that it lacks. Everything here blocks."""

import logging
import socket
import time
from contextlib import suppress

from imapclient import IMAPClient, SocketTimeout

from mailwright_core.errors import PermanentError
from mailwright_core.mailboxes.servers import Server

CONNECT_SECONDS = 20.0
READ_SECONDS = 90.0

# Below this level it logs user names, SASL exchanges and whole messages.
logging.getLogger("imapclient").setLevel(logging.WARNING)


class Client(IMAPClient):  # type: ignore[misc]
    def __init__(self, server: Server) -> None:
        timeout = SocketTimeout(connect=CONNECT_SECONDS, read=READ_SECONDS)
        super().__init__(server.host, server.port, ssl=server.security == "tls", timeout=timeout)
        self.normalise_times = False
        self._imap.debug = 0
        self._server = server

    def log_in(self, secret: str, *, oauth: bool) -> None:
        user = self._server.user
        if self._server.security == "starttls":
            if not self.has_capability("STARTTLS"):
                raise self._server.lacks_starttls()
            self.starttls()
        if oauth:
            if not self.has_capability("AUTH=XOAUTH2"):
                raise PermanentError(f"{self._server} does not offer XOAUTH2. Connect this account with a password.")
            # A refusal comes as a second challenge, which must get an empty answer.
            answers = iter([f"user={user}\x01auth=Bearer {secret}\x01\x01"])
            self.sasl_login("XOAUTH2", lambda challenge: next(answers, ""))
        elif self.has_capability("AUTH=PLAIN"):
            self.plain_login(user, secret)
        elif secret.isprintable():
            # imaplib quotes only the password, and would refuse to encode anything but ASCII.
            self._imap._encoding = "utf-8"
            self.login(quoted(user), secret)
        else:
            raise self._server.login_refused(oauth=False)

    def idle_until_mail(self, seconds: float) -> None:
        """IDLE in the selected folder (RFC 2177), until it grows or the time is over."""
        deadline = time.monotonic() + seconds
        self.idle()
        grown = b"EXISTS" in self._already_read()
        while not grown and (left := deadline - time.monotonic()) > 0:
            responses = self.idle_check(left)
            if not responses:
                break  # Time is over, or the server hung up: DONE tells which.
            grown = any(b"EXISTS" in response for response in responses)
        self.idle_done()

    def interrupt(self) -> None:
        """Make a call that blocks in another thread fail at once."""
        with suppress(OSError):
            # Not SSLSocket's own shutdown, which takes the TLS state from under that thread.
            socket.socket.shutdown(self.socket(), socket.SHUT_RDWR)

    def _already_read(self) -> bytes:
        """News that shared a packet with "+ idling" lies in imaplib's buffer, where `idle_check` never looks."""
        lines = b""
        self.socket().setblocking(False)
        with suppress(OSError):
            while line := self._imap.readline():
                lines += line
        self.socket().settimeout(READ_SECONDS)
        return lines


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
