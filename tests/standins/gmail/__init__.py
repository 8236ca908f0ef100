"""A stand-in for the Gmail API, held to Google's discovery document, with its sign-in service.

    gmail.deliver(raw)
    mailbox = open_mailbox(gmail.connection, gmail.secret)
    assert gmail.sent == []

A test fails if it makes a request that the document does not allow.
"""

import pytest

from tests.standins.gmail.server import Gmail
from tests.standins.oauth import Google

__all__ = ["Gmail", "gmail"]


@pytest.fixture
def gmail():
    with Google() as oauth, Gmail(oauth) as standin:
        yield standin
    assert standin.violations == []
