"""Reads what sort of mail the owner means, such as "newsletters and delivery notifications", and matches mail to it."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from mailwright_core.inbox.contents import MailOutline
from mailwright_core.languages import DEFAULT_LANGUAGE, alternation, entries, file_of
from mailwright_core.mail import authorities, topics
from mailwright_core.text.stems import stems

_KINDS = tuple(file_of(DEFAULT_LANGUAGE, "filing")["kinds"])
# Such mail often has the headers of a newsletter.
_TRANSACTIONS = ("receipts", "invoices", "finance", "orders", "travel")


@dataclass(frozen=True)
class MailSort:
    """Mail that is of all these kinds, and has all these words in its subject."""

    kinds: tuple[str, ...]
    words: tuple[str, ...]

    def matches(self, mail: MailOutline) -> bool:
        if not all(_is_of(kind, mail) for kind in self.kinds):
            return False
        present = {stem for word in topics.words(mail.subject) for stem in _stems(word)} if self.words else set()
        return all(_stems(word) & present for word in self.words)


def read(text: str) -> list[MailSort]:
    """Return the sorts that a text lists. A word that names no kind has to be in the subject, so none is ignored."""
    found = []
    for part in listed(text):
        kinds = tuple(kind for kind in _KINDS if _pattern(f"kinds.{kind}").search(part))
        for key in (*(f"kinds.{kind}" for kind in kinds), "words.filler"):
            part = _pattern(key).sub(" ", part)
        if (words := tuple(topics.words(part))) or kinds:
            found.append(MailSort(kinds, words))
    return found


def listed(text: str) -> list[str]:
    """Split "A, B and C" into its parts."""
    joint = alternation(entries("filing", "words.and"))
    return [part.strip() for part in re.split(rf"[,;]|\s+{joint}", text, flags=re.IGNORECASE) if part.strip()]


def unsupported_in(text: str) -> str | None:
    """Return a sentence's words for a condition that cannot be applied, such as "except" or "unread"."""
    found = _pattern("words.unsupported").search(text)
    return found[0] if found else None


def _is_of(kind: str, mail: MailOutline) -> bool:
    folder = mail.verdict.folder if mail.verdict else None
    match kind:
        case "newsletters" if mail.verdict is None:
            return mail.automated == "newsletter" and not any(_is_of(other, mail) for other in _TRANSACTIONS)
        case "newsletters":
            return folder == kind
        case "notifications" if mail.verdict is None:
            return bool(mail.automated) and not _is_of("newsletters", mail)
        case "notifications":
            return bool(mail.automated) and folder != "newsletters"
        case "lists":
            return bool(mail.list_id) and not mail.automated
        case "authorities":
            return folder == kind or authorities.is_authority(mail.sender)
        case "finance" if _is_of("receipts", mail) or _is_of("invoices", mail):
            return True
    keys = (f"kinds.{kind}", f"subjects.{kind}")
    return folder == kind or (folder != "newsletters" and any(_pattern(key).search(mail.subject) for key in keys))


_stems = lru_cache(1 << 14)(stems)


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){alternation(entries('filing', key))}(?!\w)", re.IGNORECASE)
