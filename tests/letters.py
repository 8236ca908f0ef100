"""Invented mail for tests that follow it through the services."""

import itertools
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage

ANNA = "Anna Berg <anna@example.net>"
QUESTION = "Hello Olga,\n\nCould you send me the floor plan of the new office?\n\nBest regards,\nAnna"

_numbers = itertools.count(1)


def letter(body=QUESTION, *, sender=ANNA, to="olga@example.org", subject=None, date=None, answering=None, **headers):
    """`answering` is the raw parent. A header given as None is left out."""
    message = EmailMessage(policy.SMTP)
    parent = answering and read(answering)
    number = next(_numbers)
    fields = {
        "From": sender,
        "To": to,
        "Subject": subject or (f"Re: {parent['Subject'].removeprefix('Re: ')}" if parent else f"Floor plan {number}"),
        "Date": date or datetime.now(UTC),
        "Message-Id": f"<letter-{number}@example.net>",
        "In-Reply-To": parent and parent["Message-ID"],
        "References": parent and f"{parent['References'] or ''} {parent['Message-ID']}".strip(),
    }
    for name, value in (fields | {name.replace("_", "-").title(): value for name, value in headers.items()}).items():
        if value is not None:
            message[name] = value
    message.set_content(body)
    return message.as_bytes()


def read(raw):
    return message_from_bytes(raw, policy=policy.default)


def text_of(raw):
    return read(raw).get_body().get_content().replace("\r\n", "\n").strip()
