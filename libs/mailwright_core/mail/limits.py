"""How much of a message is read. Every limit lies well above what people send."""

from mailwright_core.errors import PermanentError

MAX_BYTES = 50 * 1024 * 1024
MAX_DEPTH = 100
"""Levels of MIME parts within one another."""
MAX_PARTS = 1000


class Unreadable(PermanentError):
    """The bytes are no mail, or one past a limit. The reason never quotes them."""


TOO_LARGE = f"the message is larger than the limit of {MAX_BYTES // 1024 // 1024} MB"
