from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailwright_core.text.dates import country_of, find

BERLIN = ZoneInfo("Europe/Berlin")
WEDNESDAY = datetime(2031, 3, 5, 10, 0, tzinfo=BERLIN)


def one(text, written=WEDNESDAY, **options):
    (mention,) = find(text, written, **options)
    return mention


def each(table):
    return [(phrase, value) for value, phrases in table.items() for phrase in phrases.split(" | ")]


def day(month_and_day):
    return date.fromisoformat(f"2031-{month_and_day}")


DAYS = {
    "01-15": "It was due on 15 January. | seit dem 15.01.",
    "03-01": "It was due 1 March. | It was due on the 1st.",
    "03-03": "last Monday | It was due on Monday. | seit Montag | vorgestern | 2 days ago | לפני יומיים",
    "03-05": "Please sign by end of day. | tonight | heute Morgen | до конца дня | עד סוף היום",
    "03-06": "tmrw | morgen früh | Зможеш до завтра? | אפשר עד מחר? | עד סוף השבוע | תכתבי לי עד חמישי במה בחרת",
    "03-07": "Could you send it by Friday? | by EOD Fri | By the end of the week, please. | Geht das bis übermorgen? | "
    "Freitagabend | Пришли, пожалуйста, до пятницы. | Надішли до п’ятниці. | within 48 hours",
    "03-09": "Sunday night (9 March) | אפשר עד יום ראשון? | נא להשיב תוך 2 ימי עסקים.",
    "03-10": "by end of day Monday | within three working days | early next week | Сделаешь к понедельнику?",
    "03-11": "Schaffst du es bis nächste Woche Dienstag? | у вівторок наступного тижня | ביום ג'",
    "03-12": "Please reply by Wednesday. | by the 12th | bis zum 12. überweisen | до 12-го | до 12 числа | "
    "ה-12 לחודש | в течение 5 рабочих дней | через неделю | за тиждень | נא להשיב תוך 7 ימים.",
    "03-14": "by Friday next week | next Friday | a week from Friday | Friday week | übernächsten Freitag",
    "03-15": "mid-March | bis zum 15.03. | до 15 марта | до 15 березня | протягом десяти днів | עד ה-15 במרץ",
    "03-19": "within 14 days | within fourteen (14) days of receipt | innerhalb von zwei Wochen nach Bekanntgabe | "
    "Mittwoch übernächster Woche | heute in 14 Tagen | в течение 14 дней с момента получения | תוך שבועיים",
    "03-21": "Friday the 21st | By Friday, 21 March 2031 at the latest. | spätestens Freitag, den 21. März 2031 | "
    "March twenty-first | к двадцать первому марта | двадцять першого березня | 21-Mar-31",
    "03-23": "Please pay by 3/23. | Please pay by 23/3. | עד 23.3 | bis 23.3 | 23. 3. 2031",
    "03-25": "Tuesday in three weeks | the last Tuesday of March | letzter Dienstag im März",
    "03-31": "By the end of the month, please. | EOM | Ende März | до конца квартала | עד סוף החודש",
    "04-01": "Deadline: 2031-04-01 | Tuesday the 1st of April | the first working day of next month",
    "04-02": "No later than the 2nd of April, please. | by the 2nd day of April, 2031 | am zweiten April",
    "04-05": "innerhalb eines Monats | в месячный срок",
    "04-14": "bis Ostermontag | the Monday after Easter",
    "04-15": "יש לשלם עד 15/04/2031. | the 15th of next month",
    "12-31": "Geht der Betrag nicht bis zum 31.12. ein | by New Year's Eve | bis Jahresende",
}


@pytest.mark.parametrize(("text", "expected"), each(DAYS))
def test_a_day_is_read_from_the_day_of_writing(text, expected):
    assert one(text).day == day(expected)


HOURS = {
    "03-05 10:20": "in 20 min | in zwanzig Minuten | минут через 20 | через 20 хв | עוד 20 דק",
    "03-05 11:30": "in an hour and a half | in anderthalb Stunden | בעוד שעה וחצי",
    "03-05 17:00": "by 5pm | Tell me by 5. | bis 17 Uhr | до 17:00 | 4pm GMT",
    "03-06 09:00": "tmrw 9am | 9-11am tomorrow | завтра в 9-00 | завтра о дев'ятій",
    "03-06 12:00": "noon tomorrow | morgen Mittag | завтра в полдень",
    "03-06 15:00": "remind me tomorrow at 3 | tomorrow 3-4pm | завтра в 3 часа дня",
    "03-06 20:00": "מחר ב-8 בערב | morgen Abend um 8",
    "03-07 15:30": "übermorgen halb 4 | Friday at half past three | в пятницу в половине четвёртого",
    "03-07 19:00": "в пятницу в 7 вечера",
    "03-07 23:59": "Friday at midnight | Freitag, 24:00 Uhr",
    "03-12 11:00": "by 11am on Wednesday 12th | Datum: 12.03.2031\nUhrzeit: 11.00 Uhr",
}


@pytest.mark.parametrize(("text", "expected"), each(HOURS))
def test_the_hour_is_kept(text, expected):
    found = one(text)
    assert f"{found.day:%m-%d} {found.time:%H:%M}" == expected


