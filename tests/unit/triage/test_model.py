from datetime import date, time

import pytest

from mailwright.triage import model_answer, model_opinion
from mailwright.triage.model_answer import TriageAnswer
from mailwright.triage.sorting import sort
from mailwright_core.inbox.judgement import Deadline, FraudSign
from tests.unit.triage.judging import judged, mail, relation

BILL = mail("The roof is done.\nPlease transfer 1,084.10 EUR by Friday,\n14 March at noon, before the holidays.")
ANSWER = {
    **dict.fromkeys(("kind_words", "priority_words", "action_words"), "please transfer"),
    "kind": "action",
    "priority": "P2",
    "action": "pay",
    "folder": "finance",
    "sure": True,
    "deadline_words": "Friday, 14 March at noon",
    "deadline": "2031-03-14",
    "amount_words": "1,084.10 EUR",
    "gist": "The roofer wants his bill paid.",
    "reason": "a bill",
}


def checked(**changes):
    return model_answer.checked(TriageAnswer(**ANSWER | changes), BILL, relation(), "en")


def heard(judgement, *, its=None, suspicious=(), **changes):
    its = relation(**its or {})
    return model_opinion.apply(sort(BILL, its, judgement).but(suspicious=suspicious), BILL, its, checked(**changes))


def test_an_answer_that_quotes_the_mail_is_taken_whole():
    opinion = checked()
    assert (opinion.action, opinion.amount, opinion.gist) == ("pay", "1,084.10 EUR", ANSWER["gist"])
    assert (opinion.deadline.day, opinion.deadline.hour) == (date(2031, 3, 14), time(12))


@pytest.mark.parametrize("words", ["", "please pay", "lease transfer"])
def test_an_answer_whose_kind_rests_on_no_words_of_the_mail_is_dropped(words):
    assert checked(kind_words=words) is None


def test_each_field_falls_with_its_words():
    assert checked(priority="P1", priority_words="at once").priority == "P2"
    assert checked(action_words="sign it").action == "other"
    assert checked(deadline_words="by 20 March", deadline="2031-03-20").deadline is None
    assert [checked(amount_words=one).amount for one in ("84.10 EUR", "1,084.10 USD", "a lot")] == [""] * 3


def test_the_day_is_read_from_the_words_and_never_guessed():
    assert checked(deadline="2031-03-21").deadline.day == date(2031, 3, 14)
    assert checked(deadline_words="the holidays", deadline="2031-04-11").deadline == Deadline(words="the holidays")


@pytest.mark.parametrize(
    "gist", ["Der Dachdecker möchte, dass seine Rechnung bezahlt wird.", "Pay [✎ the sum].", "You have agreed to pay."]
)
def test_an_unsound_gist_gives_way_to_the_senders_words(gist):
    assert heard(judged("action", wanted=("Please transfer it.",)), gist=gist).gist == "Please transfer it."


def test_it_raises_what_the_judge_took_for_noise():
    found = heard(judged("marketing"))
    assert (found.priority, found.action, found.deadline, found.amount) == (
        "P2",
        "pay",
        date(2031, 3, 14),
        "1,084.10 EUR",
    )


def test_it_makes_mail_urgent_only_from_someone_the_owner_writes_to():
    assert [heard(judged("info"), its=one, priority="P1").priority for one in ({"known_sender": True}, {})] == [
        "P1",
        "P2",
    ]


@pytest.mark.parametrize("kind", ["info", "marketing", "cold", "scam"])
@pytest.mark.parametrize("judgement", [judged("request"), judged("action", deadline=Deadline(words="", day=date.max))])
def test_it_hides_nothing_that_the_judge_would_show(kind, judgement):
    before, after = sort(BILL, relation(), judgement), heard(judgement, kind=kind, priority="P4", action="none")
    shown = {"priority", "needs_reply", "action", "deadline", "suspicious"}
    assert after.model_dump(include=shown) == before.model_dump(include=shown)


def test_it_spares_the_draft_of_a_doubtful_request_but_not_its_card():
    found = heard(judged({"request": 0.6, "info": 0.4}), kind="info", priority="P3", action="none")
    assert (found.priority, found.needs_reply) == ("P2", False)


def test_it_sets_aside_a_fraud_that_would_not_be_shown_anyway():
    assert heard(judged("info"), kind="scam").suspicious == (FraudSign(kind="wording"),)


def test_it_clears_only_a_weak_suspicion():
    wording = (FraudSign(kind="wording"),)
    weak, strong = (judged({"scam": one, "action": 1 - one}) for one in (0.6, 0.95))
    assert [heard(one, suspicious=wording).suspicious for one in (weak, strong)] == [(), wording]


@pytest.mark.parametrize(
    ("judgement", "fields", "is_asked"),
    [
        (judged("request"), {}, True),
        (judged("info"), {"automated": "notification"}, True),
        (judged("cold"), {}, True),
        (judged({"marketing": 0.8, "action": 0.2}), {"automated": "newsletter"}, True),
        (judged("marketing"), {"automated": "newsletter"}, False),
        (None, {"automated": "auto-reply"}, False),
    ],
)
def test_it_reads_all_but_what_is_plainly_bulk(judgement, fields, is_asked):
    assert model_opinion.is_wanted(sort(mail(**fields), relation(), judgement)) is is_asked
