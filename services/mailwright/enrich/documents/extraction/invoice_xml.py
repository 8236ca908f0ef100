"""Reads an e-invoice's XML: CII, as in ZUGFeRD 1 and 2, Factur-X and XRechnung, or UBL, as in XRechnung and Peppol."""

from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from mailwright.enrich.documents.extraction.page import ExtractedPage, FileRefused, InvoiceData

MAX_BYTES = 10 * 2**20
_MAX_VALUES, _LONGEST_VALUE, _MAX_ITEMS = 20, 1000, 500

# The paths to each value, the preferred first. "*" stands for an element whose name differs between versions.
_CII = {
    "number": ["ExchangedDocument/ID", "HeaderExchangedDocument/ID"],
    "type": ["ExchangedDocument/TypeCode", "HeaderExchangedDocument/TypeCode"],
    "date": ["*/IssueDateTime/DateTimeString", "*/IssueDateTime"],
    "notes": ["*/IncludedNote/Content"],
    "seller": ["*/*/SellerTradeParty/Name"],
    "country": ["*/*/SellerTradeParty/PostalTradeAddress/CountryID"],
    "buyer": ["*/*/BuyerTradeParty/Name"],
    "currency": ["*/*/InvoiceCurrencyCode"],
    "reference": ["*/*/PaymentReference"],
    "means": ["*/*/SpecifiedTradeSettlementPaymentMeans/TypeCode"],
    "iban": ["*/*/*/PayeePartyCreditorFinancialAccount/IBANID"],
    "terms": ["*/*/SpecifiedTradePaymentTerms/Description"],
    "due_date": ["*/*/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString", "*/*/*/DueDateDateTime"],
    "discount_date": ["*/*/*[ApplicableTradePaymentDiscountTerms]/DueDateDateTime/DateTimeString"],
    "net": ["*/*/*/TaxBasisTotalAmount"],
    "vat": ["*/*/*/TaxTotalAmount"],
    "gross": ["*/*/*/GrandTotalAmount"],
    "prepaid": ["*/*/*/TotalPrepaidAmount"],
    "amount": ["*/*/*/DuePayableAmount"],
}
_CII_ITEM = {
    "name": ["SpecifiedTradeProduct/Name"],
    "description": ["SpecifiedTradeProduct/Description"],
    "quantity": ["*/BilledQuantity"],
    "amount": ["*/*/LineTotalAmount"],
}
_UBL = {
    "number": ["ID"],
    "type": ["InvoiceTypeCode", "CreditNoteTypeCode"],
    "date": ["IssueDate"],
    "notes": ["Note"],
    "seller": ["AccountingSupplierParty/Party/*/RegistrationName", "AccountingSupplierParty/Party/PartyName/Name"],
    "country": ["AccountingSupplierParty/Party/PostalAddress/Country/IdentificationCode"],
    "buyer": ["AccountingCustomerParty/Party/*/RegistrationName", "AccountingCustomerParty/Party/PartyName/Name"],
    "currency": ["DocumentCurrencyCode"],
    "reference": ["PaymentMeans/PaymentID"],
    "means": ["PaymentMeans/PaymentMeansCode"],
    "iban": ["PaymentMeans/PayeeFinancialAccount/ID"],
    "terms": ["PaymentTerms/Note"],
    "due_date": ["DueDate", "*/PaymentDueDate"],
    "net": ["LegalMonetaryTotal/TaxExclusiveAmount"],
    "vat": ["TaxTotal/TaxAmount"],
    "gross": ["LegalMonetaryTotal/TaxInclusiveAmount"],
    "prepaid": ["LegalMonetaryTotal/PrepaidAmount"],
    "amount": ["LegalMonetaryTotal/PayableAmount"],
}
_UBL_ITEM = {
    "name": ["Item/Name"],
    "description": ["Item/Description"],
    "quantity": ["InvoicedQuantity", "CreditedQuantity"],
    "amount": ["LineExtensionAmount"],
}
_ROOTS = ("CrossIndustryInvoice", "CrossIndustryDocument", "Invoice", "CreditNote")


def pages(content: bytes) -> Iterator[ExtractedPage]:
    yield ExtractedPage("", invoice=read(content))


def read(content: bytes) -> InvoiceData:
    """Return an invoice's values as they are written. Raises `FileRefused` for any other XML."""
    root = _parse(content)
    # Peppol may wrap it in an envelope.
    invoice = next((one for one in (root, *root) if one.tag in _ROOTS), Element(""))
    if invoice.find("LegalMonetaryTotal") is not None:
        paths, item_paths, items = _UBL, _UBL_ITEM, invoice.iterfind(f"{invoice.tag}Line")
    else:
        paths, item_paths, items = _CII, _CII_ITEM, invoice.iterfind("*/IncludedSupplyChainTradeLineItem")
    currency = "".join(_values(invoice, paths["currency"], "")[:1])
    values = {name: _values(invoice, its_paths, currency) for name, its_paths in paths.items()}
    if not (values["amount"] or values["gross"]):
        raise FileRefused("format")
    if invoice.tag == "CreditNote":
        values["type"] = ["381"]
    return InvoiceData(
        values=values,
        items=[
            {name: " ".join(_values(item, its_paths, currency)[:1]) for name, its_paths in item_paths.items()}
            for item in islice(items, _MAX_ITEMS)
        ],
    )


def _values(parent: Element, paths: list[str], currency: str) -> list[str]:
    """Return the texts at the first path that has any. Tax may be stated again in a second currency, which is left."""
    for path in paths:
        found = (one for one in parent.iterfind(path) if not currency or one.get("currencyID", currency) == currency)
        if texts := list(islice(filter(None, (" ".join((one.text or "").split()) for one in found)), _MAX_VALUES)):
            return [text[:_LONGEST_VALUE] for text in texts]
    return []


def _parse(content: bytes) -> Element:
    """Parse XML, dropping the prefixes of names. No e-invoice has a DTD, and without one there are no entities."""

    def refuse(*_: object) -> None:
        raise FileRefused("format")

    if len(content) > MAX_BYTES:
        raise FileRefused("too_large")
    tree, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda name, attributes: tree.start(name.rpartition(":")[2], attributes)
    parser.EndElementHandler = lambda name: tree.end(name.rpartition(":")[2])
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(content.lstrip().rstrip(b"\0") if content.lstrip()[:2] == b"<?" else content, True)
    except (expat.ExpatError, LookupError, ValueError):  # The last two are for an encoding that it does not know.
        raise FileRefused("broken") from None
    return tree.close()
