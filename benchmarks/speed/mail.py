"""Mailboxes of any size, made by repeating some mail under new ids and earlier dates. The texts repeat."""

import hashlib
import re
from contextlib import suppress
from datetime import timedelta
from email.utils import format_datetime, parsedate_to_datetime

from benchmarks.speed.invented import ME, generated
from mailwright_core.mail.files import Saved, read_paths

__all__ = ["ME", "copy", "digest", "generated", "saved", "write"]

_END_OF_HEAD = re.compile(rb"\r?\n\r?\n")
_IDS = re.compile(rb"^(?:Message-ID|In-Reply-To|References):.*(?:\n[ \t].*)*", re.I | re.M)
_DATE = re.compile(rb"^Date:[ \t]*([^\r\n]*)", re.I | re.M)
_APART = timedelta(days=17)


def saved(path):
    return [one.raw for one in read_paths([path]) if isinstance(one, Saved) and one.raw]


def digest(mails):
    return hashlib.sha256(b"".join(mails)).hexdigest()[:12]


def write(originals, count, folder):
    for number in range(count):
        round_, place = divmod(number, len(originals))
        if not place:
            (folder / f"{round_:05}").mkdir(parents=True)
        (folder / f"{round_:05}" / f"{place:06}.eml").write_bytes(copy(originals[place], round_))


def copy(raw, round_):
    """The copies of one round form the same threads as the originals."""

    def earlier(date):
        with suppress(ValueError, OverflowError):
            return b"Date: " + format_datetime(parsedate_to_datetime(date[1].decode()) - round_ * _APART).encode()
        return date[0]

    end = found.start() if (found := _END_OF_HEAD.search(raw)) else len(raw)
    head = _IDS.sub(lambda ids: ids[0].replace(b"<", b"<%d." % round_), raw[:end])
    return _DATE.sub(earlier, head) + raw[end:]
