"""Defines what is read from an attachment."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

Kind = Literal["invoice", "payslip", "id", "official-letter", "form", "other"]
Act = Literal["pay", "send", "appear", "answer", "object"]
Problem = Literal[
    "too_large",
    "too_many",
    "locked",
    "broken",
    "too_heavy",
    "late",
    "no_text",
    "no_ocr",
    "no_extra",
    "no_model",
    "too_long",
    "illegible",
    "pictures",
    "private_part",
    "foreign",
    "format",
]

TRANSIENT_PROBLEMS: tuple[Problem, ...] = ("late", "no_ocr", "no_extra", "no_model")


class OfficialLetter(BaseModel):
    """What an authority wants."""

    model_config = ConfigDict(frozen=True)

    reference: str = ""
    acts: tuple[Act, ...] = ()
    wanted: tuple[str, ...] = ()
    """The sentences that demand something, and the lists under them, in the letter's own words."""
    papers: tuple[str, ...] = ()
    """Codes for the common documents that those name, such as "lease"."""
    explanation: str = ""
    """By a model, in the owner's language."""


class Document(BaseModel):
    model_config = ConfigDict(frozen=True)

    filename: str
    kind: Kind = "other"
    text: str = ""
    language: str | None = None
    fields: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    """The fields that could not be confirmed. None of them is in `fields`."""
    letter: OfficialLetter | None = None
    pages: int = 0
    pages_read: int = 0
    seen_by_model: bool = False
    problem: Problem | None = None
    """Why some or all of it was not read."""
    automatic: bool = False
    """Whether it was read without the owner asking for that."""

    @property
    def due(self) -> date | None:
        """The due date, even a doubtful one: it is better to be warned early than not at all."""
        day = (self.doubtful | self.fields).get("due_date")
        return date.fromisoformat(day) if day else None

    @property
    def is_to_pay(self) -> bool:
        """Whether it is an invoice that is not known to be paid, debited or a credit note."""
        return self.kind == "invoice" and "payment" not in self.fields

    @property
    def was_read(self) -> bool:
        return bool(self.text) or self.kind != "other"

    @property
    def is_private(self) -> bool:
        return self.kind in ("id", "payslip")


_PERSONAL = ("iban", "id_number")


def is_personal(field: str, document: Document) -> bool:
    return document.is_private or field in _PERSONAL
