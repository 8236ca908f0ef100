"""Checks where the facts and names in a reply come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from mailwright_core.drafts.checks import leaked_sentences, people
from mailwright_core.mail.message import Mail
from mailwright_core.text import facts
from mailwright_core.text.draft_parts import without_gaps
from mailwright_core.text.sentences import own_sentences


@dataclass(frozen=True)
class KnownTexts:
    seen: Sequence[str]
    """What all recipients have seen, and what the owner gave: their instruction, name and signature."""
    unseen: Sequence[str]
    """The rest of the context."""
    today: date
    instruction: str = ""
    """What the owner asked for, which is among `seen` too."""


def unsupported_details(body: str, language: str, mail: Mail, evidence: KnownTexts) -> tuple[list[str], list[str]]:
    """Return the details that no known text supports, and those that only unseen mail does."""
    text = without_gaps(body)
    seen = [*evidence.seen, *map(str, (*mail.to, *mail.cc)), *(file.filename for file in mail.attachments)]
    said = own_sentences(text)
    names = people.only_in("\n".join(said), language, evidence.unseen, seen)
    quotes = leaked_sentences.find(said, language, names, evidence.unseen, seen)
    told = [*quotes, *(name for name in names if not any(name in quote for quote in quotes))]
    if not (stated := facts.stated_in(text)):
        return [], told
    days = {evidence.today, mail.date.date() if mail.date else evidence.today}
    known = facts.known_from(seen, days)
    open_facts = [fact for fact in stated if not fact.follows_from(known)]
    known |= facts.known_from(evidence.unseen if open_facts else (), days)
    return (
        [fact.text for fact in open_facts if not fact.follows_from(known)],
        [fact.text for fact in open_facts if fact.follows_from(known)] + told,
    )
