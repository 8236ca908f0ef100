"""Reads a mail as a bill: what sort it is, its numbers, and the one amount that is to be paid or was paid."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import Literal, get_args

from mailwright_core import languages
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail.document import Document
from mailwright_core.mail.message import Mail
from mailwright_core.mail.subjects import is_reply
from mailwright_core.messages.messages import Message
from mailwright_core.questions.tally import Doubt
from mailwright_core.research.domains import is_free_mail
from mailwright_core.text import money
from mailwright_core.text.money import Money

Role = Literal["credit", "reminder", "receipt", "invoice", "order"]
Amount = tuple[Decimal, str]

_MAX_TEXT, _OPENING, _REACH = 8000, 300, 160
_START = r"(?<![^\W\d_])(?:[ובלהמש]{1,2}(?=[א-ת]))?"
# A full stop after a number or a short word may belong to a date or an abbreviation.
_SENTENCE_END = re.compile(r"(?:(?<=[^\W\d_]{5})\.|[!?;])\s|\.\s(?=[A-ZА-ЯІЇЄ][a-zа-яіїє])|\n")
_RANKS = ("whole", "total", "billed")
_ADVERT_FROM = 0.5


@dataclass(frozen=True)
class Bill:
    message: Message
    role: Role
    numbers: dict[str, str]
    """Those of its invoice, order and receipt."""
    amount: Amount | None = None
    doubt: Doubt | None = None


def marks() -> list[str]:
    """Return strings of which every bill has one."""
    return languages.entries("bills", "marks")


def read(message: Message, verdict: Verdict | None) -> Bill | None:
    """Return None for mail that bills nothing, such as advertising, an estimate or a failed payment."""
    mail = message.mail
    if mail.automated in ("bounce", "auto-reply") or (message.own and mail.forwarded):
        return None
    text = f"{mail.new_text}\n{mail.forwarded}"[:_MAX_TEXT]
    invoices = [one for one in mail.documents if one.kind == "invoice"]
    # An answer keeps the subject of the bill that it only speaks of.
    titled = None if is_reply(mail.subject) else _role(mail.subject)
    labelled = _labelled(f"{mail.subject}\n\n{text}")
    if not (invoices or titled or labelled):
        return None
    is_priced = any(label in _RANKS for label, _ in labelled)
    if not invoices and (_has("signs.unbilled", mail.subject) or _is_advert(mail, titled, verdict, priced=is_priced)):
        return None
    role = titled or _role(mail.sender.name) or _role(text[:_OPENING])
    bill = Bill(message, role or "invoice", _numbers(f"{mail.subject}\n{text}"))
    if role != "credit" and _has("signs.cancelled", mail.subject):
        return replace(bill, doubt="cancelled") if role else None
    if invoices and (attached := _from_documents(bill, invoices)):
        return attached
    if not (titled or invoices):
        return _untitled(bill, text, labelled, has_role=role is not None)
    found = _from_text(bill, labelled)
    if found.doubt == "missing" and any("amount" in one.fields | one.doubtful for one in invoices):
        return replace(found, doubt="unsure")
    return found


def reads_like_a_fraud(mail: Mail) -> bool:
    text = f"{mail.subject}\n{mail.new_text[:_MAX_TEXT]}"
    return _has("signs.bait", text) or (_has("signs.threat", text) and _has("signs.lure", text))


def _is_advert(mail: Mail, titled: Role | None, verdict: Verdict | None, *, priced: bool) -> bool:
    """Check for advertising. A real bill often has a link to unsubscribe, and an offer at its foot."""
    if _has("signs.advert", mail.subject):
        return True
    is_judged = bool(verdict and verdict.judgement and verdict.judgement.chance("marketing", "cold") > _ADVERT_FROM)
    is_bulk = is_judged or mail.automated == "newsletter"
    text = mail.new_text[:_MAX_TEXT]
    if titled:
        return is_bulk and not priced and _has("signs.advert", text)
    return is_judged or _has("signs.advert", text)


def _from_documents(bill: Bill, invoices: list[Document]) -> Bill | None:
    """Take the sure fields of the attached invoices, if they have any."""
    amounts = {_amount_of(one) for one in invoices}
    if amounts == {None}:
        return None
    numbers = {one.fields["number"] for one in invoices if "number" in one.fields}
    if len(numbers) == 1:
        bill = replace(bill, numbers=bill.numbers | {"invoice": _plain(numbers.pop())})
    if len(amounts) > 1 or any("printed_amount" in one.doubtful for one in invoices):
        return replace(bill, doubt="unsure")
    if any(one.fields.get("payment") == "credit" for one in invoices):
        bill = replace(bill, role="credit")
    return replace(bill, amount=amounts.pop())


def _amount_of(invoice: Document) -> Amount | None:
    fields = invoice.fields
    if "amount" not in fields or "currency" not in fields:
        return None
    # Of an invoice that was paid in advance, nothing is left to pay.
    return abs(Decimal(fields["amount"]) or Decimal(fields.get("gross", 0))), fields["currency"]


def _untitled(bill: Bill, text: str, labelled: list[tuple[str, Money]], *, has_role: bool) -> Bill | None:
    """Read a mail whose subject names no bill. Much mail just speaks of money, so an amount alone is unsure."""
    labels, automated = {label for label, _ in labelled}, bill.message.mail.automated
    speaks_of_paying = automated != "newsletter" and "" in labels and not set(_labels_in(text)).isdisjoint(_RANKS)
    if labels.isdisjoint({*_RANKS, "credit"}) and not speaks_of_paying:
        return None
    found, domain = _from_text(bill, labelled), bill.message.mail.sender.address.rpartition("@")[2]
    is_machines = automated == "notification"
    is_done = (is_machines and found.role == "credit") or (
        (is_machines or (has_role and not is_free_mail(domain))) and _has("signs.charged", text)
    )
    is_stated = "whole" in labels or is_done or (has_role and ("total" in labels or bill.numbers))
    is_sure = is_stated and "unbilled" not in labels and not _has("signs.incoming", text)
    return found if is_sure else replace(found, amount=None, doubt="unsure")


def _from_text(bill: Bill, labelled: list[tuple[str, Money]]) -> Bill:
    labels = {label for label, _ in labelled}
    if "credit" in labels and labels.isdisjoint(_RANKS):
        bill = replace(bill, role="credit")
    for rank in ("credit", *_RANKS, "") if bill.role == "credit" else (*_RANKS, ""):
        found = [one for label, one in labelled if label == rank and one.value]
        if not found:
            continue
        amounts = {(abs(one.value), one.currency or _sign(one, labelled)) for one in found}
        if len(amounts) > 1 or (not rank and "unbilled" in labels):
            return replace(bill, doubt="unsure")
        is_owed_back = rank != "billed" and found[0].value < 0
        return replace(bill, amount=amounts.pop(), role="credit" if is_owed_back else bill.role)
    return replace(bill, doubt="unsure" if labelled else "missing")


def _sign(amount: Money, labelled: list[tuple[str, Money]]) -> str:
    """Return a shared sign such as $, or the code that the same amount has elsewhere in the mail."""
    coded = (one.currency for _, one in labelled if one.value == amount.value and one.currency)
    return next(coded, re.sub(r"[\d\s.,'\u200e\u200f-]", "", amount.text))


def _labelled(text: str) -> list[tuple[str, Money]]:
    """Return each amount with the name of its label, or with ""."""
    found = money.find(text)
    ends, starts = [0, *(one.end for one in found)], [*(one.start for one in found[1:]), len(text)]
    return [
        (_label(text[max(end, one.start - _REACH) : one.start], text[one.end : start][:_REACH]), one)
        for one, end, start in zip(found, ends, starts, strict=False)
    ]


def _label(before: str, after: str) -> str:
    # In a table, the label may have the line above to itself. Prose may be wrapped anywhere.
    before = _SENTENCE_END.split(re.sub(r"\n(?=[a-zа-яіїєäöü])", " ", before.rstrip()))[-1]
    after = _SENTENCE_END.split(after)[0]
    if _has("signs.unbilled", f"{before} {after}"):
        return "unbilled"
    leading, trailing = _labels_in(before), _labels_in(after)
    if leading and leading[-1] == "part":
        return "part"
    if "credit" in leading or (not leading and "credit" in trailing[:1]):
        return "credit"
    if named := [rank for rank in _RANKS if rank in leading]:
        return "credit" if named[0] == "billed" and "credit" in trailing[:1] else named[0]
    return trailing[0] if trailing else ""


def _labels_in(text: str) -> list[str]:
    """Return the names of the labels in their order. Of two that overlap, the longer counts: "total VAT" is a part."""
    matches = ((match, name) for name in (*_RANKS, "credit", "part") for match in _each(f"labels.{name}", text))
    names, taken = [], 0
    for match, name in sorted(matches, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() >= taken:
            names.append(name)
            taken = match.end()
    return names


def _role(text: str) -> Role | None:
    return next((role for role in get_args(Role) if _has(f"roles.{role}", text)), None)


def _numbers(text: str) -> dict[str, str]:
    found = ((name, _number(name).search(text)) for name in ("invoice", "order", "receipt"))
    return {name: _plain(match["number"]) for name, match in found if match}


def _plain(number: str) -> str:
    return re.sub(r"\W", "", number).upper()


@cache
def _number(name: str) -> re.Pattern[str]:
    label, sign = (languages.alternation(languages.entries("bills", f"numbers.{one}"), "i") for one in (name, "sign"))
    # Neither a year, a month, a date nor an amount is a number.
    other = rf"(?:20\d\d|\d\d?/20\d\d|20\d\d-\d\d-\d\d|\d\d?/\d\d?/\d+)(?![\w/-])|\d+ ?(?:{money.CURRENCY})"
    shape = r"(?:[A-Z]{1,8}[-/]?){0,2}\d[A-Z\d/-]{1,30}[A-Z\d](?![\w/-]|[.,]\d)"
    return re.compile(rf"{_START}{label}[ -]?(?:{sign}[ .:]*){{0,2}}[ :]*(?!{other})(?P<number>{shape})")


def _has(key: str, text: str) -> bool:
    return bool(_any_of(key).search(text))


def _each(key: str, text: str) -> list[re.Match[str]]:
    return [match for pattern in _patterns(key) for match in pattern.finditer(text)] if _has(key, text) else []


@cache
def _any_of(key: str) -> re.Pattern[str]:
    return re.compile(_START + languages.alternation(languages.entries("bills", key), "i") + languages.WORD_END)


@cache
def _patterns(key: str) -> list[re.Pattern[str]]:
    return [re.compile(f"{_START}(?i:{entry}){languages.WORD_END}") for entry in languages.entries("bills", key)]
