"""Builds the assistant, for its service and for the terminal."""

from contextlib import AsyncExitStack

from mailwright.app.home import Home
from mailwright.assistant.handlers import Assistant


def build(home: Home, stack: AsyncExitStack) -> Assistant:
    """Return an assistant that lives as long as the stack, on its event loop."""
    return Assistant(home.db, home.classifier, home.chat_config())
