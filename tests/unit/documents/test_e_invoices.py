"""Model-written e-invoices, cut down to the elements that are read."""

from io import BytesIO

import pytest
from pypdf import PdfWriter

from mailwright.enrich.documents import personal, reading
from mailwright_core.mail.body import Enclosure
from mailwright_core.mail.message import Attachment
from tests.support import papers

CII = f"""<?xml version="1.0" encoding="UTF-8"?>
<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100" xmlns="urn:ram">
<r:ExchangedDocument><ID>RE-2026-0417</ID><TypeCode>380</TypeCode>
<IssueDateTime><DateTimeString format="102">20260302</DateTimeString></IssueDateTime></r:ExchangedDocument>
<r:SupplyChainTradeTransaction>
<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Eichenregal</Name></SpecifiedTradeProduct>
<SpecifiedLineTradeDelivery><BilledQuantity>2.0000</BilledQuantity></SpecifiedLineTradeDelivery>
<SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>1000</LineTotalAmount>
</SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement></IncludedSupplyChainTradeLineItem>
<ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Tischlerei Brückner</Name>
<PostalTradeAddress><CountryID>DE</CountryID></PostalTradeAddress></SellerTradeParty></ApplicableHeaderTradeAgreement>
<ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
<SpecifiedTradeSettlementPaymentMeans><TypeCode>58</TypeCode><PayeePartyCreditorFinancialAccount>
<IBANID>{papers.IBAN}</IBANID></PayeePartyCreditorFinancialAccount></SpecifiedTradeSettlementPaymentMeans>
<SpecifiedTradePaymentTerms><DueDateDateTime><DateTimeString>20260309</DateTimeString></DueDateDateTime>
<ApplicableTradePaymentDiscountTerms/></SpecifiedTradePaymentTerms>
<SpecifiedTradePaymentTerms><DueDateDateTime><DateTimeString>20260330</DateTimeString></DueDateDateTime>
</SpecifiedTradePaymentTerms>
<SpecifiedTradeSettlementHeaderMonetarySummation><TaxBasisTotalAmount>1000.00</TaxBasisTotalAmount>
<TaxTotalAmount currencyID="CHF">180.00</TaxTotalAmount><TaxTotalAmount currencyID="EUR">190.00</TaxTotalAmount>
<GrandTotalAmount>1190.00</GrandTotalAmount><TotalPrepaidAmount>200.00</TotalPrepaidAmount>
<DuePayableAmount>990</DuePayableAmount></SpecifiedTradeSettlementHeaderMonetarySummation>
</ApplicableHeaderTradeSettlement></r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""
ZUGFERD_1 = (
    CII.replace("r:CrossIndustryInvoice", "r:CrossIndustryDocument")
    .replace("r:Exchanged", "r:HeaderExchanged")
    .replace("r:SupplyChain", "r:SpecifiedSupplyChain")
    .replace("ApplicableHeader", "ApplicableSupplyChain")
    .replace("HeaderMonetary", "Monetary")
    .replace("<DuePayableAmount>990</DuePayableAmount>", "")
)
UBL = f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"><ID>RE-2026-0417</ID>
<IssueDate>2026-03-02</IssueDate><DueDate>2026-03-30</DueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
<AccountingSupplierParty><Party><PartyName><Name>Tischlerei Brückner</Name></PartyName></Party>
</AccountingSupplierParty>
<PaymentMeans><PaymentMeansCode>58</PaymentMeansCode><PayeeFinancialAccount><ID>{papers.IBAN}</ID>
</PayeeFinancialAccount></PaymentMeans><TaxTotal><TaxAmount currencyID="EUR">190.00</TaxAmount></TaxTotal>
<LegalMonetaryTotal><TaxExclusiveAmount>1000.00</TaxExclusiveAmount><TaxInclusiveAmount>1190.00</TaxInclusiveAmount>
<PayableAmount currencyID="EUR">990</PayableAmount></LegalMonetaryTotal>
<InvoiceLine><InvoicedQuantity>2</InvoicedQuantity><LineExtensionAmount>1000.00</LineExtensionAmount>
<Item><Name>Eichenregal</Name></Item></InvoiceLine></Invoice>"""
FIELDS = {
    "amount": "990.00",
    "net": "1000.00",
    "vat": "190.00",
    "gross": "1190.00",
    "currency": "EUR",
    "number": "RE-2026-0417",
    "issuer": "Tischlerei Brückner",
    "due_date": "2026-03-30",
    "iban": papers.IBAN,
}


