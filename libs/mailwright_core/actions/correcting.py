"""Actions that correct the assistant. A correction takes effect at once, is said back, and can be undone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, ClassVar, Literal, get_args

from mailwright_core.actions.base import CODE, Action, Button, Card, ChatContext, Id, MailAction
from mailwright_core.actions.writing import WriteReply
from mailwright_core.bus import emit
from mailwright_core.contracts import FeedbackGiven
from mailwright_core.inbox import verdicts
from mailwright_core.learning import corrections, rules
from mailwright_core.learning.corrections import Correction
from mailwright_core.messages.messages import Message
from mailwright_core.questions import questions
from mailwright_core.workflows import correction_effects

_QuickCorrection = Literal["urgent", "not_urgent", "spam"]


class Correct(Action, name="correct_in_words", effect="local"):
    """Apply a correction that the owner typed or, if the text may mean something else, ask what it means."""

    correction: Correction
    sure: bool = True

    def run(self, context: ChatContext) -> str:
        if self.sure:
            return _apply(context, self.correction)
        corrections.put(context.tx, self.correction)
        return context.show("correction", self.correction.id)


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


class MeantAsCorrection(Action, name="as_correction", effect="local"):
    """Confirm that an unclear text was a correction."""

    correction: Id

    def run(self, context: ChatContext) -> str:
        found = corrections.get(context.tx, context.owner.id, self.correction)
        if found.state == "undone":
            return context.words("done.outdated")
        return _apply(context, found, in_place=True) if found.state == "asked" else ""


class UndoCorrection(Action, name="uncorrect", effect="local"):
    """Take a correction back."""

    needs_text: ClassVar[bool] = False

    correction: Id

    def run(self, context: ChatContext) -> str:
        found = corrections.get(context.tx, context.owner.id, self.correction)
        if found.state == "undone" or (self.needs_text and not found.text):
            return context.words("done.outdated")
        if found.state == "applied":
            correction_effects.undo(context.tx, found)
            emit(context.tx, FeedbackGiven(owner=found.owner, kind="undo", correction=found.id))
        corrections.put(context.tx, replace(found, state="undone", text=""))
        context.show("meant", self.name, in_place=True)
        return self.use_text(context, found)

    def use_text(self, context: ChatContext, found: Correction) -> str:
        return ""


class MeantAsReply(UndoCorrection, name="as_reply", effect="local"):
    """Make a text the reply, after it was taken for a correction."""

    needs_text = True

    def use_text(self, context: ChatContext, found: Correction) -> str:
        if found.message is None:
            return context.words("chat.gone")
        return WriteReply(message=found.message, draft=found.draft, text=found.text).run(context)


class MeantAsQuestion(UndoCorrection, name="as_question", effect="local"):
    """Answer a text as a question, after it was taken for a correction."""

    needs_text = True

    def use_text(self, context: ChatContext, found: Correction) -> str:
        about = ", ".join(correction_effects.naming(context.tx, found).values())
        questions.ask(context.tx, found.owner, f"{found.text} ({about})")
        return ""


class AcceptRule(Action, name="accept", effect="local"):
    """Put a rule in force that Mailwright has proposed."""

    state: ClassVar[rules.State] = "active"

    rule: Id

    def run(self, context: ChatContext) -> str:
        if (rule := rules.get(context.tx, context.owner.id, self.rule)).state == "proposed":
            rules.decide(context.tx, rule, self.state)
            if self.state == "active":
                emit(context.tx, FeedbackGiven(owner=rule.owner, kind="rules"))
        return context.show("proposal", rule.id, in_place=True)


class DeclineRule(AcceptRule, name="decline", effect="local"):
    """Turn down a rule that Mailwright has proposed."""

    state = "declined"


def _apply(context: ChatContext, correction: Correction, *, in_place: bool = False) -> str:
    done = correction_effects.apply(context.tx, context.owner, correction, has_writer=context.config.has_writer)
    corrections.put(context.tx, replace(done, state="applied"))
    emit(context.tx, FeedbackGiven(owner=done.owner, kind=done.kind, correction=done.id))
    return context.show("correction", done.id, in_place=in_place)
