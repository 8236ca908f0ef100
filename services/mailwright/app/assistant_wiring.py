"""Builds the assistant, for its service and for the terminal."""

from contextlib import AsyncExitStack

from mailwright.app.home import Home
from mailwright.assistant.handlers import Assistant
from mailwright.assistant.voice.listening import Listener


def build(home: Home, stack: AsyncExitStack) -> Assistant:
    """Return an assistant that lives as long as the stack, on its event loop."""
    listener = Listener(home.db, home.transcriber(), home.chat_config())
    return Assistant(home.db, home.classifier, listener, home.chat_config())
