"""A reply as it goes over the wire."""

from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, quote

import idna

from mailwright_core.mail.message import Address, Mail
from mailwright_core.reply import Reply

_ANCESTORS = 20
_LONGEST_ID = 900  # A line holds 998 characters (RFC 5322 §2.1.1), and an id cannot be folded.
_LONGEST_PLAIN_SUBJECT = 900


def build(reply: Reply, parent: Mail, message_id: str, date: datetime) -> bytes:
    """The body is the approved text and nothing else.

    Headers are not set through `EmailMessage`. It decodes encoded words in a value, which lets a crafted subject
    add lines, and it encodes a long Message-ID, which breaks the thread.
    """
    envelope = reply.envelope
    headers = {
        "Date": format_datetime(date),
        "From": _mailbox(envelope.sender),
        "To": ",\r\n ".join(map(_mailbox, envelope.to)),
        "Cc": ",\r\n ".join(map(_mailbox, envelope.cc)),
        "Subject": _text(envelope.subject),
        "Message-ID": f"<{message_id}>",
        "In-Reply-To": _ids([parent.message_id]),
        "References": _ids(_ancestry(parent)),
    }
    body = EmailMessage(policy=SMTP)
    body.set_content(reply.wording.body, charset="utf-8", cte="quoted-printable")
    return "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value).encode() + body.as_bytes()


def on_the_wire(address: str) -> str:
    """Any server takes a domain in its ASCII form; only a non-ASCII local part needs SMTPUTF8."""
    local, _, domain = address.rpartition("@")
    try:
        return address if domain.isascii() else f"{local}@{idna.encode(domain, uts46=True).decode()}"
    except idna.IDNAError:
        return address


def _ancestry(parent: Mail) -> list[str | None]:
    """RFC 5322 §3.6.4. A long chain keeps its first and its latest, as RFC 5537 §3.4.4 has it for news."""
    chain = [*parent.references, parent.message_id]
    return chain if len(chain) <= _ANCESTORS else [chain[0], *chain[1 - _ANCESTORS :]]


def _ids(ids: list[str | None]) -> str:
    fit = [one for one in ids if one and len(one) <= _LONGEST_ID and one.isascii() and one.isprintable()]
    return "\r\n ".join(f"<{one}>" for one in fit)


def _mailbox(person: Address) -> str:
    address, name = on_the_wire(person.address), " ".join(person.name.split())[:200]
    if not name:
        return address
    return f'"{quote(name)}" <{address}>' if _is_plain(name) else f"{_encoded(name)} <{address}>"


def _text(value: str) -> str:
    value = " ".join(value.split())
    return value if _is_plain(value) and len(value) <= _LONGEST_PLAIN_SUBJECT else _encoded(value)


def _is_plain(value: str) -> bool:
    return value.isascii() and value.isprintable() and "=?" not in value


def _encoded(value: str) -> str:
    return Header(value, "utf-8", header_name="Subject").encode(linesep="\r\n")
