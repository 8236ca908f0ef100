"""Builds the assistant, for its service and for the terminal."""

from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from mailwright.app.home import Home
from mailwright.assistant.handlers import Assistant
from mailwright.assistant.voice.listening import Listener

if TYPE_CHECKING:
    from mailwright.assistant.agent.agent import ModelAgent


def build(home: Home, stack: AsyncExitStack) -> Assistant:
    """Return an assistant that lives as long as the stack, on its event loop."""
    uses_model = home.settings.assistant_uses_model and home.has_writer()
    listener = Listener(home.db, home.transcriber(), home.chat_config())
    return Assistant(home.db, home.classifier, listener, home.chat_config(), agent(home, stack) if uses_model else None)


def agent(home: Home, stack: AsyncExitStack) -> "ModelAgent":
    from mailwright.assistant.agent.agent import ModelAgent

    models = home.models()
    stack.push_async_callback(models.close)
    return ModelAgent(home.db, models, lambda: home.index)
