"""Decides which amount of a printed invoice is to be paid. It is sure only by its label, or by the lines' sum."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, product
from operator import mul

from mailwright.enrich.documents import amounts
from mailwright.enrich.documents.found import FoundValue, only

Stated = Mapping[str, list[FoundValue]]
Rows = Sequence[list[FoundValue]]

_HIGHEST_VAT, _CENT = Decimal("0.3"), Decimal("0.01")
# How many of the last amounts of a sort are tried, and how many lines may be discounts that are printed unsigned.
_TRIED, _UNSIGNED = 8, 5
_LINES_BELOW_A_TOTAL = 4


def of_invoice(stated: Stated, rows: Rows) -> dict[str, FoundValue | None]:
    column = [row[-1] for row in rows]
    parts = _proven_parts(stated, rows)
    total = parts.get("gross") or _total(stated, column)
    amount = only(stated["due"][::-1]) if any(one.sure for one in stated["due"]) else _left_to_pay(total, stated, rows)
    if parts:
        is_gross = amount and amount.sure and amount.value == parts["gross"].value
        return {"amount": parts["gross"] if is_gross else amount, **parts}
    taxes = (one for one in stated["vat"] if not total or abs(one.number) <= _HIGHEST_VAT * abs(total.number))
    net, vat = only(stated["net"]), only(taxes)
    if amount and net and vat and net.sure and vat.sure:  # One of the three is wrong, or there is a fourth.
        is_borne_out = _is_a_sum(amount, column) or (total and total.proven)
        return {"amount": amount if is_borne_out else amount.doubted(), "net": net.doubted(), "vat": vat.doubted()}
    if amount and net and net.value != amount.value:  # A discount or postage may follow a subtotal.
        net = net.doubted()
    gross = only(stated["gross"])
    if gross and total and gross.value != total.value:  # It is that of one rate of tax.
        gross = gross.doubted()
    return {"amount": amount, "gross": gross, "net": net, "vat": vat}


def _proven_parts(stated: Stated, rows: Rows) -> dict[str, FoundValue]:
    """Find a gross, a net and a tax that add up, unless there is a larger total, as for one of two rates."""
    totals = [*stated["total"], *stated["gross"]]
    threes = list(product((*totals, *stated["due"])[-_TRIED:], stated["net"][-_TRIED:], stated["vat"][-_TRIED:]))
    if not any(one.sure for one in totals):
        threes += _last_row_of_sums(rows)
    whole = max((abs(one.number) for one in totals), default=0)
    fitting = [three for three in threes if amounts.adds_up(*three) and abs(three[0].number) >= whole]
    largest = max(fitting, key=lambda three: (abs(three[0].number), three[0].row), default=())
    return dict(zip(("gross", "net", "vat"), map(_proven, largest), strict=False))


def _last_row_of_sums(rows: Rows) -> list[tuple[FoundValue, FoundValue, FoundValue]]:
    """Return the last row of a table with columns for net, tax and gross, if it sums up the rows above it."""
    if not rows or len(last := rows[-1]) < 3:
        return []
    above = accumulate(row[-1].number for row in reversed(rows[:-1]))
    return [(last[-1], last[-3], last[-2])] if last[-1].number in above else []


def _total(stated: Stated, column: Sequence[FoundValue]) -> FoundValue | None:
    labelled = sorted((*stated["total"], *stated["gross"]), key=lambda one: one.row)
    plain = [one for one in labelled if one.sure] or [one for one in stated["sum"] if one.sure]
    if len({one.value for one in plain}) > 1:  # The last is the whole only if it takes in the others.
        *earlier, last = plain
        between = [one.number for one in column if earlier[-1].row < one.row < last.row]
        is_whole = last.number == sum(one.number for one in earlier) or _leads_to(last, earlier[-1].number, between)
        return _proven(last) if is_whole else last.doubted()
    if plain:
        return _proven(plain[-1]) if _is_a_sum(plain[-1], column) else plain[-1]
    parts = {one.row for name in ("net", "vat", "paid", "other") for one in stated[name]}
    if column and column[-1].row not in parts and _is_a_sum(column[-1], column, unsigned=0):
        return _proven(column[-1])
    return only((labelled or stated["due"] or stated["sum"])[::-1])


def _left_to_pay(total: FoundValue | None, stated: Stated, rows: Rows) -> FoundValue | None:
    """Follow the lines below the total, which may take a payment off it or add a charge to it."""
    paid = [one for one in stated["paid"] if one.number]
    if total is None:
        receipt = only(paid)
        return receipt and receipt.doubted()
    if paid and all(abs(one.number) == abs(total.number) for one in paid):
        return total
    if asked := only(one for one in stated["sum"] if one.sure and one.value != total.value):
        is_the_rest = asked.sure and asked.number == total.number - sum(abs(one.number) for one in paid)
        return _proven(asked) if is_the_rest else total.doubted()
    parts = {one.row for name in ("net", "vat") for one in stated[name] if abs(one.number) < abs(total.number)}
    below = [row[-1] for row in rows if row[-1].row > total.row and row[-1].number][:_TRIED]
    if len(below) > 1 and below[-1].row not in {*parts, *(one.row for one in paid)}:
        *changes, last = below
        deducted = {one.row for one in paid}
        if last.number == total.number + sum(
            -abs(one.number) if one.row in deducted else one.number for one in changes
        ):
            return _proven(last)
    # Whatever else stands there with a sum may change what is owed.
    near = (one for one in below if one.row <= total.row + _LINES_BELOW_A_TOTAL)
    is_changed = any(one.row not in parts and one.value != total.value for one in near)
    is_net = not total.proven and any(one.row > total.row and _is_on_top(one, total) for one in stated["vat"])
    return total.doubted() if paid or is_changed or is_net else total


def _is_on_top(tax: FoundValue, total: FoundValue) -> bool:
    """Detect a tax that is a round share of the total. One that the total includes seldom is."""
    rate = round(200 * tax.number / total.number) if total.number else 0
    return rate > 0 and abs(total.number * rate / 200 - tax.number) < _CENT


def _is_a_sum(total: FoundValue, column: Sequence[FoundValue], unsigned: int = _UNSIGNED) -> bool:
    """Check whether the lines just above an amount add up to it. Those may include sums of their own."""
    above = [one.number for one in reversed(column) if one.row < total.row and one.number]
    if total.number in list(accumulate(above))[1:]:
        return True
    return any(_leads_to(total, above[count], above[:count]) for count in range(min(unsigned, len(above))))


def _leads_to(total: FoundValue, start: Decimal, changes: Sequence[Decimal]) -> bool:
    """Check whether a few lines make one amount of another. A discount may be unsigned, and a subtotal adds nothing."""
    if len(changes) > _UNSIGNED:
        return False
    ways = (signs for signs in product((1, -1, 0), repeat=len(changes)) if any(signs))
    return any(start + sum(map(mul, changes, signs)) == total.number for signs in ways)


def _proven(amount: FoundValue) -> FoundValue:
    return replace(amount, sure=True, proven=True)
