"""Compiles a proposed rule, and works out what it would have done to recent mail. No model is asked."""

from dataclasses import replace

from mailwright.triage import personalisation, rule_topics
from mailwright.triage.assessment import Assessor, TriageInput
from mailwright_core.contracts import RuleTried
from mailwright_core.db.database import Tx
from mailwright_core.inbox import verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.learning import rules
from mailwright_core.learning.rules import Rule
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message

# History has no verdicts, and judging it takes the encoder while the owner waits.
_MAX_MAILS, _MAX_JUDGED = 1000, 150
_SAMPLE = 5


def run(tx: Tx, owner: str, rule_id: str, assessor: Assessor) -> tuple[Rule, RuleTried]:
    rule = rules.get(tx, owner, rule_id)
    # Whether to learn from a mail is decided before it is judged, so only its words can count.
    if rule.about and rule.effect != "no_learning":
        rule = replace(rule, about=rule_topics.compiled(rule.about, assessor.judge.encoder))
    looked_at, judged, applied, spared = 0, 0, list[str](), list[str]()
    for message in messages.received(tx, owner, _MAX_MAILS):
        if judged == _MAX_JUDGED:
            break
        looked_at += 1
        if not rule.fits_sender(message.mail):
            continue
        judged += 1
        verdict = _verdict_with(tx, rule, message, assessor)
        if personalisation.fits(rule, message.mail, verdict):
            (applied if _has_effect(rule, verdict) else spared).append(message.id)
    counts = {"looked_at": looked_at, "applied": len(applied), "spared": len(spared)}
    sample = applied[:_SAMPLE]
    return rule, RuleTried(
        owner=owner, rule=rule.id, **counts, applied_sample=sample, spared_sample=spared[: _SAMPLE - len(sample)]
    )


def _verdict_with(tx: Tx, rule: Rule, message: Message, assessor: Assessor) -> Verdict:
    before = verdicts.find(tx, message)
    case = TriageInput.as_found(tx, message, before) if before else assessor.gather(tx, message)
    known = case.known.with_rule(tx, message, rule)
    return replace(case, known=known).verdict(before.opinion if before else None)


def _has_effect(rule: Rule, verdict: Verdict) -> bool:
    match rule.effect:
        case "file":
            return verdict.file_in == rule.value and verdict.is_filed_by_rule
        case "forward":
            return verdict.forward_to == rule.value
        case "priority":
            return verdict.priority in (("P1", "P2") if rule.value == rules.SHOW else (rule.value,))
    return True
