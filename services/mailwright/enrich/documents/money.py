"""Finds the amounts of a document, and their currency."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, product

from mailwright.enrich.documents import currency, labels, words
from mailwright.enrich.documents.found import FoundValue, only
from mailwright_core.mail.document import Kind
from mailwright_core.text import money
from mailwright_core.text.facts import dates
from mailwright_core.text.page_columns import GAP

_PERCENTAGE = re.compile(r"[\d.,]+ ?%")
_HIGHEST_VAT = Decimal("0.3")
_ROUNDING = Decimal("0.02")


def fields(text: str, kind: Kind) -> dict[str, FoundValue | None]:
    stated = _stated(text, kind)
    if kind == "payslip":
        found = {"gross": only(stated["gross"]), "net": only(stated["net"] or stated["due"])}
        if found["gross"] and found["net"] and _number(found["net"]) > _number(found["gross"]):
            found = {name: one and one.doubted() for name, one in found.items()}
    elif kind == "invoice":
        found = _of_invoice(stated)
    else:
        found = {"amount": only(stated["due"] or stated["total"] or stated["sum"])}
    main = next(filter(None, map(found.get, ("amount", "net", "gross"))), None)
    return found | {"currency": currency.of(main, text) if main else None}


def _stated(text: str, kind: Kind) -> dict[str, list[FoundValue]]:
    """Return the amounts by label. One over a column of items counts only where none stands beside an amount.

    On a payslip both count, since either may be the sum for the year.
    """
    beside: dict[str, list[FoundValue]] = {name: [] for name in words.entries("amounts")}
    above: dict[str, list[FoundValue]] = {name: [] for name in beside}
    for label in labels.find(text, "amounts"):
        if amounts := list(_amounts(_own_columns(label.after))):
            beside[label.name] += amounts
        elif label.name != "sum" and _is_amount(label.below):
            above[label.name] += (one.doubted() if label.heads_a_list else one for one in _amounts(label.below))
    return {name: above[name] + beside[name] if kind == "payslip" else beside[name] or above[name] for name in beside}


def _own_columns(text: str) -> str:
    """Drop the words that follow a column with an amount, which belong to another table."""
    columns = text.split(GAP)
    for place, (one, following) in enumerate(pairwise(columns), 1):
        if _is_amount(one) and not re.search(rf"\d|{money.CURRENCY}", following):
            return GAP.join(columns[:place])
    return text


def _amounts(text: str) -> Iterator[FoundValue]:
    for day in dates.dates(text):
        if not _is_amount(day.text.rstrip(".")):
            text = text.replace(day.text, " … ")
    for one in money.figures(text):
        # A bare number is an amount only if nothing else stands there.
        is_alone = not any(map(str.isalnum, _PERCENTAGE.sub("", text).replace(one.text, "", 1)))
        if one.has_cents or one.has_currency or is_alone:
            yield FoundValue(str(one.value), one.text)


def _is_amount(text: str) -> bool:
    return any(one.text == text for one in money.figures(text))


def _of_invoice(stated: dict[str, list[FoundValue]]) -> dict[str, FoundValue | None]:
    """Pick an invoice's amounts. Three that add up prove each other, unless there is a larger total."""
    totals = [*stated["total"], *stated["gross"]]
    sums = product((*totals, *stated["due"])[-8:], stated["net"][-8:], stated["vat"][-8:])
    whole = max((abs(_number(one)) for one in totals), default=0)
    fitting = [three for three in sums if _adds_up(*three) and abs(_number(three[0])) >= whole]
    is_part_paid = bool(stated["paid"]) and not stated["due"]
    if fitting:
        largest = max(fitting, key=lambda three: abs(_number(three[0])))
        gross, net, vat = (replace(one, sure=True, proven=True) for one in largest)
        due = gross.doubted() if is_part_paid else only(stated["due"])
        is_gross = due is None or (due.sure and due.value == gross.value)
        return {"amount": gross if is_gross else due, "gross": gross, "net": net, "vat": vat}
    # The last of several totals is likelier to be the whole.
    amount = only((stated["due"] or stated["total"] or stated["gross"] or stated["sum"])[::-1])
    taxes = (one for one in stated["vat"] if not amount or abs(_number(one)) <= _HIGHEST_VAT * abs(_number(amount)))
    parts = {"net": only(stated["net"]), "vat": only(taxes)}
    if amount and (is_part_paid or all(parts.values())):  # One of the three is wrong, or there is a fourth.
        return {name: one and one.doubted() for name, one in {"amount": amount, **parts}.items()}
    if amount and parts["net"] and parts["net"].value != amount.value:  # A discount or postage may follow a subtotal.
        parts["net"] = parts["net"].doubted()
    return {"amount": amount, "gross": only(stated["gross"]), **parts}


def _adds_up(gross: FoundValue, net: FoundValue, vat: FoundValue) -> bool:
    return abs(_number(net) + _number(vat) - _number(gross)) <= _ROUNDING and abs(_number(vat)) < abs(_number(net))


def _number(amount: FoundValue) -> Decimal:
    return Decimal(amount.value)
