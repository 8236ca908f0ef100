"""Finds the values of one kind that a sentence gives: its prices, its hours, its addresses."""

import re
from datetime import datetime

from mailwright.compose.asking_words import pattern, plain
from mailwright.compose.known_names import is_given
from mailwright_core import clock
from mailwright_core.mail.message import Mail
from mailwright_core.text import dates
from mailwright_core.text.facts import numbers, places

_REFERENCE = re.compile(r"(?<![\w.,:/-])[A-Z]{0,6}[-/]?\d{3,}[\w/-]*(?![.,:]?\d)")
_ACCOUNT = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{2,4}){3,8}\b")
_PHONE = re.compile(r"[+(0]")
_WORD = re.compile(r"[^\W\d_]+")


def of_kind(kind: str, sentence: str, mail: Mail) -> list[str]:
    """Return them in the sentence's own spelling. `mail` is the one that holds it."""
    match kind:
        case "price":
            return [fact.text for fact in numbers.amounts(sentence) if "%" not in fact.text]
        case "hour":
            return [one.text for one in days_in(sentence, mail) if one.time and one.form != "span"]
        case "day":
            return [one.text for one in days_in(sentence, mail) if one.form in ("date", "weekday", "period")]
        case "moment":
            return of_kind("day", sentence, mail) or of_kind("hour", sentence, mail)
        case "address":
            return [fact.text for fact in places.streets(sentence)]
        case "place":
            return of_kind("address", sentence, mail) or _shown(kind, sentence, mail)
        case "phone":
            return [fact.text for fact in numbers.long_numbers(sentence) if _PHONE.match(fact.text)]
        case "link":
            return [fact.text for fact in (*places.links(sentence), *places.mail_addresses(sentence))]
        case "account":
            return _ACCOUNT.findall(sentence)
        case "number":
            return _REFERENCE.findall(_without(sentence, mail, "price", "day", "hour", "phone", "size"))
        case "count":
            return _shown(kind, _without(sentence, mail, "price", "day", "hour", "duration", "size"), mail)
        case "person":
            return [word for word in _WORD.findall(sentence) if not word.islower() and is_given(word)]
        case _:
            return _shown(kind, sentence, mail)


def days_in(sentence: str, mail: Mail) -> list[dates.DateMention]:
    return dates.find(sentence, written(mail), language=mail.language)


def written(mail: Mail) -> datetime:
    return mail.date or clock.now()


def _shown(kind: str, sentence: str, mail: Mail) -> list[str]:
    # The units of size are the same in many languages.
    found = pattern(f"shown.{kind}", None if kind == "size" else mail.language).finditer(plain(sentence))
    return [sentence[match.start() : match.end()] for match in found]


def _without(sentence: str, mail: Mail, *kinds: str) -> str:
    for value in [value for kind in kinds for value in of_kind(kind, sentence, mail)]:
        sentence = sentence.replace(value, " ")
    return sentence
