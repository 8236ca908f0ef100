"""Defines what triage decides about a mail."""

from datetime import date, time
from typing import Literal

from pydantic import BaseModel, ConfigDict

from mailwright_core.inbox.judgement import Action, Deadline, Folder, FraudSign, Judgement, Opinion, Priority

Grounds = Literal[
    "urgent",
    "due_soon",
    "authority",
    "claims_authority",
    "answered_fast",
    "usually_answered",
    "never_answered",
    "like_answered",
    "passed_over",
    "changes_event",
    "model",
    "similar",
    "corrected",
    "rule",
    "told",
]
Usual = Literal["reply", "file", "done"]

SURE = 0.9


class Verdict(BaseModel):
    model_config = ConfigDict(frozen=True)

    priority: Priority
    needs_reply: bool
    deadline: date | None = None
    deadline_hour: time | None = None
    deadline_words: str = ""
    """The sender's words for a deadline that gives no certain day."""
    amount: str = ""
    """What is to be paid, as the sender wrote it."""
    gist: str
    """One line: the sender's own words, or the model's."""
    reason: str
    """A short code for the sort of mail, such as "asks" or "newsletter"."""
    grounds: Grounds | None = None
    """What gave it another priority than its sort has."""
    confidence: float = 0.5
    """The probability that it is right about whether the mail wants something of the owner."""
    action: Action | None = None
    """What it wants done besides any reply."""
    folder: Folder = "other"
    suspicious: tuple[FraudSign, ...] = ()
    """Why it is taken for a fraud, the gravest reason first."""
    forged: bool = False
    """Whether the owner's provider says that it does not come from where it claims."""
    diverted: bool = False
    """Whether it claims to be an authority's, unconfirmed, and has its replies go elsewhere."""
    can_unsubscribe: bool = False
    usual: Usual | None = None
    """What the owner mostly does with this sender's mail."""
    file_in: str | None = None
    forward_to: str | None = None
    """Like `file_in`, from a rule of the owner's."""
    lowered_by_topic: bool = False
    """Whether a rule about a topic lowered it. The model and its attachments may yet show that it needs the owner."""
    inherited: bool = False
    """Whether it also stands for an earlier, unanswered mail of its sender's."""
    judgement: Judgement | None = None
    signs: tuple[FraudSign, ...] = ()
    """All that the fraud checks found, even if it is too little for a suspicion."""
    opinion: Opinion | None = None
    """Like the two above, kept so that the mail can be judged again at no cost."""

    @property
    def matters(self) -> bool:
        """Whether it stays in /inbox until it is dealt with."""
        return self.priority in ("P1", "P2") or self.needs_reply or bool(self.action or self.forward_to)

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def is_filed_by_rule(self) -> bool:
        return bool(self.file_in) and self.sure and not self.matters

    def but(self, **changes: object) -> "Verdict":
        return self.model_copy(update=changes)

    def due(self, deadline: Deadline | None) -> "Verdict":
        """Return it with this deadline in the place of its own."""
        day, hour = (deadline.day, deadline.hour) if deadline else (None, None)
        return self.but(deadline=day, deadline_hour=hour, deadline_words=deadline.words if deadline and not day else "")

    def due_by(self, day: date | None, hour: time | None = None) -> "Verdict":
        """Return it with this deadline, if that is the earlier one."""
        is_earlier = day is not None and (self.deadline is None or day < self.deadline)
        return self.due(Deadline(words="", day=day, hour=hour)) if is_earlier else self

    def inheriting(self, earlier: "Verdict") -> "Verdict":
        heir = self.due_by(earlier.deadline, earlier.deadline_hour).but(needs_reply=True, inherited=True)
        if earlier.priority < self.priority and {self.grounds, earlier.grounds}.isdisjoint(("told", "rule")):
            return heir.but(priority=earlier.priority, grounds=earlier.grounds)
        return heir
