"""Says which attachments can be read, and within which limits."""

from functools import cache
from importlib.util import find_spec

from mailwright_core.mail.document import TRANSIENT_PROBLEMS
from mailwright_core.mail.message import Attachment, Mail

MAX_BYTES = 10 * 2**20
MAX_FILES = 10
_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_PICTURES = (f"image/{one}" for one in ("jpeg", "jpg", "png", "tiff", "webp", "bmp", "gif"))
_TYPES = {"application/pdf", "application/xml", "text/xml", _DOCX, *_PICTURES}
_TECHNICAL = ("calendar", "/ics", "vcard", "signature", "pgp", "pkcs7")
_ENDINGS = (".pdf", ".docx", ".xml", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp")


@cache
def has_extra() -> bool:
    """Return whether the libraries of the extra [documents] are installed."""
    return all(map(find_spec, ("PIL", "pypdfium2", "docx")))


def is_readable(attachment: Attachment) -> bool:
    named_so = attachment.filename.lower().endswith(_ENDINGS) and attachment.content_type != "message/rfc822"
    return named_so or attachment.content_type in _TYPES


def is_unsupported(attachment: Attachment) -> bool:
    """Return whether a file may hold text, in a format that is not read."""
    kind = attachment.content_type
    is_technical = kind.startswith(("audio/", "video/", "message/")) or any(one in kind for one in _TECHNICAL)
    return bool(attachment.filename) and not is_readable(attachment) and not is_technical


def is_unread(mail: Mail) -> bool:
    return not mail.documents and any(map(is_readable, mail.attachments))


def is_worth_reading(mail: Mail) -> bool:
    """Return whether there is an unread file, or one that more time or a new program may now read."""
    return is_unread(mail) or any(one.problem in TRANSIENT_PROBLEMS for one in mail.documents)
