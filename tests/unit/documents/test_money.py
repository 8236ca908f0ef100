from decimal import Decimal

import pytest

from mailwright_core.text import money


@pytest.mark.parametrize(
    ("text", "written", "value", "currency"),
    [
        ("Please pay £1,234.56 by Friday.", "£1,234.56", "1234.56", "GBP"),
        ("It comes to $40.", "$40", "40", None),
        ("It comes to $40 CAD.", "$40 CAD", "40", "CAD"),
        ("Invoice 4711 EUR 250.00 is open", "EUR 250.00", "250", "EUR"),
        ("In 2026 €500 were paid", "€500", "500", "EUR"),
        ("You have won $2.5 million!", "$2.5 million", "2500000", None),
        ("a budget of €15k", "€15k", "15000", "EUR"),
        ("Your balance: -45.00 EUR", "-45.00 EUR", "-45", "EUR"),
        ("Es sind 1.234,56\u00a0€ offen.", "1.234,56\u00a0€", "1234.56", "EUR"),
        ("Miete: 850,- Euro", "850,- Euro", "850", "EUR"),
        ("rund 1,5 Mio. Euro", "1,5 Mio. Euro", "1500000", "EUR"),
        ("CHF 1’200.50 bitte", "CHF 1’200.50", "1200.50", "CHF"),
        ("Долг 4 512 руб. 37 коп. до пятницы", "4 512 руб. 37 коп", "4512.37", "RUB"),
        ("Переведи 30 тыс. рублей", "30 тыс. рублей", "30000", "RUB"),
        ("Это стоит 300 долларов", "300 долларов", "300", None),
        ("До сплати 1\u202f520,00 грн.", "1\u202f520,00 грн", "1520", "UAH"),
        ("החשבון עלה ב-350 ש״ח", "350 ש״ח", "350", "ILS"),
        ("נא לשלם ₪1,180", "₪1,180", "1180", "ILS"),
    ],
)
def test_a_sum_is_found_as_it_is_written(text, written, value, currency):
    (found,) = money.find(text)
    assert (found.text, found.value, found.currency) == (written, Decimal(value), currency)
    assert text[found.start : found.end] == written


@pytest.mark.parametrize(
    "text", ["Room 12.50", "on 03.04.2026", "19 % off", "Euro 2028 tickets", "rub 2 apples", "5 european cities"]
)
def test_a_number_without_a_currency_is_no_sum(text):
    assert money.find(text) == []


@pytest.mark.parametrize("text", ["€5 €6", "5 € 6 €", "5,00 € 6,00 €", "€5-€6", "EUR 5.00 EUR 6.00"])
def test_neighbours_keep_their_own_currency(text):
    assert [one.value for one in money.find(text)] == [5, 6]
