import json
from datetime import UTC, datetime

import pytest

from mailwright.compose.brief import ContextMail, Related
from mailwright.compose.outline import outline
from mailwright_core.drafts.reply import OfferedAnswer, Reply
from mailwright_core.mail.document import Document
from mailwright_core.mail.message import Address
from mailwright_core.text import gaps
from tests.unit.compose.briefs import OWNER, PRIYA, TOM, brief, mail, sent

SHOP = Address(name="Birch Hall", address="hall@example.net")


def day(number):
    return datetime(2031, 3, number, 9, tzinfo=UTC)


def own(text, language="en", on=1, **fields):
    return sent(text, PRIYA, language=language, date=day(on), **fields)


def theirs(text, sender=SHOP, language="en", on=1, **fields):
    return mail(text, sender, language=language, date=day(on), **fields)


def outlined(question, *history, language="en", embed=None, **fields):
    letters = (ContextMail(str(place), one, one.sender == OWNER) for place, one in enumerate(history))
    related = [Related(letter, "", None, 0.5, None) for letter in letters]
    return outline(brief(mail(question, language=language, date=day(5), **fields), related=related), "casual", embed)


def offered(*args, **kwargs):
    return [offer.text for offer in outlined(*args, **kwargs).offers]


@pytest.mark.parametrize(
    ("language", "question", "before", "answer"),
    [
        ("en", "How much is the large vase?", "The small vase is €20.", "The large vase costs €45."),
        ("en", "What does the wheel course cost?", "The wheel course has six evenings.", "It costs €180 per person."),
        ("en", "What time does the studio close?", "The studio opens at 9:00.", "The studio closes at 18:00."),
        ("en", "Could you send me your IBAN by Friday?", "Thanks.", "My IBAN is DE89 3704 0044 0532 0130 00."),
        ("en", "Do you ship to Austria?", "Thanks for asking.", "We ship to Austria and Switzerland."),
        ("de", "Wie lange dauert der Glasurbrand?", "Der Ofen ist neu.", "Der Glasurbrand dauert neun Stunden."),
        ("de", "Wo liegt der Ersatzschlüssel?", "Danke.", "Der Ersatzschlüssel liegt unter der Bank."),
        ("ru", "Подскажи, сколько стоит обжиг?", "Глина стоит 300 рублей.", "Обжиг стоит 900 рублей."),
        ("ru", "Когда начинается выставка?", "Всё в силе.", "Выставка начинается 20 марта."),
        ("uk", "Скільки дітей вміщує майстерня?", "Дякую.", "Майстерня вміщує 12 дітей."),
        ("uk", "Нагадайте адресу галереї?", "Дякую.", "Галерея на вул. Шевченка, 12."),
        ("he", "כמה עולה הסדנה?", "תודה על הפנייה.", "הסדנה עולה 200 שקלים."),
    ],
)
def test_sentence_that_answers_is_offered_and_is_not_in_the_draft(language, question, before, answer):
    made = outlined(question, own(f"{before} {answer}", language), language=language)
    assert made.offers == (OfferedAnswer(message="0", text=answer, gaps=tuple(gaps.find(made.wording.body))),)
    assert (answer in made.wording.body, made.written_from) == (False, ())


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("How much is the blue bowl?", "The green bowl costs €30."),
        ("How much is the blue bowl?", "The blue bowl is sold. The green bowl costs €30."),
        ("How much is the blue bowl?", "Shipping for the blue bowl is €6."),
        ("How much is shipping for the blue bowl?", "The blue bowl is €30."),
        ("How much is the wheel course?", "The wheel course has six evenings. Clay is €5."),
        ("How much is the vase?", "One vase is €20. The other vase is €45."),
        ("How much is the table?", "The chairs for the table cost €40."),
        ("How much is the fridge?", "The fridge repair costs €90."),
        ("How much is the vase?", "Maybe the vase will be €45."),
        ("How much is the vase?", "Is the vase €45?"),
        ("What is the amount of invoice 4410?", "Invoice 4411 is for €90."),
        ("What is the amount of the invoice?", "The invoice is for €90."),
        ("When does the fair start?", "The fair ends on 20 March."),
        ("When is the fair?", "The fair is tomorrow."),
        ("When is the fair?", "The fair is on 2 March."),
        ("When would the fair suit you?", "The fair is on 20 March."),
        ("Could you make the vase at the same price?", "The vase costs €45."),
        ("Is the vase ready yet?", "The vase is ready."),
        ("Is the wifi password long?", "The wifi password is Tr0ub4dor&3."),
    ],
)
def test_near_miss_is_not_offered(question, text):
    assert offered(question, own(text)) == []


