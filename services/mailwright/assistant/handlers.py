"""Answers each turn of the owner's."""

import asyncio
from dataclasses import dataclass
from functools import partial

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


@dataclass(frozen=True)
class Assistant:
    db: Database
    classifier: IntentClassifier
    listener: Listener
    config: ChatConfig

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
        return await asyncio.to_thread(deciding.interpret, self.classifier, conversation)
