import pytest

from mailwright_core.index.terms import words


def terms(text, owner="ada"):
    return {term for word in words(owner, text) for term in word}


@pytest.mark.parametrize(
    ("query", "mail"),
    [
        ("meeting", "meets"),
        ("Haus", "Häusern"),
        ("Müller", "Mueller"),
        ("Rechnung", "Stromrechnungen"),
        ("Rechnung", "Rechnungsnummer"),
        ("Miete", "Mietvertrag"),
        ("Zeit", "Arbeitszeit"),
        ("счёт", "счетами"),
        ("рахунок", "рахунку"),
        ("ціна", "ціною"),
        ("חשבונית", "והחשבוניות"),
        ("מסמך", "במסמכים"),
        ("cafe", "café"),
        ("发票", "请查收发票谢谢"),
        ("0815", "RE-2024-0815"),
        ("re20240815", "RE-2024-0815"),
    ],
)
def test_forms_of_a_word_share_a_term(query, mail):
    assert terms(query) & terms(mail)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Straße", "STRASSE"),
        ("об'єкт", "об’єкт"),
        ('דו"ח', "דו״ח"),
        ("שָׁלוֹם", "שלום"),
        ("Rech\u00adnung", "Rechnung"),
        ("и\u0306од", "йод"),
        ("RE\u20112024", "RE-2024"),
    ],
)
def test_ways_to_type_a_word_are_the_same_word(one, other):
    assert words("ada", one) == words("ada", other)


@pytest.mark.parametrize(("one", "other"), [("invoice", "holiday"), ("2024081501", "2024081502"), ("кот", "код")])
def test_different_words_share_no_term(one, other):
    assert not terms(one) & terms(other)


def test_an_id_is_more_than_its_pieces():
    assert terms("RE-2024-0815") > terms("RE 2024 0815")


def test_owners_have_no_term_in_common():
    assert not terms("the same invoice", "ada") & terms("the same invoice", "bob")


def test_encoded_junk_is_not_filed():
    assert words("ada", "QUJD" * 19) == []
