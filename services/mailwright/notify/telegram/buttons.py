"""A button's callback data. It comes back from outside, so it is a claim to be checked and never an order."""

import re
from dataclasses import dataclass

from mailwright.notify import choices
from mailwright.notify.telegram.bot import Buttons
from mailwright.notify.words import words
from mailwright_core.store.drafts import Draft

_DATA = re.compile(r"([a-z_]+):([0-9a-f]{32}):([0-9]{1,6})")


@dataclass(frozen=True)
class Button:
    choice: str
    subject: str
    """The id of a draft or an account."""
    turn: int = 0

    @classmethod
    def read(cls, data: str | None) -> "Button | None":
        found = _DATA.fullmatch(data or "")
        return cls(found[1], found[2], int(found[3])) if found else None

    @property
    def labelled(self) -> tuple[str, str]:
        return words(f"choice.{self.choice}"), f"{self.choice}:{self.subject}:{self.turn}"


def of_draft(draft: Draft) -> Buttons:
    return [[Button(choice, draft.id, draft.turn).labelled for choice in row] for row in choices.offered(draft)]
