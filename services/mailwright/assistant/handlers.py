"""Answers each turn of the owner's."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from mailwright.assistant.classifier import deciding
from mailwright.assistant.classifier.classifier import IntentClassifier
from mailwright.assistant.interpretation import Conversation, Interpretation, take_effect
from mailwright.assistant.voice.listening import Listener
from mailwright_core.actions.base import ChatConfig
from mailwright_core.bus import Handlers, Outcome
from mailwright_core.chat import turns
from mailwright_core.chat.turns import Turn
from mailwright_core.contracts import TurnReceived
from mailwright_core.db.database import Database
from mailwright_core.llm import ModelFailed

if TYPE_CHECKING:
    from mailwright.assistant.agent.agent import ModelAgent


@dataclass(frozen=True)
class Assistant:
    db: Database
    classifier: IntentClassifier
    listener: Listener
    config: ChatConfig
    agent: "ModelAgent | None" = None

    def handlers(self) -> Handlers:
        return {"assistant.turns": {TurnReceived: self.answer}}

    async def answer(self, event: TurnReceived) -> Outcome:
        if (turn := await self.db.read(turns.get, event.owner, event.turn)).result:
            return None
        if not isinstance(heard := await self.listener.hear(turn), Turn):
            return heard
        turn = heard
        meant = await self.interpret(await self.db.read(Conversation.of, turn))
        return partial(take_effect, turn=turn, meant=meant, config=self.config)

    async def interpret(self, conversation: Conversation) -> Interpretation:
        """Work out what the owner means. Nothing is changed."""
        classified = await asyncio.to_thread(deciding.interpret, self.classifier, conversation)
        if self.agent is None or _cannot_wait(classified, conversation):
            return classified
        try:
            meant = await self.agent.interpret(conversation)
        except ModelFailed as failure:
            notice = conversation.words("assistant.without_model", problem=failure)
            return replace(classified, answer=f"{classified.answer}\n{notice}".strip())
        if meant.meant == "none" and classified.meant != "unsure":  # A weak model talks where it should act.
            return replace(meant, offer=classified.do)
        return meant


def _cannot_wait(classified: Interpretation, conversation: Conversation) -> bool:
    """Whether the classifier answers at once. If it is unsure while a mail is about to leave, it holds that back."""
    return classified.meant in ("undo", "send") or (classified.meant == "unsure" and conversation.is_sending)
