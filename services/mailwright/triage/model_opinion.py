"""Asks the small model about all mail that is not plainly bulk, and applies what it says."""

import asyncio
from collections.abc import Sequence

from babel import Locale

from mailwright.triage import model_answer, sorting
from mailwright.triage.model_answer import TriageAnswer
from mailwright.triage.relation import SenderRelation
from mailwright_core import bundled
from mailwright_core.inbox.judgement import FraudSign, Opinion, Priority
from mailwright_core.inbox.verdict import SURE, Verdict
from mailwright_core.llm import Model, ModelFailed
from mailwright_core.llm.fence import fenced
from mailwright_core.mail.message import Address, Mail
from mailwright_core.privacy.cuts import shortened

_SECONDS = 15
_MAX_TEXT = 6000
_MAX_PEOPLE = 5
_SURELY_ASKS = 0.8
_AUDIENCES = {
    "owner": "It is addressed to the recipient.",
    "copied": "The recipient is only in copy.",
    "broadcast": "It went to many people.",
    "list": "It came through a mailing list.",
}


def is_wanted(verdict: Verdict) -> bool:
    """Leave out bulk mail that the judge is sure of, what the owner has silenced, and what cannot be read."""
    is_bulk = verdict.reason in ("newsletter", "list") and verdict.sure
    is_silenced = verdict.priority == "P4" and verdict.grounds in ("rule", "told") and not verdict.lowered_by_topic
    return verdict.judgement is not None and not (is_bulk or is_silenced)


async def ask(
    model: Model, mail: Mail, relation: SenderRelation, corrected: Sequence[tuple[Mail, Priority]], language: str
) -> Opinion | None:
    """Return the model's opinion, or None if it fails or is slow, since other mail waits behind this one."""
    name = Locale("en").languages.get(language, "English")
    system = bundled.text(__package__, "prompt.md").format(language=name)
    examples = [("corrected", f"{_heading(other)}\nPriority: {priority}") for other, priority in corrected]
    people = f"To: {_people(mail.to)}\nCc: {_people(mail.cc)}"
    shown = f"{people}\n{_heading(mail)}\n\n{shortened(mail.new_text, _MAX_TEXT)}"
    request = fenced([*examples, ("facts", _facts(mail, relation)), ("mail", shown)])
    try:
        async with asyncio.timeout(_SECONDS):
            answer = await model.answer(system, request, TriageAnswer)
    except (ModelFailed, TimeoutError):
        return None
    return model_answer.checked(answer, mail, relation, language)


def apply(verdict: Verdict, mail: Mail, relation: SenderRelation, opinion: Opinion | None) -> Verdict:
    """Apply an opinion. A mail can talk to the model, so what the judge would show stays as visible as it was."""
    if opinion is None or verdict.judgement is None:
        return verdict
    is_shown = verdict.matters and not verdict.suspicious
    if opinion.kind == "scam":
        doubted = (FraudSign(kind="wording"),) if opinion.sure else ()
        return verdict if is_shown else verdict.but(suspicious=verdict.suspicious or doubted, confidence=0.5)
    if verdict.suspicious and not _clears(opinion, verdict):
        return verdict
    asks = opinion.needs_reply and not mail.automated
    surely_asks = verdict.needs_reply and not (opinion.sure and verdict.judgement.chance("request") < _SURELY_ASKS)
    action = verdict.action or (None if opinion.action == "none" else opinion.action)
    # Anyone can write that it is urgent.
    highest = "P1" if relation.familiar or relation.is_official(mail) else "P2"
    priority = max(opinion.priority, highest)
    priority = min(priority, verdict.priority if is_shown else "P2" if asks or action else "P4")
    heard = verdict.but(
        priority=priority,
        needs_reply=asks or surely_asks,
        reason=_reason(verdict, asks=asks or surely_asks, acts=bool(action)),
        action=action,
        amount=opinion.amount or verdict.amount,
        folder=verdict.folder if relation.is_authority(mail) or relation.doubtful else opinion.folder,
        gist=opinion.gist or verdict.gist,
        grounds=verdict.grounds if priority == verdict.priority and verdict.grounds else "model",
        confidence=verdict.confidence if opinion.sure else min(verdict.confidence, 0.5),
        suspicious=(),
    )
    if (deadline := opinion.deadline) is None or not (heard.needs_reply or action) or mail.invitations:
        return heard
    heard = heard.due_by(deadline.day, deadline.hour) if heard.deadline else heard.due(deadline)
    weighed = sorting.weigh(heard, mail, relation)
    return weighed if weighed.priority < heard.priority else heard


def _clears(opinion: Opinion, verdict: Verdict) -> bool:
    """Whether the model may clear a suspicion: only one that rests on the wording, and of which the judge is unsure."""
    is_weak = verdict.judgement and verdict.judgement.kinds["scam"] < SURE and not verdict.signs
    return bool(is_weak and opinion.sure and opinion.kind in ("request", "action"))


def _reason(verdict: Verdict, *, asks: bool, acts: bool) -> str:
    if asks or acts:
        return "asks" if asks else "errand"
    return "informs" if verdict.reason == "asks" else verdict.reason


def _facts(mail: Mail, relation: SenderRelation) -> str:
    """Say what code knows of the mail. No word of it is the sender's."""
    habit = relation.habit
    lines = [
        f"Written on {relation.date:%A, %Y-%m-%d at %H:%M}.",
        _AUDIENCES[relation.audience(mail)],
        f"The recipient has {'' if relation.known_sender else 'never '}written to this sender.",
        "The recipient has written in this thread." * relation.in_conversation,
        f"The recipient answered {habit.answered} of this sender's last {habit.received} mails." * bool(habit.received),
        "It has the marks of a machine's mail." * bool(mail.automated),
        "The recipient's provider confirms the sender's domain." * relation.authenticated,
        "The recipient's provider says that the sender's address is forged." * relation.forged,
        "Replies go to a stranger at another domain." * bool(relation.replies_to_stranger),
    ]
    return "\n".join(filter(None, lines))


def _people(people: Sequence[Address]) -> str:
    more = len(people) - _MAX_PEOPLE
    return shortened(", ".join(map(str, people[:_MAX_PEOPLE])), 600) + f" and {more} more" * (more > 0)


def _heading(mail: Mail) -> str:
    return f"From: {mail.sender}\nSubject: {shortened(mail.subject, 300)}"
