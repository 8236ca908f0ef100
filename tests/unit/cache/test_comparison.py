import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailwright_core.cache.same_question import Comparison, compare
from tests.unit.cache.pairs import CONTRADICTING, NEAR_MISSES, REWORDED, rows

QUESTIONS = [question for pair in rows(REWORDED) for question in pair]
WORDS = sorted({word for question in QUESTIONS for word in question.split()})
jumbles = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)


@pytest.mark.parametrize(("a", "b"), rows(REWORDED))
def test_a_rewording_is_the_same_question(a, b):
    assert compare(a, b).verdict == compare(b, a).verdict == "same", compare(a, b).reason


@pytest.mark.parametrize(("a", "b", "subject"), rows(CONTRADICTING))
def test_a_contradiction_is_named_and_not_left_to_a_model(a, b, subject):
    for comparison in compare(a, b), compare(b, a):
        assert comparison.verdict == "different"
        assert subject in comparison.reason


@pytest.mark.parametrize(("a", "b"), rows(NEAR_MISSES))
def test_a_near_miss_is_never_the_same(a, b):
    assert "same" not in (compare(a, b).verdict, compare(b, a).verdict)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("When does the lease expire?", "When is the lease up?"),
        ("Что Олег отправил Марине?", "Что Марине отправил Олег?"),
        ("Quand expire le bail ?", "Quand est-ce que le bail expire ?"),
    ],
)
def test_a_rewording_beyond_the_rules_is_left_open(a, b):
    assert compare(a, b).verdict == "unsure"


@pytest.mark.parametrize(
    ("one", "several"),
    [
        ("When is the meeting?", "When are the meetings?"),
        ("Where is my ticket?", "Where are my tickets?"),
        ("Did Ben sign Marta's form?", "Did Ben sign Marta's forms?"),
        ("Which invoice is overdue?", "Which invoices are overdue?"),
        ("What invoice is overdue?", "What invoices are overdue?"),
        ("Who sent a parcel?", "Who sent parcels?"),
        ("How much is a ticket?", "How much are tickets?"),
        ("Did Ben pay an invoice?", "Did Ben pay the invoices?"),
        ("How do I cancel my order?", "How do I cancel my orders?"),
        ("Wann ist das Treffen?", "Wann sind die Treffen?"),
        ("Wann kommt der Handwerker?", "Wann kommen die Handwerker?"),
        ("Когда встреча?", "Когда встречи?"),
        ("Коли зустріч?", "Коли зустрічі?"),
        ("מתי הפגישה?", "מתי הפגישות?"),
    ],
)
def test_one_particular_thing_is_not_taken_for_several(one, several):
    assert compare(one, several).verdict == compare(several, one).verdict == "unsure"


def test_the_reason_quotes_the_words_as_they_were_typed():
    assert compare("Is AB-12 paid?", "Is AB-13 paid?") == Comparison(
        "different", 'The numbers differ: "AB-12" against "AB-13".'
    )
    assert compare("When is the party?", "When is the garden party?") == Comparison(
        "unsure", 'The wording differs: only the second has "garden".'
    )


def test_a_language_without_rules_still_ignores_case_and_spacing():
    assert compare("Quand  expire le bail ?", "quand expire le bail").verdict == "same"


@pytest.mark.parametrize(("a", "b"), [("", ""), ("???", "!"), ("Who called?", " ")])
def test_an_empty_question_matches_nothing(a, b):
    assert compare(a, b).verdict == "different"


def test_a_long_text_is_left_open():
    text = "Is it true that " + "the rent rose and " * 40
    assert compare(f"{text} we paid?", f"{text} we have paid?").verdict == "unsure"


@given(st.text() | jumbles, st.text() | jumbles)
def test_any_two_texts_get_one_verdict_in_either_order(a, b):
    assert compare(a, b).verdict == compare(b, a).verdict


@given(st.sampled_from(QUESTIONS), st.sampled_from(["7", "not", "Zofia", "не", "לא", "未"]), st.integers(0, 9))
def test_one_more_word_that_counts_makes_another_question(question, extra, at):
    words = question.split()
    assert compare(question, " ".join([*words[:at], extra, *words[at:]])).verdict != "same"
