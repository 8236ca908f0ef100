import pytest

from mailwright_core.drafts.checks.gists import is_sound
from mailwright_core.mail.message import Address
from tests.support.letters import parsed

ASKING = "Could we move the delivery to Friday? And have you paid invoice 88?"


def mail(text=ASKING, sender="Nora Quill"):
    to = (Address(name="Ivo Marsh", address="ivo@example.org"),)
    return parsed(text, sender=Address(name=sender, address="nora@example.net"), to=to)


@pytest.mark.parametrize(
    ("language", "gist"),
    [
        ("en", "Nora wants to move the delivery to Friday."),
        ("en", "Nora asks whether you have paid invoice 88."),
        ("en", "Asks you to confirm Friday and to pay."),
        ("en", "Delivery on Friday?"),
        ("en", "Nora sent a question about the invoice."),
        ("de", "Nora fragt, ob du die Rechnung 88 bezahlt hast."),
        ("de", "Nora möchte die Lieferung auf Freitag verschieben."),
        ("ru", "Nora Quill спрашивает, оплачен ли счёт 88."),
        ("ru", "Нора просит перенести доставку на пятницу."),
        ("uk", "Нора питає, чи ви сплатили рахунок 88."),
        ("he", "נורה שואלת אם חשבונית 88 שולמה."),
    ],
)
def test_gist_that_tells_what_is_asked_is_sound(language, gist):
    assert is_sound(gist, mail(), language)


@pytest.mark.parametrize(
    ("language", "gist"),
    [
        ("en", ""),
        ("en", " … "),
        ("en", "Nora bittet um eine Lieferung am Freitag."),
        ("de", "Nora wants delivery on Friday."),
        ("uk", "Нора просит перенести доставку, если это возможно."),
        ("he", "Asks about the invoice."),
        ("en", "Delivery on [✎ which day?]"),
        ("en", "[Sender] asks about the invoice."),
        ("en", "Nora asks about {topic}."),
        ("en", "The owner agreed to move the delivery."),
        ("en", "Ivo accepts Friday for the delivery."),
        ("en", "You have already paid invoice 88."),
        ("en", "Invoice 88 was paid."),
        ("de", "Der Inhaber hat der Lieferung am Freitag zugestimmt."),
        ("de", "Du stimmst dem Termin am Freitag zu."),
        ("ru", "Владелец согласился перенести доставку."),
        ("uk", "Ви погодилися перенести доставку."),
        ("he", "הבעלים הסכים להזיז את המשלוח."),
    ],
)
def test_gist_in_another_language_with_a_gap_or_with_an_invented_deed_is_unsound(language, gist):
    assert not is_sound(gist, mail(), language)


@pytest.mark.parametrize(
    ("text", "sound"),
    [
        ("You have paid invoice 88 twice.", True),
        ("Wir haben Ihre Zahlung erhalten.", True),
        ("I have paid invoice 88.", False),
        ("If you have paid, ignore this.", False),
    ],
)
def test_owners_deed_is_sound_only_if_the_mail_reports_it(text, sound):
    assert is_sound("You paid invoice 88.", mail(text), "en") is sound


def test_name_in_another_alphabet_does_not_change_the_language():
    assert is_sound("Катя Соколова wants the address.", mail("Где это?", "Катя Соколова"), "en")
