"""Adjusts a verdict by what the owner has said and done. The plainer their word, the later it is applied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from mailwright.triage import rule_topics, similarity
from mailwright.triage.judge import meaning
from mailwright.triage.similarity import BINDING
from mailwright.triage.words import names_of
from mailwright_core.db.database import Tx
from mailwright_core.inbox import verdicts
from mailwright_core.inbox.judgement import Priority
from mailwright_core.inbox.verdict import Grounds, Verdict
from mailwright_core.learning import corrections, rules, senders
from mailwright_core.learning.corrections import Correction
from mailwright_core.learning.rules import Rule
from mailwright_core.learning.senders import Profile
from mailwright_core.mail import authorities, topics
from mailwright_core.mail.message import Mail
from mailwright_core.messages.messages import Message
from mailwright_core.workflows.thread_state import Thread

# What each thing that was seen says for a sender, or against them.
_INTEREST = {"answered_fast": 1, "answered": 1, "done": 0.5, "left": -0.5, "archived_unread": -1, "spam": -3}
_TELLING = 3
_SHOWN = ("P1", "P2")
_LOWER: dict[Priority, Priority] = {"P1": "P2", "P2": "P3", "P3": "P4", "P4": "P4"}


@dataclass(frozen=True)
class LearnedHabits:
    traits: frozenset[str]
    profile: Profile
    examples: Sequence[Correction]
    rules: Sequence[Rule]
    told: Priority | None = None
    """What the owner said of this very mail."""
    likeness: Mapping[str, float] = field(default_factory=dict)
    """How alike in meaning each corrected mail is."""
    cleared: bool = False
    """The owner said that this very mail is no fraud."""
    sender_cleared: bool = False
    """They said so of another mail of this sender's."""
    follows_question: bool = False
    """It takes the place of an unanswered mail. That is looked up only if a rule has a topic."""

    @classmethod
    def of(cls, tx: Tx, message: Message, plain: Verdict) -> "LearnedHabits":
        in_force = rules.active(tx, message.owner)
        owner, sender = message.owner, topics.sender_of(message.mail)
        examples, genuine = corrections.of_priority(tx, owner), corrections.of_genuine(tx, owner)
        own = plain.judgement.meaning if plain.judgement else ""
        corrected = verdicts.of_many(tx, [one.message for one in examples if one.message and one.traits and own])
        for_sender = (one.id for one in in_force if one.effect == "priority" and one.topic == sender and not one.about)
        return cls(
            similarity.traits(message.mail, plain),
            senders.get(tx, owner, sender),
            examples,
            in_force,
            told=corrections.priority_given(tx, owner, message.id, after=max(for_sender, default="")),
            likeness={
                key: meaning.likeness(own, one.judgement.meaning) for key, one in corrected.items() if one.judgement
            },
            cleared=any(one.message == message.id for one in genuine),
            sender_cleared=any(one.sender and one.sender == sender for one in genuine),
            follows_question=any(one.about for one in in_force) and _follows_question(tx, message),
        )

    def with_rule(self, tx: Tx, message: Message, rule: Rule) -> "LearnedHabits":
        """Return them as they would be with one more rule."""
        return replace(self, rules=[*self.rules, rule], follows_question=_follows_question(tx, message))

    def vouches_for(self, mail: Mail) -> bool:
        """Whether the owner has spoken for this sender's address. A rule for a name or a topic fits impostors too."""
        whole = (one for one in self.rules if not one.about)
        showing = (one.topic for one in whole if one.effect == "priority" and one.value in (rules.SHOW, *_SHOWN))
        by_rule = any(topics.matches_address(topic, topics.sender_of(mail)) for topic in showing)
        return self.sender_cleared or by_rule or self.profile.priority in _SHOWN


