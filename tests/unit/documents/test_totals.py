"""Model-written bills. Two spaces part the columns of a line, and "|" the lines."""

import pytest

from mailwright.enrich.documents.fields import understand


def read(page):
    return understand("a.pdf", page.replace("|", "\n"))


@pytest.mark.parametrize(
    ("page", "amount"),
    [
        ("Invoice|Qty  Item  Total|1  Clay, red and  40.00|sieved|2  Glaze  12.00|Payable: 52.00 €", "52.00"),
        ("Invoice|Clay  40.00|Glaze  12.00|Altogether  52.00", "52.00"),
        ("Invoice|Subtotal  200.00|Discount  20.00|Shipping  5.00|VAT 20%  37.00|Total  222.00", "222.00"),
        ("Invoice|Total  900.00|Deposit  300.00|Remainder  600.00", "600.00"),
        ("Invoice|Previous balance due  80.00|Payment received  -80.00|Amount due  $64.10", "64.10"),
        ("Invoice|Total Care shampoo  4.99|Comb  2.00|Total  6.99", "6.99"),
        ("Invoice|Page total  300.00|Carried forward  300.00|Kiln hire  50.00|Total  350.00", "350.00"),
        ("Invoice|Total  100.00  19.00  119.00", "119.00"),
        ("Invoice|Total  120.00|Amount due if paid by 10 March  117.60", "120.00"),
        ("Invoice|Labour|Total  100.00|Parts|Total  40.00|Grand total  140.00", "140.00"),
        ("Rechnung|Gesamtbetrag  595,00 €|Zahlbetrag mit 2 % Skonto  583,10 €", "595.00"),
        ("Rechnung|Gesamtbetrag  595,00 €|Bitte zahlen Sie 595,00 € ohne Skonto.", "595.00"),
        (
            "Schlussrechnung|Netto  1.000,00|MwSt.  190,00|Brutto  1.190,00|Anzahlung  500,00|Restbetrag  690,00",
            "690.00",
        ),
        ("R E C H N U N G|Ware  Netto  Steuer  Ende|10,00  1,90  11,90|20,00  1,40  21,40|30,00  3,30  33,30", "33.30"),
        ("Rechnung|Summe Brutto (inkl. gesetzl. MwSt.)  84,90", "84.90"),
        ("Rechnung|Gesamtbetrag  119,00|Anzahlung  19,00|Bitte überweisen Sie noch 100,00 €.", "100.00"),
        ("Rechnung|Summe  80,00|Versand  4,90|Gesamtsumme  84,90", "84.90"),
        ("Rechnung|Gesamtbetrag  59,50 €|Vielen Dank!|Hahn GmbH|Weg 1|Ulm|Stammkapital: 25.000,00 €", "59.50"),
        ("Счёт № 5|Итого:  10 000,00|НДС 20%:  2 000,00|Всего:  12 000,00", "12000.00"),
        ("Счёт № 5|Итого:  12 000,00|В том числе НДС:  2 000,00|Аванс:  5 000,00|К доплате:  7 000,00", "7000.00"),
        ("Счёт № 5|Итого:  900,00|Всего наименований 2, на сумму 900,00 руб.", "900.00"),
        ("Рахунок № 7|Разом:  1 500,00|Знижка:  150,00|Всього:  1 350,00 грн", "1350.00"),
        ("Рахунок № 7|Всього з ПДВ:  2 400,00|Передплата:  400,00|Залишок до сплати:  2 000,00", "2000.00"),
        ('חשבונית מס 31|סה"כ  1,000.00|מע"מ 18%  180.00|סה"כ כולל מע"מ  1,180.00 ₪', "1180.00"),
        ('חשבונית מס 31|סה"כ  1,180.00|מקדמה  180.00|יתרה לתשלום  1,000.00 ₪', "1000.00"),
        (
            "Facture F-12|Total HT  100,00 €|TVA 20 %  20,00 €|Total TTC  120,00 €|Acompte  36,00|Net à payer  84,00",
            "84.00",
        ),
        ("Fattura 9|Imponibile  100,00|IVA 22%  22,00|Totale documento  122,00 €", "122.00"),
        (
            "Blatt 1|" + "Eine Zeile über die Arbeit|" * 300 + "MwSt.  1,90|Bruttosumme  11,90|Zahlbetrag  11,90",
            "11.90",
        ),
    ],
    ids=lambda value: value[:60],
)
def test_an_amount_is_sure_by_its_label_or_by_the_sum_of_the_lines(page, amount):
    assert read(page).fields.get("amount") == amount


@pytest.mark.parametrize(
    "page",
    [
        "Invoice|Qty  Item  Total|1  Clay, red and  40.00|sieved|2  Glaze  12.00",
        "Invoice|Total Care shampoo  4.99|Comb  2.00",
        "Invoice|Clay  40.00|Glaze  12.00|Subtotal  52.00",
        "Invoice|Total  900.00|By cheque  300.00",
        "Invoice|Total  900.00|Still open  600.00|By cheque  300.00",
        "Invoice|Labour  100.00|Total  100.00|Tiles  90.00|Glue  60.00|Total  150.00",
        "Invoice|Insured up to an amount of €5,000.00",
        "Invoice|Total  100.00|plus VAT 20%  20.00",
        "Invoice|Total  500.00|If you are late, please pay $25.00 more",
        "Rechnung|Gesamtbetrag  1.200,00 €|Bitte zahlen Sie monatlich 100,00 €",
        "Mahnung|Rechnungsbetrag  119,00 €|Bitte überweisen Sie samt Gebühr 124,00 €.",
        "Invoice|Amount due  50.00|Amount due  70.00",
        "Rechnung|Ton  40,00|Glasur  12,00|Übertrag  52,00",
        "Rechnung|Gesamtbetrag der Zuschläge  15,00",
        "Счёт № 5|Итого по странице:  900,00",
        "Рахунок № 7|Всього:  2 400,00|Передплата:  400,00",
        'חשבונית מס 31|תיאור  כמות  סה"כ|מדף עץ  1  90.00|משומן',
    ],
)
def test_any_other_amount_is_not_sure(page):
    assert "amount" not in read(page).fields


@pytest.mark.parametrize(
    ("page", "amount", "payment"),
    [
        ("Credit note|Total  €30.00", "30.00", "credit"),
        ("Rechnungskorrektur|Gesamtbetrag  8,79-", "-8.79", "credit"),
        ("Avoir A-3|Total TTC  24,00 €", "24.00", "credit"),
        ("Receipt|Total  $12.00|Amount paid  $12.00", "12.00", "paid"),
        ("Invoice|Total  $12.00|Paid  $12.00|Balance due  $0.00", "0.00", "paid"),
        ("Rechnung|Strom  50,00|Gutschrift aus dem Mai  -10,00|Zahlbetrag  40,00", "40.00", None),
        ("Invoice|Total  $12.00|Paid  $0.00", "12.00", None),
    ],
)
def test_a_credit_note_and_a_paid_bill_are_not_to_pay(page, amount, payment):
    document = read(page)
    assert (document.fields.get("amount"), document.fields.get("payment")) == (amount, payment)
    assert document.is_to_pay == (payment is None)


@pytest.mark.parametrize("number", ["INVOICE-0017", "Rechnung_2026/4"])
def test_a_number_that_begins_with_its_own_label_stays_whole(number):
    assert read(f"Invoice|# {number}").fields["number"] == number
