from datetime import UTC, date, datetime, time

import pytest

from mailwright_core.text.dates import reminders

WEDNESDAY = datetime(2031, 3, 5, 10, 0, tzinfo=UTC)


@pytest.mark.parametrize(
    ("day", "hour", "phrases"),
    [
        (7, None, ["Friday", "on 7 March", "in two days", "am Freitag", "в пятницу", "через два дня", "ביום שישי"]),
        (8, None, ["in 3 Tagen", "через 3 дні", "у суботу", "בעוד 3 ימים", "sat"]),
        (9, None, ["בשבוע הבא"]),
        (10, None, ["next week", "nächste Woche", "на следующей неделе", "наступного тижня"]),
        (12, None, ["on Wednesday", "in a week", "in einer Woche", "через неделю", "за тиждень"]),
        (8, time(10), ["remind me sat at 10 to ring Sue", "Samstag, aber erst um 10"]),
        (5, time(12), ["in 2 hours", "2h", "at noon", "через два часа"]),
        (5, time(18), ["tonight", "heute Abend"]),
        (5, time(19), ["at 7", "um 19 Uhr"]),
        (6, time(7), ["at 7am", "morgen um 7", "в 7 утра"]),
    ],
)
def test_a_reminder_is_for_a_time_to_come(day, hour, phrases):
    assert [reminders.read(one, WEDNESDAY) for one in phrases] == [(date(2031, 3, day), hour)] * len(phrases)


@pytest.mark.parametrize("phrase", ["today", "today at 9am", "on 1 March", "what we agreed"])
def test_a_past_time_or_none_is_no_reminder(phrase):
    assert reminders.read(phrase, WEDNESDAY) is None
