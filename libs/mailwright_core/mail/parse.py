"""From the bytes of a message to a `Mail`."""

from mailwright_core.mail.charsets import clean, decode
from mailwright_core.mail.dates import parse_date
from mailwright_core.mail.fingerprint import fingerprint
from mailwright_core.mail.headers import Headers
from mailwright_core.mail.language import detect
from mailwright_core.mail.limits import Unreadable
from mailwright_core.mail.message import Address, Mail
from mailwright_core.mail.mime import content, read_tree
from mailwright_core.mail.sentences import own_sentences

__all__ = ["Unreadable", "parse"]


def parse(raw: bytes) -> Mail:
    message = read_tree(raw)
    headers = Headers(message)
    parts = [part for part in message.walk() if part.get_content_type() == "text/plain"]
    text = clean("\n".join(decode(content(part), part.get_content_charset()) for part in parts)).strip()
    new_text = "\n".join(line for line in text.split("\n") if not line.startswith(">"))
    language, confidence = detect(new_text)
    return Mail(
        fingerprint=fingerprint(message),
        message_id=next(iter(headers.ids("Message-ID")), None),
        references=tuple(dict.fromkeys(headers.ids("References") + headers.ids("In-Reply-To"))),
        sender=next(iter(headers.addresses("From")), Address(address="")),
        to=headers.addresses("To"),
        cc=headers.addresses("Cc"),
        reply_to=headers.addresses("Reply-To"),
        subject=headers.text("Subject"),
        date=parse_date(headers.text("Date")),
        text=text,
        new_text=new_text,
        language=language,
        language_confidence=confidence,
        automated="auto-reply" if headers.text("Auto-Submitted") not in ("", "no") else None,
        asks=tuple(each for each in own_sentences(new_text) if "?" in each or "please" in each.lower()),
    )