def test_somebody_elses_words_are_quoted_and_never_stand_for_the_owners_details():
    hall = theirs("The concert starts at 19:30. Our phone number is +49 341 5550100.")
    assert offered("What time is the concert?", hall) == ["“The concert starts at 19:30.”"]
    assert offered("What is your phone number?", hall) == []
    assert offered("What is the IBAN for the concert?", theirs("Concert IBAN: DE89 3704 0044 0532 0130 00.")) == []


def test_askers_own_mail_is_no_answer():
    assert offered("What time is the concert?", theirs("The concert starts at 19:30.", TOM)) == []


def test_attachment_is_read():
    file = Document(filename="tickets.pdf", text="Birch Hall\n\nThe concert starts at 19:30.")
    assert offered("What time is the concert?", theirs("See the file.", documents=(file,))) == [
        "“The concert starts at 19:30.”"
    ]


def test_later_word_replaces_an_earlier_one_and_a_bare_correction_withdraws_it():
    first = own("The vase costs €45.", subject="Vase")
    assert offered("How much is the vase?", first, own("The vase costs €50.", on=2, subject="Re: Vase")) == [
        "The vase costs €50."
    ]
    assert offered("How much is the vase?", first, own("Sorry, make that €50.", on=2, subject="Oops")) == []


def test_two_strangers_who_disagree_cancel_each_other_but_not_the_owner():
    rivals = theirs("The concert starts at 19:30."), theirs("The concert starts at 20:00.", PRIYA)
    assert offered("What time is the concert?", *rivals) == []
    assert offered("What time is the concert?", *rivals, own("The concert starts at 19:00.")) == [
        "The concert starts at 19:00."
    ]


def test_each_question_gets_its_own_passage():
    made = outlined("How much is the vase? How tall is the vase?", own("The vase costs €45. The vase is 30 cm tall."))
    assert [(one.gaps, one.text) for one in made.offers] == [
        (("How much is the vase?",), "The vase costs €45."),
        (("How tall is the vase?",), "The vase is 30 cm tall."),
    ]


def test_another_language_is_read_only_through_translated_words():
    def embed(words):
        return [[float(word in ("завтрак", "breakfast")), float(word == "ужин")] for word in words]

    hall = theirs("Breakfast is at 7:30.")
    assert offered("Во сколько завтрак?", hall, language="ru", embed=embed) == ["«Breakfast is at 7:30.»"]
    assert offered("Во сколько ужин?", hall, language="ru", embed=embed) == []
    assert offered("Во сколько завтрак?", hall, language="ru") == []


def test_offer_of_a_draft_stored_by_the_first_release_is_kept():
    stored = {
        "envelope": {"sender": {"address": "mira@example.org"}, "to": [], "subject": ""},
        "wording": {"body": "[✎ Is it big?]", "author": "outline", "language": "en", "tone": "casual"},
        "earlier_answer": {"message": "7", "text": "It is.", "gaps": ["Is it big?"]},
    }
    reply = Reply.model_validate_json(json.dumps(stored))
    assert ([one.text for one in reply.open_offers], reply.questions) == (["It is."], ["Is it big?"])
