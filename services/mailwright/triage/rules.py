"""How much a mail matters, and whether it needs a reply. In doubt it does: a missed question costs more than a card."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from mailwright.triage import deadlines
from mailwright.triage.audience import audience
from mailwright.triage.gist import gist
from mailwright.triage.words import says
from mailwright_core.mail import subjects
from mailwright_core.mail.message import Mail
from mailwright_core.mail.sentences import own_sentences
from mailwright_core.verdict import Priority, Verdict

_SOON = timedelta(days=2)
_MOST_SENTENCES = 200
_LONGEST_SENTENCE = 1000


@dataclass(frozen=True)
class Standing:
    """How a mail stands to its owner."""

    own: bool
    addresses: frozenset[str]
    owner_name: str
    known_sender: bool
    """The owner has written to the sender."""
    in_conversation: bool
    """The owner has written in this thread."""
    date: datetime
    """The mail's; deadlines count from it."""

    @property
    def familiar(self) -> bool:
        return self.known_sender or self.in_conversation


def judge(mail: Mail, standing: Standing) -> Verdict:
    own_words = [] if mail.encrypted else own_sentences(mail.new_text)[:_MOST_SENTENCES]
    asks = [] if mail.encrypted else _asks(mail)
    reason = _reason(mail, standing, own_words, asks)
    is_noise = reason in ("own", "auto-reply", "newsletter")
    deadline = None if is_noise or reason in ("bounce", "list") else _deadline(mail, standing, own_words, asks)
    return Verdict(
        priority="P4" if is_noise else _priority(mail, standing, reason, deadline, own_words),
        needs_reply=reason == "asks",
        deadline=deadline,
        gist=gist(mail, own_words, asks, is_bulk=bool(mail.automated) or reason == "broadcast"),
        reason=reason,
    )


def _asks(mail: Mail) -> list[str]:
    asked_in_subject = mail.subject.rstrip().endswith("?") and subjects.bare(mail.subject) == mail.subject.strip()
    return list(mail.asks) or ([mail.subject] if asked_in_subject else [])


def _reason(mail: Mail, standing: Standing, own_words: Sequence[str], asks: Sequence[str]) -> str:
    if standing.own:
        return "own"
    if mail.automated:
        return mail.automated
    if mail.encrypted:
        return "encrypted"
    meant_for = audience(
        mail,
        standing.addresses,
        standing.owner_name,
        familiar=standing.familiar,
        in_conversation=standing.in_conversation,
    )
    if meant_for != "owner":
        return meant_for
    if _wants_reply(standing, own_words, asks):
        return "asks"
    if len(own_words) <= 2 and says("thanks", mail.new_text[:80]):
        return "thanks"
    return "answers" if standing.in_conversation else "informs"


def _wants_reply(standing: Standing, own_words: Sequence[str], asks: Sequence[str]) -> bool:
    if any(ask.rstrip(" !)").endswith("?") for ask in asks):
        return True
    if any(says("no_reply", sentence) for sentence in own_words):
        return False
    # A stranger who only wants a link clicked is a machine that did not say so.
    return any(standing.familiar or not says("click", ask) for ask in asks)


def _deadline(mail: Mail, standing: Standing, own_words: Sequence[str], asks: Sequence[str]) -> date | None:
    """Only where something is wanted: "I am away until Friday" sets no deadline."""
    binding = [sentence for sentence in (mail.subject, *own_words) if says("obligation", sentence)]
    sentences = dict.fromkeys(sentence[:_LONGEST_SENTENCE] for sentence in (*asks[:_MOST_SENTENCES], *binding))
    return min(filter(None, (deadlines.find(sentence, standing.date.date()) for sentence in sentences)), default=None)


def _priority(mail: Mail, standing: Standing, reason: str, deadline: date | None, own_words: Sequence[str]) -> Priority:
    if reason == "bounce":
        return "P2" if mail.bounced_id else "P3"
    if reason == "encrypted":
        return "P2" if standing.familiar else "P3"
    if reason in ("list", "broadcast", "copied", "notification", "thanks"):
        return "P3"
    urgent = any(says("urgent", each) and not says("not_urgent", each) for each in (mail.subject, *own_words))
    due_soon = deadline is not None and deadline - standing.date.date() <= _SOON
    # Anyone can write "urgent" or "by tomorrow"; it counts only from someone whom the owner writes to.
    if standing.familiar and (due_soon or (urgent and reason == "asks")):
        return "P1"
    return "P2" if reason in ("asks", "answers") or deadline else "P3"
