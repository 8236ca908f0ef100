"""Bytes to text, when the label may be missing or wrong."""

import codecs
import re
import unicodedata

_WIDER = {
    # Senders name the narrow set and use the wide one, so browsers read them this way too (WHATWG Encoding §4.2).
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "big5": "cp950",
    "tis-620": "cp874",
    "iso2022_jp": "iso2022_jp_ext",
    "koi8-r": "koi8-u",
}
_NOT_CHARSETS = {"ascii", "idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def decode(data: bytes, label: str | None = None) -> str:
    for codec in filter(None, ("utf-8", _codec(label), "cp1252")):
        try:
            return data.decode(codec)
        except (UnicodeError, LookupError):
            continue
    return data.decode("latin-1")


def clean(text: str) -> str:
    """Text that any database and terminal takes: one kind of line end, no control characters, composed letters."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", re.sub("\r\n?|[\f\x85\u2028\u2029]", "\n", text)))


def _codec(label: str | None) -> str | None:
    try:
        return codecs.lookup(label or "").name
    except (LookupError, ValueError):
        return None
