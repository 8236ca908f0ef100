"""Answers each turn of the owner's."""

import asyncio
from functools import partial

from mailwright.assistant.classifier import deciding
from mailwright.assistant.classifier.classifier import IntentClassifier
from mailwright.assistant.interpretation import Conversation, take_effect
from mailwright_core.actions.base import ChatConfig
from mailwright_core.bus import Handlers, Outcome
from mailwright_core.chat import turns
from mailwright_core.contracts import TurnReceived
from mailwright_core.db.database import Database


def handlers(db: Database, classifier: IntentClassifier, config: ChatConfig) -> Handlers:
    return {"assistant.turns": {TurnReceived: partial(answer_turn, db=db, classifier=classifier, config=config)}}


async def answer_turn(event: TurnReceived, db: Database, classifier: IntentClassifier, config: ChatConfig) -> Outcome:
    if (turn := await db.read(turns.get, event.owner, event.turn)).result:
        return None
    meant = await asyncio.to_thread(deciding.interpret, classifier, await db.read(Conversation.of, turn))
    return partial(take_effect, turn=turn, meant=meant, config=config)