def apply(verdict: Verdict, mail: Mail, known: LearnedHabits) -> Verdict:
    if verdict.reason == "own":
        return verdict
    is_cleared = known.cleared or known.told in _SHOWN
    before = verdict.but(usual=known.profile.usual, suspicious=() if is_cleared else verdict.suspicious)
    verdict = _by_corrections(before, mail, known) or _by_conduct(before, known)
    # Filing comes last, since it depends on the priority.
    for rule in sorted(known.rules, key=lambda rule: (rule.effect == "file", _narrowness(rule, mail))):
        if fits(rule, mail, before):
            ruled = _by_rule(verdict, before, rule)
            if rule.about and (ruled.priority > verdict.priority or (rule.effect == "file" and not ruled.matters)):
                is_lowered = ruled.lowered_by_topic or ruled.priority > verdict.priority
                ruled = verdict if _must_be_seen(before, mail, known) else ruled.but(lowered_by_topic=is_lowered)
            verdict = ruled
    if verdict.priority < before.priority and (verdict.forged or (verdict.diverted and verdict.priority == "P1")):
        verdict = before  # All of that was earned by the name that it only claims.
    if known.told:
        verdict = _given(verdict.but(needs_reply=before.needs_reply, action=before.action), known.told, "told")
    return verdict


def fits(rule: Rule, mail: Mail, verdict: Verdict) -> bool:
    is_theirs = rule.fits_sender(mail, names_of(verdict.folder))
    return is_theirs and (rule.about is None or rule_topics.fits(rule.about, mail, verdict))


def _must_be_seen(verdict: Verdict, mail: Mail, known: LearnedHabits) -> bool:
    """Detect mail that no rule about a topic may lower or file, since what a mail is about is only a guess."""
    wants = verdict.needs_reply or verdict.reason == "may_ask" or verdict.action or known.follows_question
    is_due = verdict.deadline or verdict.deadline_words
    is_official = verdict.folder == "authorities" or authorities.is_authority(mail.sender)
    return bool(wants or is_due or is_official) or BINDING in known.traits


def _follows_question(tx: Tx, message: Message) -> bool:
    earlier = [] if message.mail.automated else Thread.around(tx, message).unanswered()
    return any(one.needs_reply for one in verdicts.of_many(tx, [one.id for one in earlier]).values())


def _narrowness(rule: Rule, mail: Mail) -> tuple[bool, bool, bool]:
    """Rank a rule: a sender with a topic, an address, a domain or a name, and last a topic alone.

    Among equals the later one wins.
    """
    return bool(rule.topic and rule.about), topics.matches(rule.topic, mail), "@" in rule.topic


def _by_conduct(verdict: Verdict, known: LearnedHabits) -> Verdict:
    """Adjust by the owner's conduct.

    People avoid what they dread, so silence lowers no authority, deadline or question.
    """
    counts = known.profile.counts
    interest = sum(weight * counts[kind] for kind, weight in _INTEREST.items())
    if interest <= -_TELLING and BINDING not in known.traits:
        return _given(verdict, "P4" if counts["spam"] else _LOWER[verdict.priority], "passed_over")
    if counts["answered_fast"] >= 2 and interest >= _TELLING and verdict.priority == "P3":
        return _given(verdict, "P2", "usually_answered")
    return verdict


def _by_corrections(verdict: Verdict, mail: Mail, known: LearnedHabits) -> Verdict | None:
    sender, binding = topics.sender_of(mail), BINDING in known.traits
    for example in similarity.nearest(known.traits, known.examples, known.likeness):
        if (priority := example.priority) is None:
            continue
        theirs = example.sender == sender
        # "Spam" said of a shop's offers does not hide its bill, nor does any word about another sender.
        if priority > verdict.priority and binding and not (theirs and BINDING in example.traits):
            continue
        if theirs:
            return _given(verdict, priority, "corrected")
        return _given(verdict, max(priority, min(verdict.priority, "P2")), "similar")
    if (kept := known.profile.priority) and (kept < verdict.priority or not binding):
        return _given(verdict, kept, "corrected")
    return None


def _by_rule(verdict: Verdict, before: Verdict, rule: Rule) -> Verdict:
    match rule.effect, rule.value:
        case "file", folder:
            return verdict.but(file_in=folder)
        case "forward", address if not (verdict.forged or verdict.diverted):
            return verdict.but(forward_to=address)
        case "priority", value:
            restored = verdict.but(needs_reply=before.needs_reply, action=before.action)
            return _given(
                restored, min(before.priority, verdict.priority, "P2") if value == rules.SHOW else value, "rule"
            )
    return verdict


def _given(verdict: Verdict, priority: str, grounds: Grounds) -> Verdict:
    confidence = 1.0 if grounds in ("rule", "told") else verdict.confidence
    given = verdict.but(priority=priority, grounds=grounds, confidence=confidence)
    return given.but(needs_reply=False, action=None) if priority == "P4" else given
