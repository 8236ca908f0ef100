"""Derives an event's trace and span ids from its own ids, so that no context has to be stored or handed on.

A mail's trace has the id of the stored message. So the owner's tap, which comes days later as an update of its own,
leads back into the trace of the mail, and so does a replay.
"""

import hashlib
import re

from mailwright_core.contracts import Event, MailReceived

_ID = re.compile("[0-9a-f]{32}")


def trace_of(event: Event) -> str:
    subjects = (getattr(event, field, None) for field in ("message", "draft", "question", "rule"))
    subject = next(filter(None, subjects), event.id)
    return subject if _ID.fullmatch(subject) else _digest(subject, 16)


def span_of(event: Event) -> str:
    """Return the span of its emission, under which its deliveries stand."""
    return _digest(event.message if isinstance(event, MailReceived) else event.id, 8)


def arrival_before(event: Event) -> str | None:
    """Return the span in which its mail arrived, which is the root of its trace."""
    message = None if isinstance(event, MailReceived) else getattr(event, "message", None)
    return _digest(message, 8) if message else None


def _digest(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(), digest_size=size).hexdigest()
