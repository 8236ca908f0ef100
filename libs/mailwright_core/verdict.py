"""What triage decided about a mail."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

Priority = Literal["P1", "P2", "P3", "P4"]
"""Urgent, important, information, noise."""


class Verdict(BaseModel):
    model_config = ConfigDict(frozen=True)

    priority: Priority
    needs_reply: bool
    deadline: date | None = None
    gist: str
    """One line in the sender's own words."""
    reason: str
    """A short code for the rule that decided, such as "asks" or "newsletter"."""
