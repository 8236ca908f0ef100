"""Attachments, and letters on paper."""

from mailwright.notify.telegram.feature import Feature
from mailwright.notify.telegram.visit import Upload, Visit


def on_paper(visit: Visit, upload: Upload, caption: str | None) -> str:
    """A file or a photo that replies to nothing."""
    return visit.words("chat.which_mail")


FEATURE = Feature()
