import pytest

from mailwright.triage import frauds
from mailwright.triage.reply_habits import ReplyHabit
from mailwright_core.inbox.judgement import FraudSign
from mailwright_core.mail.message import Address
from tests.unit.triage.judging import OWNER, SENDER, judged, mail, relation


def reasons(scam, *signs, sender=SENDER.address, vouched=False, meaning="AQID", **its):
    found = [one if isinstance(one, FraudSign) else FraudSign(kind=one, what="other.example") for one in signs]
    judgement = judged({"scam": scam, "request": 1 - scam}, meaning=meaning)
    given = frauds.reasons(mail(sender=Address(address=sender)), relation(**its), judgement, found, vouched=vouched)
    return [one.kind for one in given]


def test_the_wording_alone_can_be_enough():
    assert (reasons(0.9), reasons(0.2)) == (["wording"], [])


def test_without_the_encoder_the_wording_has_to_be_plainer():
    assert (reasons(0.6), reasons(0.6, meaning=""), reasons(0.9, meaning="")) == (["wording"], [], ["wording"])


@pytest.mark.parametrize("sign", ["imitates", "mixed_scripts", "new_account"])
def test_a_hard_sign_is_enough_however_harmless_the_text_and_however_known_the_sender(sign):
    assert reasons(0.0, sign, known_sender=True, habit=ReplyHabit(9, 9)) == [sign]


@pytest.mark.parametrize("sign", ["borrowed_name", "names_another", "reply_to", "forged"])
def test_a_sign_that_honest_mail_often_has_only_tips_a_doubtful_text(sign):
    assert (reasons(0.01, sign), reasons(0.3, sign)) == ([], [sign, "wording"])


def test_slight_signs_add_up_and_the_gravest_is_named_first():
    assert reasons(0.0, "reply_to", "names_another", "borrowed_name") == ["borrowed_name", "names_another", "reply_to"]


@pytest.mark.parametrize(
    "who", [{"known_sender": True}, {"sender": "service@paypal.com"}, {"sender": "post@elster.de"}]
)
def test_a_failed_check_is_enough_for_an_address_that_is_worth_forging(who):
    assert reasons(0.0, "forged", forged=True, **who) == ["forged"]


@pytest.mark.parametrize(
    ("who", "is_flagged"),
    [
        ({"sender": "service@paypal.com", "authenticated": True}, False),
        ({"sender": "service@paypal.com"}, True),
        ({"sender": "paypal.service@gmail.com", "authenticated": True}, True),
        ({"sender": "it@example.org"}, False),
        ({"sender": "it@example.org", "replies_to_stranger": "it@other.example"}, True),
        ({"sender": OWNER.address}, True),
        ({"habit": ReplyHabit(4, 0)}, False),
    ],
)
def test_a_sender_of_good_standing_may_ask_for_a_login(who, is_flagged):
    assert bool(reasons(0.85, **who)) is is_flagged


def test_the_owners_word_clears_a_senders_wording_and_address_but_no_new_account():
    own = FraudSign(kind="imitates", what="example.com")
    assert reasons(0.99, own, vouched=True) == []
    assert reasons(0.99, own, "new_account", vouched=True) == ["new_account"]
    assert reasons(0.99, vouched=True, forged=True) == ["wording"]
