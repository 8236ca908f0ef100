"""Actions that hand the owner's words to the assistant, and that carry out what it has chosen or offered."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from mailwright_core import clock
from mailwright_core.actions import registry
from mailwright_core.actions.base import Action, ChatContext, Id, Number
from mailwright_core.bus import deliveries
from mailwright_core.chat import posts, turns
from mailwright_core.chat.translator import NotPossible
from mailwright_core.chat.turns import OfferedAction, Turn, TurnResult
from mailwright_core.contracts import QuestionAsked
from mailwright_core.errors import SubjectNotFound

# Text that replies to nothing may be about a card that is no older than this.
_IN_VIEW = timedelta(minutes=30)


class Say(Action, name="say", effect="read"):
    """Hand a text to the assistant, with the card or the answer that it replies to."""

    text: str

    def run(self, context: ChatContext) -> str:
        turns.add(context.tx, turn_in(context, self.text))
        return ""


class SayAloud(Action, name="say_aloud", effect="read"):
    """Hand a voice note to the assistant, which treats its words as typed."""

    recording: bytes
    caption: str = ""
    is_reply: bool = False

    def run(self, context: ChatContext) -> str:
        post = context.post
        prompt = post.number if post and registry.answering(post.purpose) else None
        turn = replace(turn_in(context, self.caption), voice=self.recording, prompt=prompt, is_reply=self.is_reply)
        turns.add(context.tx, turn)
        return context.show("turn", turn.id) if context.channel == "chat" else ""


class TakeOffer(Action, name="offer", effect="local"):
    """Do one of the things that the assistant has offered."""

    needs_tap = True

    turn: Id
    number: Number

    def run(self, context: ChatContext) -> str:
        turn = turns.get(context.tx, context.owner.id, self.turn)
        if (result := turn.result) is None or not 0 <= self.number - result.offered < len(result.offers):
            raise NotPossible("done.outdated")
        action = registry.restored(result.offers[self.number - result.offered].action)
        again = result.model_copy(update={"answer": "", "offered": result.offered + len(result.offers)})
        carry_out(context, turn, again, [action], tapped=True)
        return ""


def turn_in(context: ChatContext, text: str) -> Turn:
    """Make a turn of the owner's words, with what they are about."""
    post, turn = context.post, Turn(context.owner.id, context.channel, context.chat, text)
    if post is None:
        if not (cards := posts.live_cards(context.tx, turn.owner, context.chat, clock.now() - _IN_VIEW)):
            return turn
        is_alone = len({one.message or one.draft for one in cards}) == 1
        return replace(turn, message=cards[0].message, draft=cards[0].draft, card="only" if is_alone else "latest")
    if post.purpose == "turn":
        with suppress(SubjectNotFound):
            earlier = turns.get(context.tx, turn.owner, post.subject or "")
            return replace(turn, message=earlier.message, draft=earlier.draft, card=earlier.card)
    if post.message or post.draft:
        return replace(
            turn, message=post.message and context.message(post.message).id, draft=post.draft, card="replied"
        )
    return replace(turn, question=post.question)


def carry_out(
    context: ChatContext, turn: Turn, result: TurnResult, actions: Sequence[Action], *, tapped: bool = False
) -> None:
    """Perform actions for a turn, and have it shown with their answers, their offers and Undo.

    `result` holds what is known without them.
    """
    trail, answers = context.trail, []
    with deliveries.recording(context.tx) as events:
        for action in actions:
            try:
                answers.append(replace(context, post=None).perform(action, tapped=tapped))
            except SubjectNotFound:
                answers.append(context.words("assistant.gone"))
    asked = [event.question for event in events if isinstance(event, QuestionAsked)]
    found = {
        "answer": "\n".join(dict.fromkeys(filter(None, (*answers, result.answer)))),
        "offers": tuple(OfferedAction(label=one.label, action=one.action.stored()) for one in trail.offers),
        "change": trail.change,
        "question": next(reversed(asked), result.question),
        "drawn_on": tuple(sorted({*result.drawn_on, *trail.drawn_on})),
    }
    turns.note_result(context.tx, turn, result.model_copy(update=found))
    context.show("turn", turn.id)
