from collections import Counter
from datetime import date

import pytest

from mailwright.triage import personalisation, similarity
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.learning.corrections import Correction
from mailwright_core.learning.rules import Rule, TopicCondition
from mailwright_core.learning.senders import Profile
from mailwright_core.mail.message import Address
from tests.support.letters import parsed

NOTICE = Verdict(priority="P3", needs_reply=False, gist="", reason="notification")
BILL = NOTICE.but(priority="P2", action="pay", deadline=date(2031, 3, 15))
OFFICIAL = NOTICE.but(priority="P2", folder="authorities")


def mail(address="info@gym.example", subject="Weekly training schedule update"):
    return parsed(sender=Address(address=address), subject=subject)


def priority(verdict, of=None, *, counts=(), examples=(), rules=()):
    of = of or mail()
    known = personalisation.LearnedHabits(
        similarity.traits(of, verdict), Profile("o", "", Counter(dict(counts))), examples, rules
    )
    return personalisation.apply(verdict, of, known).priority


def example(given, of=None, verdict=NOTICE):
    of = of or mail()
    return Correction("o", "classify", priority=given, sender=of.sender.address, traits=similarity.traits(of, verdict))


@pytest.mark.parametrize("counts", [{"left": 6}, {"archived_unread": 3}, {"spam": 1}])
def test_silence_lowers_a_notice_but_never_an_authority_or_a_deadline(counts):
    assert [priority(one, counts=counts) for one in (NOTICE, BILL, OFFICIAL)] == ["P4", "P2", "P2"]


def test_quick_answers_raise_a_sender():
    assert priority(NOTICE, counts={"answered": 2, "answered_fast": 2}) == "P2"


def test_spam_said_of_a_notice_does_not_hide_that_senders_bill():
    assert [priority(one, examples=[example("P4")]) for one in (NOTICE, BILL)] == ["P4", "P2"]
    assert priority(BILL, examples=[example("P4", verdict=BILL)]) == "P4"


def test_a_correction_reaches_a_new_senders_mail_like_it_but_makes_no_stranger_urgent():
    alike, other = mail("hi@pool.example", "Your weekly training schedule"), mail("hi@pool.example", "Lost property")
    assert [priority(NOTICE, one, examples=[example("P1")]) for one in (mail(), alike, other)] == ["P1", "P2", "P3"]


def test_a_rule_comes_before_corrections_and_may_name_a_kind_of_mail_in_any_language():
    rule = Rule("r", "o", "рассылки", "priority", "P2", "active")
    assert priority(NOTICE.but(folder="newsletters"), examples=[example("P4")], rules=[rule]) == "P2"
    assert priority(NOTICE, rules=[rule]) == "P3"


def test_the_narrower_rule_wins_however_old():
    topics = {"info@gym.example": "P1", "gym.example": "P2", "notifications": "P4"}
    rules = [Rule(topic, "o", topic, "priority", value, "active") for topic, value in topics.items()]
    notice = NOTICE.but(folder="notifications")
    senders = ("info@gym.example", "desk@gym.example", "hi@pool.example")
    assert [priority(notice, mail(one), rules=rules) for one in senders] == ["P1", "P2", "P4"]


def test_asking_to_be_told_of_a_topic_leaves_an_urgent_sender_urgent():
    about = TopicCondition(text="training", terms=("training",))
    urgent = Rule("1", "o", "info@gym.example", "priority", "P1", "active")
    assert priority(NOTICE, rules=[urgent, Rule("2", "o", urgent.topic, "priority", "show", "active", about)]) == "P1"
