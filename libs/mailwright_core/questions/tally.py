"""Defines a count or a sum over all the mail that fits a question."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict

from mailwright_core.questions.answer import Coverage, SearchFilter

Counted = Literal["mail", "newsletter", "bill", "order", "reminder", "refund"]
Doubt = Literal["unsure", "missing", "cancelled", "fraud", "elsewhere"]
"""Why a mail is not counted. One from "elsewhere" bears the sender's name, but not on the sender's domain."""


class _TallyRecord(BaseModel):
    model_config = ConfigDict(frozen=True)


class TallyRequest(_TallyRecord):
    """What to count or add up."""

    measure: Literal["count", "sum"] | None = None
    """None for a question that asks for neither. A later one may still take its other parts."""
    kind: Counted | None = None
    narrowing: SearchFilter = SearchFilter()
    topics: tuple[str, ...] = ()
    """A mail must have all the words of one of these."""
    unknown: tuple[str, ...] = ()
    """The names that nobody in the mailbox bears."""


class TallyItem(_TallyRecord):
    message: str
    amount: Decimal | None = None
    currency: str = ""
    """The ISO code, or a sign such as $ where the mail does not say which currency that is."""
    doubt: Doubt | None = None


class Tally(_TallyRecord):
    """What retrieval hands to composition in the place of passages. Its lists are newest first."""

    request: TallyRequest
    count: int
    items: tuple[TallyItem, ...]
    """What was counted. Of plain mail, only the newest."""
    credits: tuple[TallyItem, ...] = ()
    left_out: tuple[TallyItem, ...] = ()
    repeats: int = 0
    """How many further mails are about the bills in `items`."""
    read_from: date | None = None
    """How far back the mail was read, if there was too much of it."""
    coverage: Coverage = Coverage()

    @property
    def messages(self) -> tuple[str, ...]:
        return tuple(one.message for one in (*self.items, *self.credits, *self.left_out))
