"""Finds the fields of a document that are about money: its amounts, their currency, and how it is paid."""

from mailwright.enrich.documents import amounts, currency, kinds, totals, words
from mailwright.enrich.documents.found import FoundValue, only
from mailwright_core.mail.document import Kind


def fields(text: str, kind: Kind) -> dict[str, FoundValue | None]:
    # On a payslip, either the amount beside a label or the one under it may be the sum for the year.
    stated = amounts.by_label(text, with_columns=kind == "payslip")
    if kind == "payslip":
        found = {"gross": only(stated["gross"]), "net": only(stated["net"] or stated["due"])}
        if found["gross"] and found["net"] and found["net"].number > found["gross"].number:
            found = {name: one and one.doubted() for name, one in found.items()}
    elif kind == "invoice":
        found = totals.of_invoice(stated, amounts.in_rows(text))
        found["payment"] = _payment(text, found["amount"], stated)
    else:
        demanded = [one for one in stated["sum"] if one.sure]
        found = {"amount": only(stated["due"] or stated["total"] or demanded or stated["sum"])}
    main = next(filter(None, map(found.get, ("amount", "net", "gross"))), None)
    return found | {"currency": currency.of(main, text) if main else None}


def _payment(text: str, amount: FoundValue | None, stated: totals.Stated) -> FoundValue | None:
    """Say why nothing is to be paid, where the title or the amounts tell."""
    if amount is None or not amount.sure:
        return None
    title = next(filter(words.word("titles", "invoice").match, kinds.headings(text)), "")
    if amount.number < 0 or words.word("titles", "credit").match(title):
        return FoundValue("credit", "")
    is_paid = not stated["due"] and any(abs(one.number) == amount.number for one in stated["paid"])
    return FoundValue("paid", "") if is_paid or not amount.number else None