PERIODS = {
    "03-10 03-16": "next week | KW 11 | на следующей неделе",
    "03-09 03-15": "בשבוע הבא",
    "03-08 03-09": "this weekend | am Wochenende | на выходных",
    "03-15 03-25": "с 15 по 25 марта | March 15-25 | vom 15. bis 25. März | 15.03. bis 25.03.",
    "04-01 04-30": "in April | next month | у квітні",
    "02-23 03-05": "the last ten days | за последние 10 дней",
}


@pytest.mark.parametrize(("text", "expected"), each(PERIODS))
def test_a_period_has_its_first_and_last_day(text, expected):
    found = one(text)
    assert [found.first, found.day] == [day(end) for end in expected.split()]


@pytest.mark.parametrize(
    "text",
    [
        "Shorten it by 3/4 of an inch.",
        "Could you raise it by 2.5?",
        "Could you raise it by 1.10%?",
        "We must reduce it by 5.",
        "Version 2.10 costs $12.05, or 12.05 EUR.",
        "Wir haben 3:1 gewonnen, siehe § 12.1 und Ziffer 3.2.",
        "Call +49 30 12-03-45 about RE-12/03.",
        "https://shop.example/2031/03/12/news",
        "Was it written by May Chen, or by Jan?",
        "1. May I ask what you do? I sat down, so we may march on.",
        "We are open 24/7 on the 3rd floor.",
        "Guten Morgen, wir sind in Zimmer 9 am Eingang.",
        "Среди нас есть 3 врача, см. п. 4.10.",
        "יש לי שני ילדים בראשון לציון",
    ],
)
def test_other_numbers_and_words_are_no_date(text):
    assert find(text, WEDNESDAY) == []


@pytest.mark.parametrize(
    "text",
    [
        "by 31 February",
        "Monday, 21 March 2031",
        "on 09/10/2031",
        "within two weeks of delivery",
        "within 14 days of receipt of the goods",
        "3 Tage vor Abreise",
        "in the next few days",
    ],
)
def test_an_uncertain_day_is_not_guessed(text):
    assert one(text).day is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bitte morgen Mittag statt am 8.4.", [("morgen Mittag", "relative"), ("8.4.", "date")]),
        ("Send it by Friday the 21st at 2pm.", [("Friday the 21st at 2pm", "date")]),
        ("It moved from Monday to Friday.", [("Monday", "weekday"), ("Friday", "weekday")]),
        ("Pay within 14 days, or by the end of April.", [("within 14 days", "span"), ("end of April", "period")]),
        ("Montag ab 24. März, bis 10.30 Uhr", [("Montag", "weekday"), ("24. März, bis 10.30 Uhr", "date")]),
        ("Drop it off tomorrow, Friday is too late.", [("tomorrow", "relative"), ("Friday", "weekday")]),
        ("It is tomorrow, Thursday.", [("tomorrow, Thursday", "relative")]),
        ("Жду до 31-го, в мае уезжаю.", [("31-го", "date"), ("мае", "period")]),
        ("Danke dir, bitte schick es mir by Friday.", [("Friday", "weekday")]),
    ],
)
def test_mentions_are_the_writers_words(text, expected):
    assert [(text[found.start : found.end], found.form) for found in find(text, WEDNESDAY)] == expected


def test_date_without_a_year_may_lie_in_the_next_or_the_last():
    assert one("It expires on Jan 1.", datetime(2031, 12, 20, tzinfo=UTC)).day == date(2032, 1, 1)
    assert one("It was due 28 December.", datetime(2032, 1, 4, tzinfo=UTC)).day == date(2031, 12, 28)


def test_the_order_of_day_and_month_follows_the_text_then_the_country():
    assert one("on 09/10/2031", country="US").day == day("09-10")
    assert one("on 09/10/2031", country="GB").day == day("10-09")
    assert one("am 09/10/2031", country="US", language="de").day == day("10-09")
    assert find("Sent 23/02/2031, due 09/10/2031", WEDNESDAY, country="US")[1].day == day("10-09")


def test_working_days_skip_the_countrys_public_holidays():
    before_easter = datetime(2031, 4, 10, tzinfo=BERLIN)
    assert one("within 2 working days", before_easter).day == day("04-14")
    assert one("within 2 working days", before_easter, country=country_of(BERLIN)).day == day("04-16")


def test_a_zone_gives_its_country_under_any_name():
    zones = [ZoneInfo("Europe/Kyiv"), ZoneInfo("Europe/Kiev"), ZoneInfo("US/Eastern"), UTC]
    assert [country_of(zone) for zone in zones] == ["UA", "UA", "US", None]


def test_an_hour_in_another_zone_never_moves_the_day_later():
    found = one("Friday 11pm PST")
    assert (found.day, found.time) == (day("03-07"), None)


def test_hours_are_counted_across_a_change_of_the_clocks():
    assert one("in 3 hours", datetime(2031, 3, 30, 1, tzinfo=BERLIN)).time == time(5)


WORDS = "by bis до עד within in of to - . , ( : 0 5 31 999 24:00 29.02. 13/13 2031-00-00 9999 may days hours working friday last next end week KW 5th pm ב- מרץ ago PST easter"  # noqa: E501


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=8), st.datetimes(timezones=st.just(UTC)), st.booleans())
def test_any_wording_gives_mentions_in_order(words, written, doubtful):
    text, end = " ".join(words), 0
    for found in find(text, written, doubtful=doubtful):
        assert end <= found.start < found.end
        assert found.text == text[found.start : found.end]
        end = found.end
