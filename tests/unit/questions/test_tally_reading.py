from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from mailwright.retrieve.questions import periods, topics
from mailwright.retrieve.questions.tallies import bills, requests
from mailwright_core.mail.message import Address
from mailwright_core.messages.messages import Message
from tests.support.letters import parsed

TODAY = date(2025, 8, 12)
SHOP = Address(name="Nordlicht", address="billing@nordlicht.example")
O2 = Address(name="O2", address="bill@o2.example")


@pytest.mark.parametrize(
    ("question", "measure", "kind", "whose", "about"),
    [
        ("what did i spend at nordlicht in 2024", "sum", None, SHOP, ()),
        ("How much did O2 charge me for roaming?", "sum", None, O2, ("roaming",)),
        ("How many mails about the invoice came from Nordlicht?", "count", "mail", SHOP, ()),
        ("Summe der Stromrechnungen", "sum", None, None, ("Strom",)),
        ("Сколько заказов от Нордлихта?", "count", "order", SHOP, ()),
        ("Скільки я витратила на таксі?", "sum", None, None, ("таксі",)),
        ("כמה חשבוניות קיבלתי מ-O2?", "count", "bill", O2, ()),
    ],
)
def test_a_question_gives_what_to_count(question, measure, kind, whose, about):
    found = requests.read([question], TODAY, lambda: [SHOP, O2])
    senders = (whose.address,) if whose else ()
    assert (found.measure, found.kind, found.narrowing.senders, found.topics) == (measure, kind, senders, about)


@pytest.mark.parametrize(
    "question",
    [
        "How much is the rent?",
        "How much did I pay for invoice 4711?",
        "How much was the last electricity bill?",
        "How much did I spend this year except at Nordlicht?",
        "How many unread mails do I have?",
        "How many guests are coming?",
        "Wie viel habe ich im Schnitt bezahlt?",
    ],
)
def test_other_questions_get_no_tally(question):
    assert requests.read([question], TODAY, lambda: [SHOP]) is None


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("2023", date(2023, 1, 1), date(2023, 12, 31)),
        ("in 2023 and 2024", date(2023, 1, 1), date(2024, 12, 31)),
        ("between march and july", date(2025, 3, 1), date(2025, 7, 31)),
        ("since 3 March", date(2025, 3, 3), TODAY),
        ("before March", date.min, date(2025, 2, 28)),
        ("seit Anfang des Jahres", date(2025, 1, 1), TODAY),
        ("за два года", date(2023, 8, 12), TODAY),
        ("за год", date(2024, 8, 12), TODAY),
        ("за місяць", date(2025, 7, 12), TODAY),
        ("ב-2024", date(2024, 1, 1), date(2024, 12, 31)),
    ],
)
def test_any_time_that_is_named_limits_a_tally(words, first, last):
    assert periods.covered(f"Nordlicht {words}", TODAY).days == (first, last)


def test_marta_is_no_month():
    assert periods.covered("сколько раз мне писала Марта?", TODAY).days is None


@pytest.mark.parametrize(
    ("subject", "text", "expected"),
    [
        ("Your order", "Subtotal €10.00\nShipping €4.00\nTotal:\n€14.00", "14.00"),
        ("Rechnung", "Gesamtbetrag 100,00 €\nAnzahlung 40,00 €\nNoch zu zahlen: 60,00 €", "60.00"),
        ("Your bill", "Your bill is €31.00. Your next bill will be €35.00.", "31.00"),
        ("Your bill", "Line 1 €31.00\nLine 2 €35.00", "unsure"),
        ("Your order was cancelled", "Total €31.00", "cancelled"),
        ("Your payment was successful", "We've charged €13.99 to your card.", "13.99"),
        ("Dinner", "I paid €80 for the four of us.", "unsure"),
        ("Your quote", "Total €900.00", None),
        ("Your payment failed", "Total €9.00", None),
        ("Choir", "The sheets are €12.", None),
    ],
)
def test_a_mail_has_one_amount_or_a_doubt(subject, text, expected):
    now = datetime.now(UTC)
    mail = parsed(text, subject=subject, sender=SHOP)
    bill = bills.read(Message("1", "olga", "1", mail, now, now, False, "history"), None)
    is_a_figure = expected and expected[0].isdigit()
    assert (bill and (bill.doubt or bill.amount)) == ((Decimal(expected), "EUR") if is_a_figure else expected)


@pytest.mark.parametrize(
    ("topic", "text", "fits"),
    [
        ("electricity", "Ihre Stromkosten", True),
        ("חשמל", "Счёт за электроэнергию", True),
        ("electricity", "Электронный чек", False),
        ("rent", "Your current plan", False),
        ("blue sofa", "The blue chair", False),
    ],
)
def test_a_topic_is_found_in_other_forms_and_languages(topic, text, fits):
    assert topics.is_about(parsed(text, sender=SHOP), [topic]) == fits
