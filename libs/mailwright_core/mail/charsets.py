"""Bytes to text, when the label may be missing or wrong."""

import codecs
import re
import unicodedata
from contextlib import suppress
from statistics import fmean

from mailwright_core.mail.words import any_of, entries, languages_with

# Senders name the narrow set and use the wide one, so browsers read them this way too (WHATWG Encoding §4.2).
_WIDER = {
    "iso8859-1": "cp1252",
    "iso8859-8": "cp1255",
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
_NO_EVIDENCE = {"ascii", "idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"}
_NOT_ASCII_BASED = ("iso2022", "utf-7", "utf-16", "utf-32", "hz")
_OTHER_SCRIPTS = ["cp932", "euc_jp", "gb18030", "cp950", "cp949", "cp1253", "cp1256", "cp874"]
_SAMPLE = 4096
_LIKE_PROSE = 0.6  # prose scores about 0.72, and letters drawn at random 0.5
_CLEARLY_BETTER = 0.15

_PLAIN = b"\t\n" + bytes(range(ord(" "), ord("~") + 1))
_LINE_ENDS = "\r\f\x85\u2028\u2029"
# Controls, lone surrogates, and characters that draw nothing but can carry hidden text or reverse what is shown.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u034f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff"
    "\U000e0000-\U000e01ef]"
)


def decode(data: bytes, label: str | None = None) -> str:
    """The label is believed unless the bytes speak clearly against it."""
    codec = _codec(label)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if codec and codec.startswith(_NOT_ASCII_BASED):
        if data.isascii() or codec.startswith(("utf-16", "utf-32")):
            return data.decode(codec, "replace")
        codec = None
    if data.isascii():
        return data.decode("iso2022_jp_ext" if b"\x1b$B" in data or b"\x1b$@" in data else "ascii", "replace")
    with suppress(UnicodeDecodeError):  # text in any other charset is almost never valid UTF-8 by chance
        return data.decode("utf-8")
    return data.decode(_best_codec(data, None if codec == "utf-8" else codec), "replace")


def clean(text: str) -> str:
    """Text that any database and terminal takes: one kind of line end, nothing invisible, composed letters."""
    text = text.replace("\r\n", "\n")
    if text.isascii() and not text.encode().translate(None, _PLAIN):
        return text
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    text = _UNPRINTABLE.sub("", text)
    if unicodedata.is_normalized("NFC", text):
        return text
    # In slices, because normalising sorts a run of combining marks in quadratic time.
    return "".join(unicodedata.normalize("NFC", piece) for piece in re.findall(r"(?s).{1,500}\S{0,50}", text))


def _codec(label: str | None) -> str | None:
    # The -i and -e of ISO-8859-8 only state the direction of the text (RFC 1556).
    name = re.sub(r"^x-|(?<=8859-[68])-[ie]$|^unicode-1-1-", "", (label or "").strip("\"' ").lower())
    try:
        codec = codecs.lookup(re.sub(r"^(?:win(?:dows)?|cp)-?(?=\d)", "cp", name)).name
        b"test".decode(codec, "replace")  # Python also has codecs that are not for text, such as zlib
    except (LookupError, ValueError):
        return None
    return None if codec in _NO_EVIDENCE else _WIDER.get(codec, codec)


def _best_codec(data: bytes, labelled: str | None) -> str:
    words = _foreign_words(data)
    as_utf8 = words.decode("utf-8", "replace")
    damaged = as_utf8.count("\ufffd")
    if sum(not character.isascii() for character in as_utf8) > 4 * damaged:
        return "utf-8"
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", words)))
    if in_runs < 0.6 * sum(byte > 127 for byte in words):  # accents among ASCII letters: a Latin alphabet
        return labelled or "cp1252"
    scores: dict[str, float] = {}
    for language in languages_with("spelling"):
        for codec in entries("spelling.charsets", language):
            scores[codec] = max(scores.get(codec, -1), _likeness(words.decode(codec, "replace"), language))
    best = max(scores, key=scores.__getitem__)
    if labelled in scores:
        return (
            best if in_runs >= 10 and scores[best] > max(_LIKE_PROSE, scores[labelled] + _CLEARLY_BETTER) else labelled
        )
    if labelled and labelled != "cp1252":  # which is what misconfigured programs claim
        return labelled
    return best if scores[best] >= _LIKE_PROSE else labelled or _other_script(words) or best


def _foreign_words(data: bytes) -> bytes:
    """A sample of the words that hold bytes outside ASCII."""
    first = re.search(rb"[\x80-\xff]", data)
    start = first.start() if first else 0
    return b" ".join(word for word in data[start : start + _SAMPLE].split() if not word.isascii())


def _likeness(text: str, language: str) -> float:
    """How much the text looks like the language. General detectors need far more text than a subject has."""
    letters = "".join(entries("spelling.letters", language))
    foreign = [character for character in text.lower() if not character.isascii() and character not in "«»—–…№“”"]
    weights = [1 - letters.index(each) / len(letters) if each in letters else 0 for each in foreign] or [0]
    return fmean(weights) - 2 * len(re.findall(any_of("spelling.impossible", language), text)) / len(weights)


def _other_script(words: bytes) -> str | None:
    from charset_normalizer import from_bytes

    guess = from_bytes(words.rpartition(b" ")[0] or words, cp_isolation=_OTHER_SCRIPTS).best()
    return guess.encoding if guess else None
