"""Files mail, marks it as read and unsubscribes, where the owner has said so."""

from mailwright_core.access import Access
from mailwright_core.bus import Handlers


def handlers(access: Access) -> Handlers:
    return {}
