"""Applies the owner's correction to its mail, to open mail like it, and to what is known of its sender."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailwright.triage import thread_updates
from mailwright.triage.assessment import Assessor, TriageInput
from mailwright_core.bus import emit
from mailwright_core.contracts import ViewRequested
from mailwright_core.db.database import Tx
from mailwright_core.inbox import items, verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.learning import corrections, rules, senders, signals
from mailwright_core.learning.corrections import Correction
from mailwright_core.mail import topics
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message
from mailwright_core.owners import owners
from mailwright_core.workflows import item_lifecycle

_ALIKE = 3
_MAX_OPEN = 200


def learn(tx: Tx, owner: str, correction_id: str) -> None:
    """Apply a correction as it now stands, so that one that was undone is unlearned."""
    owners.lock(tx, owner)
    correction = corrections.get(tx, owner, correction_id)
    if correction.message and (correction.priority or correction.kind == "genuine"):
        message = messages.get(tx, owner, correction.message)
        _keep(tx, correction, message)
        if not message.own:
            item_lifecycle.rejudge(tx, message, judge_again(tx, message))


def _keep(tx: Tx, correction: Correction, message: Message) -> None:
    if correction.state == "applied":
        signals.note(tx, message, "corrected")
    else:
        signals.take_back(tx, message.owner, message.id, "corrected")
    if correction.made or message.own or rules.forbid_learning(tx, message.owner, message.mail):
        return
    case, sender = TriageInput.as_found(tx, message, verdicts.find(tx, message)), topics.sender_of(message.mail)
    if correction.kind == "genuine":
        corrections.put(tx, replace(correction, sender=sender))
        return
    if case.plain.forged or not sender:
        return  # It says nothing of the real sender.
    corrections.put(tx, correction := replace(correction, sender=sender, traits=case.known.traits))
    senders.update_priority(tx, message.owner, sender)
    if correction.state == "applied":
        examples = [one for one in corrections.of_priority(tx, message.owner) if one.traits]
        _propose_rule(tx, correction, message, examples)


def judge_again(tx: Tx, message: Message, assessor: Assessor | None = None) -> Verdict:
    """Judge a mail with what was found in it before. With an assessor, it is searched for signs of fraud anew."""
    before = verdicts.find(tx, message)
    judgement = before.judgement if before else None
    case = assessor.gather(tx, message, judgement) if assessor else TriageInput.as_found(tx, message, before)
    verdict = case.verdict(before.opinion if before else None)
    if before and before.inherited and verdict.priority != "P4" and not verdict.suspicious:
        verdict = verdict.inheriting(before)
    return verdict


def changed_verdicts(tx: Tx, owner: str) -> list[tuple[str, Verdict]]:
    latest = [item.message for item in items.in_states(tx, owner, items.OPEN)][-_MAX_OPEN:]
    stored = messages.get_many(tx, owner, latest).values()
    again = ((message, judge_again(tx, message)) for message in stored if not message.own)
    return [(message.id, verdict) for message, verdict in again if verdict != verdicts.find(tx, message)]


def record_verdicts(tx: Tx, owner: str, changed: Sequence[tuple[str, Verdict]]) -> None:
    stored = messages.get_many(tx, owner, [message for message, _ in changed])
    for message, verdict in changed:
        if message not in stored:
            continue
        if verdict.suspicious and (before := verdicts.find(tx, stored[message])) and before.inherited:
            verdicts.put(tx, stored[message], before.but(suspicious=verdict.suspicious))
            thread_updates.give_back_reply(tx, stored[message])
        item_lifecycle.rejudge(tx, stored[message], verdict)


def _propose_rule(tx: Tx, correction: Correction, message: Message, examples: Sequence[Correction]) -> None:
    """Propose a rule once for a topic, however the owner then decides."""
    priority = correction.priority or ""
    alike = (rule for rule in rules.every(tx, message.owner) if rule.value == priority and not rule.about)
    if any(topics.matches(rule.topic, message.mail) for rule in alike):
        return
    if topic := next(_shared_topics(tx, correction, message, examples), None):
        rule = rules.add(tx, message.owner, topic, "priority", priority, "proposed")
        emit(tx, ViewRequested(owner=message.owner, view="proposal", subject=rule.id))


def _shared_topics(tx: Tx, correction: Correction, message: Message, examples: Sequence[Correction]) -> Iterator[str]:
    """Yield the topics shared with enough mail that got this priority, and with none that got another."""
    stored = messages.get_many(tx, message.owner, [one.message for one in examples if one.message])
    given = {one.message: one.priority for one in examples if one.message in stored}
    domain = correction.sender.rpartition("@")[2]
    words = sorted((word for word in topics.words(message.mail.subject) if word.isalpha() and len(word) > 4), key=len)
    for topic in (correction.sender, *([domain] if f"domain:{domain}" in correction.traits else []), *words[::-1]):
        named = [priority for one, priority in given.items() if one and topics.matches(topic, stored[one].mail)]
        if len(named) >= _ALIKE and set(named[-_ALIKE:]) == {correction.priority}:
            yield topic
