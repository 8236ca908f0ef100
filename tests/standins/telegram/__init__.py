"""A stand-in for the Telegram Bot API that refuses what Telegram refuses.

    olga = telegram.user(1001)
    olga.say("/start")
    card = eventually(lambda: olga.messages)[0]
    olga.press(card, "Send")
    assert telegram.refusals == []

The bot reaches it over HTTP, with `Bot(telegram.token, base_url=f"{telegram.url}/bot")`.
"""

from collections.abc import Iterator

import pytest

from tests.standins.telegram.chats import Message
from tests.standins.telegram.server import Telegram
from tests.standins.telegram.users import Press, User

__all__ = ["Message", "Press", "Telegram", "User", "telegram"]


@pytest.fixture
def telegram() -> Iterator[Telegram]:
    with Telegram() as standin:
        yield standin
