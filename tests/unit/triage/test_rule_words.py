import pytest

from mailwright_core.actions.rule_making import ProposeRule
from mailwright_core.learning import rule_words


@pytest.mark.parametrize(
    "who", ["", "them", "mail like this", "this kind of mail", "diesen Absender", "такие письма", "від нього", "כאלה"]
)
def test_words_that_only_point_mean_the_card(who):
    assert ProposeRule(kind="show", who=who, message="m").message == "m"


@pytest.mark.parametrize("named", [{"who": "Will"}, {"who": "IT"}, {"about": "art"}, {"who": "anyone", "about": "tax"}])
def test_a_rule_that_names_something_is_not_about_the_card(named):
    assert ProposeRule(kind="show", message="m", **named).message is None


def test_a_sender_loses_the_words_around_it():
    said = ("mail from the Bank of Leeds", "Herrn Abel", "everyone from @Oakfield.org", "Dr. Moss")
    assert list(map(rule_words.bare, said)) == ["Bank of Leeds", "Abel", "oakfield.org", "Moss"]


def test_a_topic_may_be_one_of_several():
    assert rule_words.alternatives("the rent, heating or repairs") == ("rent", "heating", "repairs")


def test_a_role_has_names_in_other_languages_and_a_firm_has_not():
    assert "vermieter" in rule_words.names_of_role("арендодателя")
    assert rule_words.names_of_role("Deutsche Bank") == ["Deutsche Bank"]
