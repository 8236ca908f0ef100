"""What the name of a folder, or of a Gmail label, says about the mail in it."""

import re
from collections.abc import Iterable

from mailwright_core.mail.words import any_of

_SENT = re.compile(any_of("folders.sent"), re.IGNORECASE)
_DISCARDED = re.compile(any_of("folders.discarded"), re.IGNORECASE)


def is_sent(names: Iterable[str]) -> bool:
    return any(_SENT.fullmatch(_spaced(name)) for name in names)


def is_discarded(names: Iterable[str]) -> bool:
    """Whether one of the names is that of Trash, Spam or Drafts."""
    return any(_DISCARDED.fullmatch(_spaced(name)) for name in names)


def _spaced(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip()
