"""Turns an e-invoice's data into a document. Where a printed page comes with it, the data is what counts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal

from stdnum import iban

from mailwright.enrich.documents.extraction.page import InvoiceData
from mailwright_core.languages import DEFAULT_LANGUAGE, words_in
from mailwright_core.mail.document import Document
from mailwright_core.text.page_columns import GAP

# UNTDID 1001: credit notes, and 389, an invoice that the buyer writes for the one who is to be paid.
_CREDIT_NOTES = {"81", "83", "261", "262", "296", "308", "381", "389", "396", "420", "458", "532"}
# UNTDID 4461: direct debits and cards.
_DEBITS = {"48", "49", "54", "55", "59"}
_DECIMAL = re.compile(r"[-+]?(?:[0-9]{1,15}(?:\.[0-9]{0,10})?|\.[0-9]{1,10})")
_LONGEST_NAME = 120
_MAX_CHARACTERS = 100_000


def merged(page: Document, invoice: InvoiceData) -> Document:
    """Put the data's fields over those of the page. Where the two name other sums or accounts, that is noted."""
    stated = _fields(invoice)
    printed = {name: one for name, one in page.fields.items() if name in ("due_date", "iban", "currency")}
    doubtful = {name: one for name, one in page.doubtful.items() if name == "due_date" and name not in stated}
    if "iban" in printed and "iban" in stated and printed["iban"] not in _accounts(invoice):
        doubtful["iban"] = stated.pop("iban")
        del printed["iban"]
    on_page = page.fields.get("amount")
    if on_page and "amount" in stated and abs(Decimal(on_page)) != abs(Decimal(stated["amount"])):
        doubtful["printed_amount"] = on_page
    return page.model_copy(update={"kind": "invoice", "letter": None, "fields": printed | stated, "doubtful": doubtful})


def as_text(invoice: InvoiceData) -> str:
    """Lay the data out as a page, in the language of the seller's country."""
    packs, values, fields = words_in("e_invoices"), invoice["values"], _fields(invoice)
    country = _first(invoice, "country")
    words = next((one for one in packs.values() if country in one["countries"]), packs[DEFAULT_LANGUAGE])
    shown = {name: _first(invoice, name) for name in ("buyer", "reference")} | fields
    shown["date"] = min(_days(invoice, "date"), default="")
    sums = {name: _sum(_first(invoice, name)) for name in ("net", "vat", "gross", "prepaid")}
    shown |= {name: f"{one:.2f}" for name, one in sums.items() if one is not None}

    def labelled(*names: str, unit: str = "") -> Iterator[str]:
        return (f"{words['labels'][name]}:{GAP}{shown[name]} {unit}".strip() for name in names if shown.get(name))

    lines = [
        fields.get("issuer", ""),
        words["credit_note" if fields.get("payment") == "credit" else "invoice"],
        *labelled("number", "date", "buyer"),
        *values["notes"],
        *(_item(one) for one in invoice["items"]),
        *labelled("net", "vat", "gross", "prepaid", "amount", unit=fields.get("currency", "")),
        *labelled("due_date", "iban", "reference"),
        words["payment"].get(fields.get("payment"), ""),
        *values["terms"],
    ]
    return "\n".join(filter(None, lines))[:_MAX_CHARACTERS]


def _fields(invoice: InvoiceData) -> dict[str, str]:
    sums = {name: _sum(_first(invoice, name)) for name in ("amount", "net", "vat", "gross")}
    if not _first(invoice, "amount") and sums["gross"] is not None:  # ZUGFeRD 1 may leave it out.
        sums["amount"] = sums["gross"] - (_sum(_first(invoice, "prepaid")) or 0)
    # The day until which a discount is granted is not the day on which the sum is due.
    days = set(_days(invoice, "due_date"))
    fields = {name: f"{one:.2f}" for name, one in sums.items() if one is not None} | {
        "currency": "".join(re.findall(r"^[A-Z]{3}$", _first(invoice, "currency"))),
        "number": _first(invoice, "number")[:_LONGEST_NAME],
        "issuer": _first(invoice, "seller")[:_LONGEST_NAME],
        "due_date": min(days - set(_days(invoice, "discount_date")) or days, default=""),
        "iban": next(iter(_accounts(invoice)), ""),
        "payment": _payment(invoice, sums["amount"]),
    }
    return {name: value for name, value in fields.items() if value}


def _payment(invoice: InvoiceData, amount: Decimal | None) -> str:
    # A credit note for less than nothing takes a credit back.
    if amount and (_first(invoice, "type") in _CREDIT_NOTES) != (amount < 0):
        return "credit"
    if amount == 0:
        return "paid"
    means = set(invoice["values"]["means"])
    return "debit" if means and means <= _DEBITS else ""


def _item(item: dict[str, str]) -> str:
    quantity, amount = _sum(item["quantity"]), _sum(item["amount"])
    columns = (f"{quantity.normalize():f} ×" if quantity else "", item["name"], item["description"])
    return GAP.join(filter(None, (*columns, "" if amount is None else f"{amount:.2f}")))


def _first(invoice: InvoiceData, name: str) -> str:
    return next(iter(invoice["values"][name]), "")


def _sum(text: str) -> Decimal | None:
    return Decimal(text) + 0 if _DECIMAL.fullmatch(text) else None  # Adding turns -0 into 0.


def _accounts(invoice: InvoiceData) -> list[str]:
    return [iban.compact(one) for one in invoice["values"]["iban"] if iban.is_valid(one, check_country=False)]


def _days(invoice: InvoiceData, name: str) -> Iterator[str]:
    for written in invoice["values"].get(name, ()):
        with suppress(ValueError):
            yield date.fromisoformat(written.replace("-", "")[:8]).isoformat()
