from datetime import UTC, date, datetime

import pytest

from mailwright_core.text.dates.mail_periods import MailPeriod, UnclearPeriod, read

NOW = datetime(2026, 12, 16, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        ("archive them all now|alles archivieren|", None, None),
        ("last week's|von letzter Woche|за прошлую неделю|за минулий тиждень", "2026-12-07", "2026-12-13"),
        ("older than a month|älter als 30 Tage|старше месяца|старші за місяць|ישנים מחודש", None, "2026-11-15"),
        ("more than two weeks old|more than 2 weeks ago|старше двух недель|בני יותר משבועיים", None, "2026-12-01"),
        ("before December|vor Dezember|bis November|до декабря|מלפני דצמבר", None, "2026-11-30"),
        ("before 2026", None, "2025-12-31"),
        ("from 2025|last year", "2025-01-01", "2025-12-31"),
        ("since Monday|с понедельника|not older than 2 days|after 13 December", "2026-12-14", None),
        ("the past week|за неделю|der letzten 7 Tage", "2026-12-09", "2026-12-16"),
        ("since October and before December|с октября по ноябрь|from oct to november", "2026-10-01", "2026-11-30"),
        ("from Monday until yesterday", "2026-12-14", "2026-12-15"),
        ("last week and this week", "2026-12-07", "2026-12-16"),
    ],
)
def test_a_period_lies_in_the_past(texts, first, last):
    wanted = MailPeriod(*(day and date.fromisoformat(day) for day in (first, last)))
    assert {text: read(text, NOW) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), wanted)


@pytest.mark.parametrize(
    "text",
    ["the old ones", "from the summer", "May and July", "tomorrow", "a few weeks", "older than 99999 years", "старые"],
)
def test_words_of_time_that_give_no_period_are_never_taken_for_any_date(text):
    with pytest.raises(UnclearPeriod):
        read(text, NOW)
