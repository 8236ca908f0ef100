"""Actions that correct the assistant. A correction takes effect at once, is said back, and can be undone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Literal, get_args

from mailwright_core.actions.base import CODE, Action, Button, Card, ChatContext, Id, MailAction
from mailwright_core.bus import emit
from mailwright_core.chat import labels
from mailwright_core.contracts import FeedbackGiven
from mailwright_core.inbox import verdicts
from mailwright_core.learning import corrections
from mailwright_core.learning.corrections import Correction
from mailwright_core.messages.messages import Message
from mailwright_core.workflows import correction_effects

_QuickCorrection = Literal["urgent", "not_urgent", "spam"]


class Correct(Action, name="correct_in_words", effect="local"):
    """Apply a correction."""

    correction: Correction

    def run(self, context: ChatContext) -> str:
        return _apply(context, self.correction)


class Reprioritise(Action, name="reprioritise", effect="local", means="correct"):
    """Say that a mail is urgent, important, not urgent or not important. Mail like it is then judged so too."""

    message: str
    kind: Literal["urgent", "important", "not_urgent", "not_important"]

    def label(self, context: ChatContext) -> str:
        kind = context.words(f"choice.{self.kind}")
        return context.words("offer.reprioritise", kind=kind, **labels.naming(context.message(self.message)))

    def run(self, context: ChatContext) -> str:
        return _apply(context, Correction(context.owner.id, self.kind, message=context.message(self.message).id))


class CorrectPriority(MailAction, name="correct", effect="local", on={"mail_menu": (0, 0)}):
    """Say that a mail is urgent, not urgent, or spam."""

    kind: Annotated[_QuickCorrection, CODE]

    @classmethod
    def offered(cls, card: Card) -> Iterable[Button]:
        if card.message:
            for kind in get_args(_QuickCorrection):
                yield cls(message=card.message.id, kind=kind).button(card.words(f"choice.{kind}"))

    def run(self, context: ChatContext) -> str:
        return _apply(context, Correction(context.owner.id, self.kind, message=context.message(self.message).id))


class ClearSuspicion(MailAction, name="genuine", effect="local", on={"mail": (1, 0)}):
    """Say that a mail is no fraud, so that it is judged like any other."""

    @classmethod
    def applies(cls, card: Card, message: Message) -> bool:
        return verdicts.is_suspicious(card.tx, message)

    def run(self, context: ChatContext) -> str:
        message, cleared = context.message(self.message), corrections.of_genuine(context.tx, context.owner.id)
        if not verdicts.is_suspicious(context.tx, message) or any(one.message == message.id for one in cleared):
            return context.words("done.outdated")
        return _apply(context, Correction(context.owner.id, "genuine", message=message.id))


class UndoCorrection(Action, name="uncorrect", effect="local"):
    """Take a correction back."""

    correction: Id

    def run(self, context: ChatContext) -> str:
        found = corrections.get(context.tx, context.owner.id, self.correction)
        if found.state == "undone":
            return context.words("done.outdated")
        if found.state == "applied":
            correction_effects.undo(context.tx, found)
            emit(context.tx, FeedbackGiven(owner=found.owner, kind="undo", correction=found.id))
        corrections.put(context.tx, replace(found, state="undone"))
        return context.show("correction", found.id, in_place=True) if context.post else context.words("undone.done")


def _apply(context: ChatContext, correction: Correction) -> str:
    return context.show("correction", record(context, correction).id)


def record(context: ChatContext, correction: Correction) -> Correction:
    """Apply a correction without saying it back."""
    done = correction_effects.apply(context.tx, context.owner, correction, has_writer=context.config.has_writer)
    corrections.put(context.tx, replace(done, state="applied"))
    emit(context.tx, FeedbackGiven(owner=done.owner, kind=done.kind, correction=done.id))
    return done
