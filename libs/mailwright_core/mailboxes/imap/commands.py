"""What we ask of an IMAP server. Each function blocks, and is safe to repeat.

Folders are opened with EXAMINE and bodies read with BODY.PEEK, so that no flag ever changes (RFC 3501 §6.4.5).
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from mailwright_core.mail import limits
from mailwright_core.mailboxes.imap.client import Client, quoted
from mailwright_core.mailboxes.imap.failures import is_passing
from mailwright_core.mailboxes.imap.layout import Layout
from mailwright_core.mailboxes.interface import Connection, Cursor, CursorExpired, Fetched, Folder, Outgoing

SEARCH_WINDOW = 50_000
"""Messages in one SEARCH: its answer is a single line, and imaplib refuses a line of over a megabyte."""

UNDELIVERABLE = "The mail server could not hand this message over. Open it in a mail program."

_MAIL = ["UNDELETED", "UNDRAFT"]


def layout(client: Client) -> Layout:
    return Layout(client.list_folders())


def position(client: Client, folder: str) -> Cursor:
    state = _examine(client, folder)
    if b"UIDNEXT" in state:
        last = state[b"UIDNEXT"] - 1
    else:  # Older servers leave it out (RFC 3501 §6.3.1).
        last = max(client.search("*"), default=0) if state[b"EXISTS"] else 0
    return Cursor(str(state[b"UIDVALIDITY"]), last)


def uids_after(client: Client, folder: str, after: Cursor) -> list[int]:
    count = _examine(client, folder, after.epoch)[b"EXISTS"]
    # "n:*" matches the last message even when its UID is below n (RFC 3501 §6.4.8).
    return [uid for uid in _search(client, count, ["UID", f"{after.mark + 1}:*"]) if uid > after.mark]


def uids_since(client: Client, folder: str, epoch: str, since: datetime | None) -> list[int]:
    count = _examine(client, folder, epoch)[b"EXISTS"]
    # SINCE compares whole days in the server's time zone, which may be behind ours.
    return _search(client, count, ["SINCE", (since - timedelta(days=1)).date()] if since else [])


def fetch(client: Client, folder: Folder, epoch: str, uids: Sequence[int]) -> list[Fetched]:
    _examine(client, folder.name, epoch)
    facts = {
        uid: fact
        for uid, fact in client.fetch(uids, ["RFC822.SIZE", "INTERNALDATE", "FLAGS"]).items()
        if b"RFC822.SIZE" in fact and not {b"\\deleted", b"\\draft"} & flags(fact)
    }
    small = [uid for uid, fact in facts.items() if (fact[b"RFC822.SIZE"] or 0) <= limits.MAX_BYTES]
    bodies = {uid: answer.get(b"BODY[]") for uid, answer in client.fetch(small, ["BODY.PEEK[]"]).items()}
    # No body means that the message is damaged, or was expunged between the two commands (RFC 2180 §4.1).
    bodiless = [uid for uid in small if not bodies.get(uid)]
    if bodiless:
        _examine(client, folder.name, epoch)
    damaged = client.fetch(bodiless, ["FLAGS"])
    return [
        Fetched(
            key=str(uid),
            raw=bodies.get(uid) or None,
            size=fact[b"RFC822.SIZE"] or 0,
            arrived=_in_utc(fact.get(b"INTERNALDATE")),
            role=folder.role,
            failure=UNDELIVERABLE if uid in damaged else None,
        )
        for uid, fact in facts.items()
        if uid not in bodiless or uid in damaged
    ]


def holds(client: Client, connection: Connection, message_id: str | None, size: int) -> bool:
    def is_in(folders: list[str]) -> bool:
        return any(opens(client, folder) and _has(client, message_id, size) for folder in folders)

    places = layout(client).places(connection)
    return is_in(places.kept) or (is_in(places.everything) and not is_in(places.discarded))


def is_filed(client: Client, outgoing: Outgoing) -> bool:
    for folder in layout(client).sent():
        _examine(client, folder)
        if _has(client, outgoing.message_id, len(outgoing.raw)):
            return True
    return False


def file(client: Client, outgoing: Outgoing) -> None:
    if not is_filed(client, outgoing):
        folder = next(iter(layout(client).sent()), None) or create(client, f"{prefix(client)}Sent")
        client.append(folder, outgoing.raw, flags=[b"\\Seen"])


def prefix(client: Client) -> str:
    """What the names of the owner's folders begin with. Courier and Cyrus keep them all below "INBOX." (RFC 2342)."""
    personal = client.namespace().personal if client.has_capability("NAMESPACE") else None
    return str(personal[0][0]) if personal else ""


def create(client: Client, folder: str) -> str:
    client.create_folder(folder)
    client.subscribe_folder(folder)
    return folder


def _examine(client: Client, folder: str, epoch: str | None = None) -> dict[bytes, Any]:
    state: dict[bytes, Any] = {b"UIDVALIDITY": 0, b"EXISTS": 0, **client.select_folder(folder, readonly=True)}
    if epoch is not None and epoch != str(state[b"UIDVALIDITY"]):
        raise CursorExpired("The server has renumbered a folder, which has to be read again.")
    return state


def opens(client: Client, folder: str) -> bool:
    """A shared folder may be listed and yet closed to us."""
    try:
        _examine(client, folder)
    except IMAPClientError as error:
        if isinstance(error, IMAPClientAbortError) or is_passing(error) or "[SERVERBUG]" in str(error):
            raise
        return False
    return True


def _search(client: Client, count: int, criteria: list[Any]) -> list[int]:
    """The UIDs of the mail that matches, rising."""
    if count <= SEARCH_WINDOW:
        return sorted(client.search([*_MAIL, *criteria])) if count else []
    uids: set[int] = set()
    # From the top: an expunge meanwhile moves messages down, into windows that are still to come.
    for top in range(count, 0, -SEARCH_WINDOW):
        uids.update(client.search([f"{max(top - SEARCH_WINDOW, 0) + 1}:{top}", *_MAIL, *criteria]))
    return sorted(uids)


def candidates(client: Client, message_id: str | None, size: int) -> list[int]:
    """The mail in the open folder that may be this message. SEARCH matches any part of a header."""
    if bare := _searchable(message_id):
        # Quoted here, because IMAPClient leaves brackets bare.
        found = client.search(f"{' '.join(_MAIL)} HEADER Message-ID {quoted(bare)}")
    else:
        found = client.search([*_MAIL, "LARGER", max(size - 1, 0), "SMALLER", size + 1])
    return sorted(found)[-100:]


def _has(client: Client, message_id: str | None, size: int) -> bool:
    uids = candidates(client, message_id, size)
    if not (bare := _searchable(message_id)):
        return bool(uids)
    whole = re.compile(rb"[\s<:]" + re.escape(bare.encode()) + rb"[\s>]")
    answers = client.fetch(uids, ["BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)]"]).values()
    return any(isinstance(part, bytes) and whole.search(part) for answer in answers for part in answer.values())


def _searchable(message_id: str | None) -> str:
    bare = (message_id or "").strip("<>")
    return bare if bare.isascii() and bare.isprintable() else ""


def flags(answer: dict[bytes, Any]) -> set[bytes]:
    """In lower case. IMAPClient reads a keyword made of digits as a number."""
    return {flag.lower() for flag in answer.get(b"FLAGS", ()) if isinstance(flag, bytes)}


def _in_utc(moment: datetime | None) -> datetime:
    if moment is None:
        return datetime.now(UTC)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
