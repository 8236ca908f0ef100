"""Adapts the judge to one owner, by whom they have answered and by the mail that they answered against its advice."""

import math
from collections.abc import Sequence

from sqlalchemy import select

from mailwright.triage.judge import meaning
from mailwright.triage.reply_habits import ReplyHabit
from mailwright_core.db.database import Tx
from mailwright_core.db.schema import items, signals, verdicts
from mailwright_core.inbox.judgement import Judgement
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.messages.messages import Message

_MAX_MISSED = 50
_PER_LIKE_MAIL, _MAX_BY_LIKENESS = 2.0, 4.0
_MAX_BY_HABIT = 1.0
_FLOOR = 0.015


def missed(tx: Tx, message: Message) -> list[str]:
    """Return the meanings of the latest mails that got no draft, and that the owner answered all the same."""
    earlier = (signals.c.owner == message.owner) & (signals.c.message < message.id)
    answered = select(signals.c.message).where(earlier, signals.c.kind == "answered")
    undrafted = select(items.c.message).where(items.c.message.in_(answered), items.c.need.is_(None))
    latest = select(verdicts.c.verdict).where(verdicts.c.message.in_(undrafted)).order_by(verdicts.c.message.desc())
    judged = (Verdict.model_validate_json(one).judgement for one in tx.scalars(latest.limit(_MAX_MISSED)))
    return [one.meaning for one in judged if one and one.meaning]


def adapted(judgement: Judgement, habit: ReplyHabit, missed_before: Sequence[str]) -> Judgement:
    """Raise the odds of a request. Silence lowers nothing, since people also avoid what they dread."""
    by_likeness = _PER_LIKE_MAIL * sum(meaning.likeness(judgement.meaning, one) for one in missed_before)
    by_habit = _MAX_BY_HABIT * habit.answered / (habit.received + 1)
    # However sure the judge is, what the owner keeps doing has to be able to outweigh it.
    chance = max(judgement.kinds["request"], _FLOOR if by_likeness else 0)
    raised = chance * math.exp(min(by_likeness, _MAX_BY_LIKENESS) + by_habit)
    kinds = judgement.kinds | {"request": raised}
    return judgement.model_copy(update={"kinds": {kind: one / sum(kinds.values()) for kind, one in kinds.items()}})
