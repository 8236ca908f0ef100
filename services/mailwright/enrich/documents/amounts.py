"""Finds the amounts on a page: those that a label names, and the column that the lines end in."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from mailwright.enrich.documents import labels, words
from mailwright.enrich.documents.found import FoundValue
from mailwright.enrich.documents.labels import Label
from mailwright_core.text import money
from mailwright_core.text.facts import dates
from mailwright_core.text.page_columns import GAP

_PERCENTAGE = re.compile(r"[\d.,]+ ?%")
_HARMLESS = re.compile(rf"\([^()]*\)|{words.START}(?:{words.any_of('labels', 'beside_total')}|{money.CURRENCY})(?!\w)")
_WORD = re.compile(r"[^\W\d_]{3}")
_ROUNDING = Decimal("0.02")


def by_label(text: str, *, with_columns: bool) -> dict[str, list[FoundValue]]:
    """Return the amounts by label. One under a label counts only where none stands beside it, or `with_columns`."""
    beside: dict[str, list[FoundValue]] = {name: [] for name in words.entries("amounts")}
    under: dict[str, list[FoundValue]] = {name: [] for name in beside}
    for label in labels.find(text, "amounts"):
        if label.name in ("due", "total", "sum", "paid") and words.word("labels", "not_owed").search(_context(label)):
            continue
        if found := list(_amounts(_own_columns(label.after), label.row)):
            is_row_of_sums = label.name in ("due", "total") and len(found) == 3 and adds_up(found[2], *found[:2])
            found = found[2:] if is_row_of_sums else found
            # A sentence may ask for an instalment or name a condition, so it does not outrank the total.
            name = "sum" if label.name == "due" and _is_in_a_sentence(label) else label.name
            beside[name] += (one if _is_plain(label, one) else one.doubted() for one in found)
        elif label.name != "sum" and _is_amount(label.below):
            found = list(_amounts(label.below, label.row + 1))
            under[label.name] += (one.doubted() if label.heads_a_list else one for one in found)
    return {name: under[name] + beside[name] if with_columns else beside[name] or under[name] for name in beside}


def in_rows(text: str) -> list[list[FoundValue]]:
    """Return, for each line that ends in an amount, the amounts that have a column to themselves."""
    rows = []
    for row, line in enumerate(filter(None, text.splitlines())):
        cells = [cell.rpartition(": ")[2].strip() for cell in line.split(GAP)]
        if _is_priced(cells[-1]) and not words.word("labels", "not_owed").search(line):
            rows.append([one for cell in cells if _is_priced(cell) for one in _amounts(cell, row)])
    return list(filter(None, rows))


def adds_up(gross: FoundValue, net: FoundValue, vat: FoundValue) -> bool:
    return abs(net.number + vat.number - gross.number) <= _ROUNDING and abs(vat.number) < abs(net.number)


def _context(label: Label) -> str:
    """Return a label with the words of its own column, and of the amount's."""
    return label.before.rpartition(GAP)[2] + GAP.join(label.line[len(label.before) :].split(GAP)[:2])


def _is_in_a_sentence(label: Label) -> bool:
    rest = label.line[len(label.before) + len(label.text) :]
    around = label.before.rpartition(GAP)[2] + _HARMLESS.sub("", _without_dates(rest))
    return GAP not in rest and ":" not in rest and bool(_WORD.search(around))


def _is_plain(label: Label, amount: FoundValue) -> bool:
    """Check that a label means its amount as the whole. "Total Care shampoo" and "an amount of" do not."""
    if label.name == "sum":
        return bool(words.word("labels", "owed").search(label.line))
    if label.name not in ("total", "gross"):
        return True
    between = _without_dates(label.after).partition(amount.source)[0]
    is_in_an_item = any(map(_is_priced, label.after.split(GAP)[1:-1])) and bool(label.before.strip())
    return not _WORD.search(_HARMLESS.sub("", between)) and not is_in_an_item


def _own_columns(text: str) -> str:
    """Drop the words that follow a column with an amount, which belong to another table."""
    columns = text.split(GAP)
    for place, (one, following) in enumerate(pairwise(columns), 1):
        if _is_amount(one) and not re.search(rf"\d|{money.CURRENCY}", following):
            return GAP.join(columns[:place])
    return text


def _amounts(text: str, row: int) -> Iterator[FoundValue]:
    text = _without_dates(text)
    found = list(money.figures(text))
    # A bare number is an amount only if nothing else stands there.
    is_alone = len(found) == 1 and not any(map(str.isalnum, _PERCENTAGE.sub("", text).replace(found[0].text, "", 1)))
    for one in found:
        if one.has_cents or one.has_currency or is_alone:
            yield FoundValue(f"{one.value:.2f}", one.text, row=row)


def _without_dates(text: str) -> str:
    for day in dates.dates(text):
        if not _is_amount(day.text.rstrip(".")):
            text = text.replace(day.text, " … ")
    return text


def _is_amount(text: str) -> bool:
    return any(one.text == text.removesuffix(".") for one in money.figures(text))


def _is_priced(text: str) -> bool:
    whole = (one for one in money.figures(text) if one.text == text.removesuffix("."))
    return any(one.has_currency or re.search(r"[.,]\d\d-?$", one.text) for one in whole)
