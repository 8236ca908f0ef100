import pytest

from mailwright_core.learning import correction_text
from mailwright_core.learning.correction_text import ParsedCorrection

SAID = {
    "urgent": ["This is urgent!", "Das ist dringend", "это срочно", "Це терміново", "זה דחוף"],
    "not_urgent": ["no, not urgent", "nicht so dringend", "Не срочно.", "не терміново", "לא דחוף"],
    "important": ["this email is not spam 🙄", "kein Spam", "это не спам", "цей лист важливий", "המייל הזה חשוב"],
    "spam": ["spam", "Das ist Spam", "это спам", "це сміття", "ספאם"],
    "shorter": ["shorter please", "Kürzer, bitte", "покороче", "коротше", "יותר קצר"],
    "remind": ["remind me about this", "Erinnere mich daran", "напомни об этом", "нагадай про це", "תזכיר לי את זה"],
}
NAMING = {
    "show": ["always show me X", "Zeig mir immer X", "всегда показывай X", "завжди показуй X", "תמיד תראה לי את X"],
    "ignore": ["I don’t care about X", "X ist mir egal", "мне не интересно X", "мені не цікаво X", "לא אכפת לי מ-X"],
    "forward": [
        "always forward to X",
        "immer an X weiterleiten",
        "всегда пересылай на X",
        "завжди пересилай X",
        "תמיד תעביר ל-X",
    ],
    "no_learning": ["don't learn from X", "lern nicht von X", "не учись на X", "не вчися на X", "אל תלמד מ-X"],
    "file": ["always file in X", "immer unter X ablegen", "всегда клади в X", "завжди клади в X", "תמיד לתייק ב-X"],
}


def each(table):
    return pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in table.items() for text in texts])


@each(SAID)
def test_a_correction_is_read_in_five_languages(kind, text):
    assert correction_text.read(text) == ParsedCorrection(kind)


@each(NAMING)
@pytest.mark.parametrize(
    ("typed", "kept"), [("Deutsche Bahn", "Deutsche Bahn"), ("Tom@Example.org", "tom@example.org")]
)
def test_what_a_correction_names_is_kept(kind, text, typed, kept):
    assert correction_text.read(text.replace("X", typed)) == ParsedCorrection(kind, kept)


@pytest.mark.parametrize(
    "text",
    [
        "always show me anything from my X",
        "I'm not interested in the X emails",
        "zeig mir immer alle Mails vom X an",
        "больше не показывай письма от X",
        "завжди показуй усі листи від X",
        "תמיד תראה לי את כל המיילים מ-X",
    ],
)
def test_words_around_a_topic_are_no_part_of_it(text):
    assert correction_text.read(text.replace("X", "Zalando")).value == "Zalando"


@pytest.mark.parametrize(
    "text",
    [
        "classify Zalando as P4",
        "stufe Zalando als P4 ein",
        "считай Zalando Р4",
        "вважай Zalando p4",
        "תסווג את Zalando כ-P4",
    ],
)
def test_a_priority_is_read_also_with_a_cyrillic_letter(text):
    assert correction_text.read(text) == ParsedCorrection("classify", "Zalando", "P4")


@pytest.mark.parametrize(
    "text", ["always show me mails like this", "zeig mir sowas immer", "всегда показывай такие письма"]
)
def test_this_stands_for_the_card(text):
    assert correction_text.read(text) == ParsedCorrection("show")


@pytest.mark.parametrize(
    "text",
    [
        "Friday is fine.",
        "Is this urgent?",
        "Please ignore my last email",
        "I don't care about the price, go ahead",
        "Hi Anna, this is urgent for us too, so I will send it tonight.",
        "Спасибо, получил",
    ],
)
def test_a_reply_is_no_correction(text):
    assert correction_text.read(text) is None


def test_a_cue_among_other_words_is_unsure():
    assert correction_text.read("Not urgent, take your time") == ParsedCorrection("not_urgent", sure=False)
    assert correction_text.read("Can you make it shorter?") == ParsedCorrection("shorter", sure=False)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Remind me about this on Friday, please", "on Friday"),
        ("erinnere mich nächste Woche daran", "nächste Woche"),
        ("remind me about this tomorrow at 3", "tomorrow at 3"),
        ("snooze 45m", "45m"),
        ("напомни в пятницу в 7 вечера", "в пятницу в 7 вечера"),
        ("напомни мне через неделю", "через неделю"),
        ("нагадай у п’ятницю", "у п'ятницю"),
        ("תזכיר לי ביום שני", "ביום שני"),
    ],
)
def test_a_reminder_keeps_its_day(text, day):
    assert correction_text.read(text) == ParsedCorrection("remind", day)


def test_a_reminder_that_names_no_day_may_be_a_reply():
    assert correction_text.read("Remind me your address") == ParsedCorrection("remind", sure=False)
