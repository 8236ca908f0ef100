import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailwright_core.sameness import Comparison, compare
from tests.unit.sameness.pairs import CONTRADICTING, NEAR_MISSES, REWORDED, rows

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
        ("When does the lease expire?", "When does the lease run out?"),
        ("When is the rent due?", "What is the deadline for the rent?"),
        ("Did Marta send the lease?", "Was the lease sent by Marta?"),
        ("Что Олег отправил Марине?", "Что Марине отправил Олег?"),
        ("Quand expire le bail ?", "Quand est-ce que le bail expire ?"),
    ],
)
def test_a_rewording_beyond_the_rules_is_left_open(a, b):
    assert compare(a, b).verdict == "unsure"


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
