"""Groups bills into charges, so that an order, its invoice, its reminders and its receipt count once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from mailwright.retrieve.questions.tallies.bills import Bill
from mailwright_core.mail.authentication import organisation_behind

LONGEST_WAIT = timedelta(days=62)
"""How long after a bill a reminder with no number is still taken to be about it."""
_PAID_WITHIN = timedelta(days=35)
# An invoice may follow its receipt by a few days. After that, it is the next month's.
_AT_ONCE = timedelta(days=5)
# A subscription may keep the number of its order for years.
_NEXT_ROUND = timedelta(days=20)
_STEPS = ("order", "invoice", "reminder", "receipt")
_BEST_FIRST = ("invoice", "credit", "receipt", "order", "reminder")


@dataclass(eq=False)
class Charge:
    bills: list[Bill] = field(default_factory=list)
    """Oldest first. The first dates the charge."""

    @property
    def main(self) -> Bill:
        """The bill that gives the amount. Of two invoices with one number, the later corrects the earlier."""
        best = min(reversed(self.bills), key=lambda one: (one.amount is None, _BEST_FIRST.index(one.role)))
        return replace(best, doubt="cancelled") if any(one.doubt == "cancelled" for one in self.bills) else best


def of(bills: Sequence[Bill]) -> list[Charge]:
    """Return the charges, newest first."""
    charges: list[Charge] = []
    by_key: defaultdict[object, list[Charge]] = defaultdict(list)
    for bill in sorted(bills, key=lambda one: one.message.date):
        keys = [key for key in (*bill.numbers.items(), bill.amount) if key]
        candidates = (one for key in keys for one in reversed(by_key[key][-50:]))
        if (charge := next((one for one in candidates if _belongs(bill, one)), None)) is None:
            charges.append(charge := Charge())
        charge.bills.append(bill)
        for key in keys:
            by_key[key].append(charge)
    return charges[::-1]


def _belongs(bill: Bill, charge: Charge) -> bool:
    first, last = charge.bills[0], charge.bills[-1]
    if (bill.role == "credit") != (first.role == "credit") or not _share_a_party(bill, first):
        return False
    numbers = {name: number for one in charge.bills for name, number in one.numbers.items()}
    same = {name: numbers[name] == number for name, number in bill.numbers.items() if name in numbers}
    waited, roles = bill.message.date - last.message.date, {one.role for one in charge.bills}
    if "invoice" in same:
        return same["invoice"]
    if same:
        is_another = (
            bill.role in roles
            and bill.role not in ("order", "reminder")
            and (waited > _NEXT_ROUND or bill.amount != last.amount)
        )
        return all(same.values()) and not is_another
    if bill.amount is None or all(one.amount != bill.amount for one in charge.bills) or bill.role == "credit":
        return False
    if bill.role == "reminder":
        return waited <= LONGEST_WAIT and "receipt" not in roles
    is_next_step = all(_STEPS.index(role) < _STEPS.index(bill.role) for role in roles)
    return bill.role not in roles and waited <= (_PAID_WITHIN if is_next_step else _AT_ONCE)


def _share_a_party(one: Bill, other: Bill) -> bool:
    """Check for one firm, or for a payment service whose receipt names the firm."""
    if one.message.own:
        return not set(one.message.mail.to).isdisjoint(other.message.mail.to) or bool(one.numbers and other.numbers)
    return _firm(one) == _firm(other) or _pays(one, other) or _pays(other, one)


def _pays(receipt: Bill, bill: Bill) -> bool:
    mail, name = receipt.message.mail, _firm(bill).partition(".")[0]
    return receipt.role == "receipt" and len(name) > 2 and name in f"{mail.subject}{mail.new_text}".lower()


def _firm(bill: Bill) -> str:
    return organisation_behind(bill.message.mail.sender.address)
