"""Adds what a mail's attachments say to its verdict."""

from collections.abc import Sequence
from datetime import timedelta

from mailwright.triage import sorting
from mailwright.triage.relation import SenderRelation
from mailwright.triage.words import says
from mailwright_core.inbox.judgement import Action
from mailwright_core.inbox.verdict import SURE, Verdict
from mailwright_core.mail.document import Document
from mailwright_core.mail.message import Mail
from mailwright_core.text import dates
from mailwright_core.text.sentences import sentences

_ACTS: dict[str, Action] = {"pay": "pay", "appear": "attend"}
# A contract or a bill that was due longer ago than this is sent for the record.
_STALE = timedelta(days=90)


def with_documents(verdict: Verdict, mail: Mail, relation: SenderRelation, documents: Sequence[Document]) -> Verdict:
    if verdict.reason in ("own", "auto-reply", "bounce", "list"):
        return verdict
    letters = [document.letter for document in documents if document.letter]
    dated = [one for one in documents if one.due and relation.date.date() - one.due <= _STALE]
    bills = [one for one in dated if one.is_to_pay and not _is_settled(one)]
    days = [one.due for one in dated if one.due and (one.kind != "invoice" or one in bills)]
    # A letter with no date of its own leaves "within a month" to be counted from its arrival.
    demands = "\n".join(line for one in documents if one.letter and not one.due for line in one.letter.wanted)
    days += [one.day for one in dates.find(demands, relation.date) if one.day and one.day > relation.date.date()]
    acts = [act for letter in letters for act in letter.acts]
    if not (acts or days):
        return verdict
    fuller = verdict.due_by(min(days, default=None)).but(
        reason=verdict.reason if verdict.reason in ("asks", "copied") else "errand",
        action="pay" if bills else verdict.action or next((_ACTS[act] for act in acts if act in _ACTS), "other"),
        needs_reply=verdict.needs_reply or (not mail.automated and not {"send", "answer"}.isdisjoint(acts)),
        folder="authorities" if letters and not relation.doubtful else "finance" if bills else verdict.folder,
        priority=min(verdict.priority, "P2"),
        confidence=SURE,
    )
    weighed = sorting.weigh(fuller, mail, relation)
    return weighed if weighed.priority < fuller.priority else fuller


def _is_settled(bill: Document) -> bool:
    """Check that a bill is said to be paid or debited. "If you have already paid" does not count."""
    return any(says("settled", one) and not says("hedge", one) for one in sentences(bill.text))
