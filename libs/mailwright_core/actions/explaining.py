"""Actions that tell the owner about one mail, or about the state of their inbox."""

from datetime import date
from typing import Literal

from pydantic import Field

from mailwright_core.actions.base import Action, ChatContext
from mailwright_core.chat.translator import NotPossible
from mailwright_core.drafts import drafts, instructions
from mailwright_core.inbox.selections import InboxSelection
from mailwright_core.languages import DEFAULT_LANGUAGE


class Explain(Action, name="explain", effect="read", means="explain"):
    """Show what a mail wants and by when, or whether it looks genuine, or have it translated for the owner."""

    message: str
    about: Literal["meaning", "genuine", "translation"] = "meaning"

    def label(self, context: ChatContext) -> str:
        return context.words(f"offer.explain_{self.about}")

    def run(self, context: ChatContext) -> str:
        message = context.message(self.message)
        if self.about != "translation":
            return context.show(self.about, message.id)
        if context.config.has_writer and (line := drafts.line(context.tx, message)):
            instructions.give(context.tx, line[-1], "translate", context.owner.language or DEFAULT_LANGUAGE)
            context.trail.begun.add(line[-1].id)
            return ""
        context.show("meaning", message.id)
        raise NotPossible("assistant.translation_needs_model")


class ListOpen(Action, name="list_open", effect="read", means="list"):
    """Show the owner what is open, urgent, due, unpaid or missed, or whose answers they are waiting for."""

    which: InboxSelection = "open"
    until: date | None = Field(None, description="For what is due: the last day that counts.")

    def label(self, context: ChatContext) -> str:
        return context.words(f"selection.{self.which}")

    def run(self, context: ChatContext) -> str:
        if self.which == "open":
            return context.show("inbox")
        return context.show("selection", f"{self.which} {self.until or ''}".strip())
