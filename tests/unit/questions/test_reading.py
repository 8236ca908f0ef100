from datetime import date

import pytest

from mailwright.retrieve.questions import parsing, periods
from mailwright_core.languages import words_in
from mailwright_core.mail.message import Address
from mailwright_core.questions.answer import SearchFilter

TODAY = date(2025, 3, 12)  # a Wednesday
ANNA, PETER, OLENA, DANA, SHOP = (
    "anna@example.net",
    "p.koch@example.com",
    "os@example.org",
    "dl@example.org",
    "billing@nordlicht.example",
)
KNOWN = [
    Address(name="Anna Berg", address=ANNA),
    Address(name="Peter Koch", address=PETER),
    Address(name="Олена Шевчук", address=OLENA),
    Address(name="דנה לוי", address=DANA),
    Address(name="The Shop", address=SHOP),
]
FEBRUARY = (date(2025, 2, 1), date(2025, 2, 28))
LAST_WEEK = (date(2025, 3, 3), date(2025, 3, 9))
SINCE_LAST_WEEK = (LAST_WEEK[0], TODAY)


def read(question, today=TODAY, known=KNOWN):
    return parsing.read(question, today, lambda: known)


@pytest.mark.parametrize(
    ("question", "sender", "days", "keywords"),
    [
        ("What did Anna write about the lease last month?", ANNA, FEBRUARY, "lease"),
        ("the invoice from peter koch", PETER, None, "invoice"),
        ("What was in Anna's last email?", ANNA, None, ""),
        ("Anything from nordlicht last week?", SHOP, LAST_WEEK, ""),
        ("the offer from anna@example.net", ANNA, None, "offer"),
        ("Did Anna say that Peter paid?", ANNA, None, "Peter paid"),
        ("Was hat Anna letzten Monat zur Miete geschrieben?", ANNA, FEBRUARY, "Miete"),
        ("Rechnung von Herrn Koch aus der letzten Woche", PETER, SINCE_LAST_WEEK, "Rechnung"),
        ("Что писала Анна про аренду в прошлом месяце?", ANNA, FEBRUARY, "аренду"),
        ("Счёт от Петера на прошлой неделе", PETER, SINCE_LAST_WEEK, "Счёт"),
        ("Що Олена писала про оренду минулого місяця?", OLENA, FEBRUARY, "оренду"),
        ("Рахунок від Олени Шевчук", OLENA, None, "Рахунок"),
        ("מה דנה כתבה על השכירות בחודש שעבר?", DANA, FEBRUARY, "השכירות"),
        ("מה קיבלתי מאנה בשבוע שעבר?", ANNA, (date(2025, 3, 2), date(2025, 3, 8)), ""),  # From Sunday.
    ],
)
def test_sender_and_time_narrow_the_search_and_leave_the_subject(question, sender, days, keywords):
    found = read(question)
    assert (found.narrowing, found.keywords) == (SearchFilter(senders=(sender,), days=days), keywords)


@pytest.mark.parametrize(
    "question",
    [
        "When is the flight from Berlin?",
        "Is there news from the tax office?",
        "Does Anna owe Peter money?",
        "Which meetings are there this week?",
        "What is due in March?",
        "Who is away in the last week of the holidays?",
        "Wann ist der Termin im Mai?",
        "מה מחיר המשלוח?",
        "",
    ],
)
def test_names_and_times_that_are_the_subject_narrow_nothing(question):
    assert read(question).narrowing == SearchFilter()


@pytest.mark.parametrize(
    "question",
    [
        "What did I tell Anna about the rent?",
        "Was habe ich Anna zur Miete geschrieben?",
        "Что я писала Анне про аренду?",
        "Що я писала Анні про оренду?",
        "מה כתבתי לאנה על השכירות?",
    ],
)
def test_the_owner_can_ask_what_they_wrote_to_someone(question):
    assert read(question).narrowing == SearchFilter(own=True, addressees=(ANNA,))


def test_a_first_name_means_all_who_bear_it_and_a_full_name_one():
    known = [*KNOWN, Address(name="Anna Weiss", address="aw@example.com")]
    assert read("mail from Anna", known=known).narrowing.senders == (ANNA, "aw@example.com")
    assert read("mail from Anna Weiss", known=known).narrowing.senders == ("aw@example.com",)


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("What came today?", "2025-03-12", "2025-03-12"),
        ("Was kam gestern?", "2025-03-11", "2025-03-11"),
        ("mail this week", "2025-03-10", "2025-03-12"),
        ("invoices in the last 10 days", "2025-03-02", "2025-03-12"),
        ("Счета за последние две недели", "2025-02-26", "2025-03-12"),
        ("Which mail came in November?", "2024-11-01", "2024-11-30"),
        ("Які листи прийшли у лютому 2024 року?", "2024-02-01", "2024-02-29"),
        ("אילו מיילים הגיעו בינואר?", "2025-01-01", "2025-01-31"),
        ("messages from March", "2025-03-01", "2025-03-31"),
        ("Nachrichten seit Januar", "2025-01-01", "2025-03-12"),
        ("Which invoices came last year?", "2024-01-01", "2024-12-31"),
        ("invoices from last year", "2024-01-01", "2025-03-12"),
        ("What did Anna say about last month's bill?", "2025-02-01", "2025-03-12"),
        ("Анна прислала счёт за январь?", "2025-01-01", "2025-03-12"),
        ("Скільки коштувало світло минулого місяця?", "2025-02-01", "2025-03-12"),
        ("כמה עלה החשמל בחודש שעבר?", "2025-02-01", "2025-03-12"),
    ],
)
def test_periods_count_from_today(question, first, last):
    assert read(question).narrowing.days == (date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize(
    ("question", "guessed"),
    [
        ("When does the train from Koch leave?", True),
        ("Когда поезд от Петера?", True),
        ("Де рахунок від Олени?", True),
        ("איפה החשבונית מאנה?", True),
        ("What did Anna write about the rent?", False),
        ("What did I get from Anna about the rent?", False),
        ("Є листи від Олени про оренду?", False),
        ("יש מייל מאנה על השכירות?", False),
        ("What is from Anna?", False),
    ],
)
def test_only_a_bare_from_may_be_given_up(question, guessed):
    found = read(question)
    assert found.narrowing.senders
    assert [one.narrowing for one in found.wider] == [SearchFilter()] * guessed


def test_last_month_in_january_is_december():
    assert read("last month", date(2025, 1, 31)).narrowing.days == (date(2024, 12, 1), date(2024, 12, 31))


@pytest.mark.parametrize(
    "question", ["What is due tomorrow?", "Was steht heute an?", "Что на этой неделе?", "מה יש מחר?"]
)
def test_some_answers_depend_on_the_day(question):
    assert periods.depends_on_the_day(question)
    assert not periods.depends_on_the_day("How much is the rent?")


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("What is the landlord's phone number?", "stable"),
        ("Какой адрес у офиса?", "stable"),
        ("Wann ist der Zahnarzttermin?", "schedule"),
        ("What is the address of the meeting?", "schedule"),
        ("מתי הפגישה?", "schedule"),
        ("How much is the rent?", "other"),
    ],
)
def test_the_wording_gives_the_kind(question, kind):
    assert parsing.kind(question) == kind


def test_every_language_can_say_all_that_english_says_around_an_answer():
    assert len({frozenset(texts) for texts in words_in("answers").values()}) == 1
