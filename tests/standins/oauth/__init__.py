"""Stand-ins for the sign-in services of Google and Microsoft, which refuse what those refuse.

    microsoft.browse(link)            # the owner agrees, in a browser on this machine
    address = microsoft.agree(link)   # ... or on another one, and this is what they paste

Google's is `gmail.oauth`. Microsoft's `url` is the authority.
"""

import pytest

from tests.standins.oauth.providers import Google, Microsoft

__all__ = ["Google", "Microsoft", "microsoft"]


@pytest.fixture
def microsoft():
    with Microsoft() as standin:
        yield standin
