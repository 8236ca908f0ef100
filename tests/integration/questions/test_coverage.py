"""What an answer rests on, and what it says about the mail that it could not see."""

from datetime import UTC, datetime, timedelta

import pytest
from babel.dates import format_date

from mailwright.app import searchable
from mailwright.ingest import intake
from mailwright_core import clock
from mailwright_core.mail.parse import parse
from mailwright_core.mailboxes.interface import Connection
from mailwright_core.messages import accounts
from mailwright_core.messages.messages import IndexLevel
from mailwright_core.owners import owners, preferences
from tests.integration.questions.library import PETER
from tests.support.letters import ANNA, letter

INVOICE = "When is invoice 4711 due?"
FEW = "What follows rests on a few messages"


@pytest.fixture
def december(monkeypatch):
    """It is 20 December, 23:00 in London. Request it before `library`."""
    moment = datetime(clock.now().year + 1, 12, 20, 23, tzinfo=UTC)
    monkeypatch.setattr(clock, "now", lambda: moment)


def connect(library, *, done=True):
    """A mailbox with 90 days of history. Returns their first."""
    since = clock.now() - timedelta(days=90)
    connection = Connection(address="olga@example.org", imap="imaps://mail.example", smtp="smtps://mail.example")
    account = library.write(accounts.add, library.owner, connection, "", at=clock.now(), since=since)
    if done:
        library.write(accounts.finish_history, account)
    return since.astimezone().date()


def store_without_indexing(library, text):
    mail = parse(raw := letter(text, subject="Note"))
    owner = library.write(owners.get, library.owner)
    return library.write(intake.add, owner, intake.Incoming(mail, raw, mail.date)).id


@pytest.mark.parametrize("sender", [ANNA, PETER])
async def test_mail_on_another_matter_is_no_source_and_ends_no_cache_entry(library, sender):
    invoice = await library.receive("Invoice 4711 for 320 euros is due on 15 March.", "Invoice 4711", days_ago=2)
    await library.ask(INVOICE)
    await library.receive("The choir rehearsal is on Thursday. Fees are due on 1 April.", "Choir", sender=sender)
    await library.receive("Invoice 4712 is due on 2 April.", "Invoice 4712", sender=sender)
    answer = await library.ask(INVOICE)
    assert (answer.cache, answer.sources) == ("l1", (invoice,))
    assert (await library.ask("When is invoice 9902 due?")).text == "Your mail does not say."
    assert len(library.model.requests) == 1


async def test_a_look_alike_is_no_source_beside_the_thing_itself(library):
    dentist = await library.receive("Your dentist appointment is on 12 January.", "Visit", days_ago=2)
    await library.receive("Your appointment with the hairdresser is on 3 May.", "Hair", sender=PETER)
    assert (await library.ask("When is my dentist appointment?")).sources == (dentist,)


async def test_days_are_those_of_the_owners_time_zone(december, library):
    noon = await library.receive("Lunch?", sender=PETER, days_ago=11 / 24)
    day_before = await library.receive("Hiking?", sender=PETER, days_ago=1.5)
    for zone, expected, today in (("Europe/London", day_before, "12-20"), ("Asia/Tokyo", noon, "12-21")):
        library.write(preferences.change, library.owner, time_zone=zone)
        assert (await library.ask("What did Peter write yesterday?")).sources == (expected,)
        assert f"{today}\nLanguage" in library.model.requests[-1]
    assert "12-20 21:00" in library.model.requests[-1]


async def test_what_was_announced_for_last_month_is_found_beside_later_mail(december, library):
    await library.receive("The concert is on 3 September in the park.", "Concert", days_ago=130)
    announced = await library.receive("The concert is on 14 November in the town hall.", "Concert", days_ago=100)
    later = await library.receive("Thank you for coming to the concert.", "Thanks", days_ago=20, sender=PETER)
    assert set((await library.ask("Where was the concert last month?")).sources) == {announced, later}


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("How much rent did I pay this year?", "en"),
        ("Wie viel Miete habe ich dieses Jahr bezahlt?", "de"),
        ("Сколько я заплатила за аренду в этом году?", "ru"),
        ("Скільки я сплатила за оренду цього року?", "uk"),
        ("כמה שכירות שילמתי השנה?", "he"),
    ],
)
async def test_a_sum_says_that_the_mail_covers_less_than_its_period(december, library, question, language):
    since = connect(library)
    assert format_date(since, locale=language) in (await library.ask(question)).text


async def test_a_total_that_code_cannot_work_out_is_not_passed_off_as_complete(library):
    assert (await library.ask("How often was the office rent raised?")).text.startswith(FEW)


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("What was the office rent in March?", True),
        ("What was the office rent two years ago?", True),
        ("What was the office rent in 2019?", True),
        ("Which vaccinations does my cat need?", True),
        ("What was the office rent last week?", False),
        ("How much is the office rent?", False),
    ],
)
async def test_an_answer_says_how_far_back_the_mail_goes_where_that_matters(december, library, question, told):
    since = connect(library)
    text = (await library.ask(question)).text
    assert (f"goes back only to {format_date(since, locale='en')}." in text, FEW in text) == (told, False)


async def test_mail_that_is_not_kept_is_not_covered(december, library):
    library.write(preferences.change, library.owner, keep_mail_days=2, time_zone="UTC")
    assert "goes back only to Dec 18" in (await library.ask("What was the office rent last month?")).text


@pytest.mark.parametrize("question", ["How many guests are coming?", "What is the total of invoice 4711?"])
async def test_a_figure_that_one_mail_states_needs_no_warning(library, question):
    await library.receive("Twelve guests are coming.", "Party")
    await library.receive("The total of invoice 4711 is 320 euros.", "Invoice")
    answer = await library.ask(question)
    assert (len(answer.sources), FEW in answer.text) == (1, False)


async def test_an_answer_from_a_part_of_the_matching_mail_says_so(library):
    for number in range(9):
        await library.receive(f"Parcel {number} was delivered.", "Parcel")
    assert (await library.ask("Which parcels were delivered?")).text.startswith("More mail bears on this")


async def test_stored_mail_is_indexed_before_it_is_asked_about(library):
    hike = store_without_indexing(library, "The hike starts at the lake.")
    assert (await library.ask("Где начинается поход?")).sources == (hike,)


async def test_while_indexing_takes_long_no_answer_claims_that_the_mail_does_not_say(library, monkeypatch):
    question = "Where does the hike start?"
    assert (await library.ask(question)).text == "Your mail does not say."
    hike = store_without_indexing(library, "The hike starts at the lake.")
    with monkeypatch.context() as patch:
        patch.setattr(searchable, "WAIT_SECONDS", 0)
        for answer in (await library.ask(question), await library.ask(question)):
            assert (answer.cache, answer.text[:40]) == (None, "Nothing found so far.\n\nSome of your mail")
    assert (await library.ask(question)).sources == (hike,)


async def test_a_question_does_not_wait_for_hours_of_vectors(library, monkeypatch):
    monkeypatch.setattr(searchable, "MAX_VECTORS", 0)
    hike = await library.receive("The hike starts at the lake.", "Hike", level=IndexLevel.KEYWORDS)
    answer = await library.ask("Where does the hike start?")
    assert (answer.sources, "still to be fetched or indexed" in answer.text) == ((hike,), True)


async def test_mail_that_is_still_being_fetched_may_hold_the_answer(library):
    connect(library, done=False)
    assert (await library.ask("Where does the hike start?")).text.startswith("Nothing found so far.")