async def read(content, name="bill.xml"):
    content = content.encode() if isinstance(content, str) else content
    attachment = Attachment(filename=name, content_type="application/octet-stream", size=len(content))
    (document,) = await reading.read_all([Enclosure(attachment, content)])
    return document


def embedding(page, *files):
    writer, file = PdfWriter(clone_from=BytesIO(papers.pdf(page))), BytesIO()
    for number, content in enumerate(files):
        writer.add_attachment(f"{number}.xml", content.encode())
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "xml", [CII, ZUGFERD_1, UBL, UBL.encode("utf-16"), CII.encode("utf-8-sig")], ids=["2", "1", "ubl", "utf-16", "bom"]
)
async def test_each_syntax_gives_the_same_fields_and_a_text_to_read(xml):
    document = await read(xml)
    assert (document.kind, document.fields, document.doubtful, document.problem) == ("invoice", FIELDS, {}, None)
    assert "2 ×  Eichenregal  1000.00" in document.text
    assert ("Zahlbetrag:  990.00 EUR" if "Rechnung" in document.text else "Amount due:  990.00 EUR") in document.text
    assert papers.IBAN not in personal.public(document).model_dump_json()


@pytest.mark.parametrize(
    ("xml", "payment"),
    [
        (CII.replace(">380<", ">381<"), "credit"),
        (CII.replace(">990<", ">-990<"), "credit"),
        (UBL.replace("<Invoice ", "<CreditNote ").replace("</Invoice>", "</CreditNote>"), "credit"),
        (CII.replace(">58<", ">59<"), "debit"),
        (UBL.replace(">990<", ">0.00<"), "paid"),
    ],
    ids=["381", "negative", "ubl", "debit", "paid"],
)
async def test_what_is_credited_debited_or_paid_is_not_to_pay(xml, payment):
    document = await read(xml)
    assert (document.fields["payment"], document.is_to_pay) == (payment, False)


async def test_embedded_data_counts_and_a_page_that_differs_is_pointed_out():
    other_account = CII.replace(papers.IBAN, "GB82WEST12345698765432")
    document = await read(embedding(papers.INVOICES["de"], "<notes/>", other_account), "bill.pdf")
    assert (document.fields["amount"], document.fields["due_date"]) == ("990.00", "2026-03-30")
    assert document.doubtful == {"printed_amount": "1234.56", "iban": "GB82WEST12345698765432"}
    assert "Lesezimmer" in document.text


async def test_the_page_is_read_where_the_embedded_data_is_broken():
    document = await read(embedding(papers.INVOICES["de"], CII[:900]), "bill.pdf")
    assert (document.fields["amount"], document.problem) == ("1234.56", None)


async def test_values_that_are_no_sum_day_or_account_are_left_out():
    document = await read(UBL.replace(">990<", ">NaN<").replace("03-30", "02-30").replace("3000<", "3001<"))
    assert not {"amount", "due_date", "iban"} & document.fields.keys()


async def test_entities_are_never_expanded_and_other_xml_is_named(tmp_path):
    (secret := tmp_path / "secret").write_text("marzipan")
    entities = f'<!DOCTYPE Invoice [<!ENTITY a "marzipan"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    for xml, problem in (
        (entities + UBL.replace("Eichenregal", "&a;&b;"), "format"),
        ("<a>" * 100_000 + "</a>" * 100_000, "format"),
        (UBL[:300], "broken"),
    ):
        document = await read(xml)
        assert (document.problem, document.text) == (problem, "")
