"""Actions that open a form and decide what becomes of it."""

from collections.abc import Iterable
from typing import Any, Self

from mailwright_core.actions.base import Action, Button, Card, ChatContext, Code, Id, MailAction, Number
from mailwright_core.chat.labels import cut
from mailwright_core.chat.translator import Translator
from mailwright_core.db.database import Tx
from mailwright_core.forms import domains, forms, offers
from mailwright_core.forms.forms import Form
from mailwright_core.forms.offers import FormOffer
from mailwright_core.forms.sheet import Sheet
from mailwright_core.inbox import verdicts
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message


class OpenForm(MailAction, name="form_offer", effect="outward", on={"extras": (4, 0)}):
    """Open a form that a mail links to or carries, and prepare its values."""

    per_row = 1

    source: Code

    @classmethod
    def offered(cls, card: Card) -> Iterable[Button]:
        if card.message:
            names = {one.source: cut(one.name, 40) for one in _offers(card.tx, card.message, card.words)}
            for source, name in names.items():
                yield cls(message=card.message.id, source=source).button(card.words("form_choice.offer", name=name))

    def run(self, context: ChatContext) -> str:
        message = context.message(self.message)
        for one in _offers(context.tx, message, context.words):
            if one.source == self.source:
                form = forms.request(context.tx, context.config.vault, message, one.source, one.origin)
                if form.state == "reading":
                    return context.words("done.working")
                context.show("form", form.id)
                return context.words("done.form_submitted" if form.state == "submitted" else "done.form_open")
        return context.words("done.outdated")


class FormAction(Action):
    """An action on a form as it was shown. Once the form has moved on, it shows the present card."""

    form: Id
    turn: Number

    @classmethod
    def of(cls, form: Form, **arguments: Any) -> Self:
        return cls(form=form.id, turn=form.turn, **arguments)

    def button(self, label: str | Translator) -> Button:
        return super().button(label if isinstance(label, str) else label(f"form_choice.{self.name.partition('.')[2]}"))

    def run(self, context: ChatContext) -> str:
        form = forms.get(context.tx, context.owner.id, self.form)
        answer = self.apply(context, form, form.sheet(context.config.vault)) if form.turn == self.turn else None
        if answer is None:
            context.show("form", form.id)
        return context.words("done.outdated") if answer is None else answer

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        """Do it and return the answer, or return None if it turns out to be out of date."""
        raise NotImplementedError


class SubmitForm(FormAction, name="form.submit", effect="outward"):
    """Enter the values into the page and submit it, once the undo window has passed."""

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        undo_seconds = context.config.undo_seconds if form.attachment is None else 0
        return context.words("done.send") if forms.approve(context.tx, form, sheet, undo_seconds) else None


class SubmitAgain(SubmitForm, name="form.again", effect="outward"):
    """Submit a page again that may or may not have been submitted."""


class RetryForm(SubmitForm, name="form.retry", effect="outward"):
    """Try again to read or to submit a form."""

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        if form.state == "failed" and (form.approval is None or not sheet.is_complete):
            is_reading = forms.read_anew(context.tx, context.config.vault, form, sheet.origin)
            return context.words("done.working") if is_reading else None
        return super().apply(context, form, sheet)


class FillPdf(SubmitForm, name="form.make", effect="local"):
    """Write the values into a PDF form, and hand it to the owner."""

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        return None if form.attachment is None else super().apply(context, form, sheet)


class UndoSubmit(FormAction, name="form.undo", effect="local"):
    """Take back a form's approval before anything is entered."""

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        return context.words("done.undo") if forms.undo(context.tx, form) else None


class CancelForm(FormAction, name="form.cancel", effect="local"):
    """Give up a form."""

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        return "" if forms.cancel(context.tx, form) else None


class LeaveForm(CancelForm, name="form.leave", effect="local"):
    """Leave open whether a form was submitted."""


class TakeOverForm(FormAction, name="form.myself", effect="local"):
    """Leave a form to the owner, with its values to copy."""

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        return "" if forms.hand_over(context.tx, form) else None


class ConfirmSubmission(FormAction, name="form.arrived", effect="local"):
    """Note that a form which may or may not have been submitted did arrive."""

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        return "" if forms.confirm_arrived(context.tx, form) else None


class RevealValues(FormAction, name="form.reveal", effect="read"):
    """Show the values to copy without their masks."""

    def apply(self, context: ChatContext, form: Form, sheet: Sheet) -> str | None:
        return context.show("form", f"{form.id} clear") if form.state == "handed_over" else None


def _offers(tx: Tx, message: Message, words: Translator) -> list[FormOffer]:
    allowed = domains.allowed(words.preferences)
    if not allowed or verdicts.is_suspicious(tx, message):
        return []
    return offers.of_mail(message.mail, messages.original(tx, message), allowed)
