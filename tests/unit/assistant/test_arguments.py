import pytest

from mailwright.assistant.classifier import arguments
from mailwright.assistant.interpretation import Conversation
from mailwright_core.chat.translator import Translator
from mailwright_core.chat.turns import Turn
from mailwright_core.mail.message import Address
from mailwright_core.questions import people_named


def action(intent, text):
    turn = Turn("", "chat", "", text, message="0" * 32, card="replied")
    return arguments.action_for(arguments.Understood(intent, Conversation(turn, Translator()), {}))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("remind me two days before the deadline", 2),
        ("the day before its due", 1),
        ("a week before the deadline", 7),
        ("erinner mich 3 Tage vor der Frist", 3),
        ("напомни за два дня до срока", 2),
        ("нагадай за тиждень до терміну", 7),
        ("תזכיר לי יומיים לפני הדדליין", 2),
        ("not before Friday", None),
    ],
)
def test_a_mail_can_be_put_off_until_shortly_before_its_deadline(text, days):
    assert action("snooze", text).days_before == days


@pytest.mark.parametrize("text", ["quiet from 22 to 7", "Ruhe von 22:00 bis 07:00", "from 10pm to 7am", "с 10 до 7"])
def test_quiet_hours_are_those_of_the_night(text):
    assert action("quiet", text).value == "22:00-7:00"


def test_a_name_in_another_alphabet_means_the_sender_who_sounds_most_like_it():
    known = [Address(name="Ozon", address="noreply@ozon.example"), Address(name="YASNO", address="bill@yasno.example")]
    assert people_named.bearers("озон", known) == {"noreply@ozon.example"}
