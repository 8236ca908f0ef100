import pytest

from mailwright_core.drafts.checks import KnownTexts, of_written
from tests.unit.drafts.checking import TODAY, cautions, mail_saying

# A claim, then a question about it, a demand for it, and a source.
CASES = {
    "en": (
        "The invoice was paid yesterday.",
        "Was the invoice paid?",
        "Please make sure the invoice is paid.",
        "I paid the invoice.",
    ),
    "de": (
        "Die Miete habe ich überwiesen.",
        "Haben Sie die Miete überwiesen?",
        "Die Miete muss überwiesen werden.",
        "Die Miete ist bezahlt.",
    ),
    "ru": ("Я уже оплатил счёт.", "Вы оплатили счёт?", "Счёт должен быть оплачен.", "Счёт оплачен."),
    "uk": (
        "Я вже надіслала анкету.",
        "Ви надіслали анкету?",
        "Підтвердіть, що анкету надіслано.",
        "Анкету відправлено.",
    ),
    "he": ("כבר שילמתי את החשבונית.", "האם החשבונית שולמה?", "החשבונית טרם שולמה.", "החשבונית שולמה."),
}


@pytest.mark.parametrize("language", CASES)
def test_deed_needs_a_source_and_a_question_or_demand_is_none(language):
    claim, question, demand, source = CASES[language]
    assert cautions(claim, f"{question} {demand}", language=language)["unfounded"] == claim
    assert "unfounded" not in cautions(claim, question, language=language, seen=[source])


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("en", "I have sent the form."),
        ("en", "I've already cleaned the kiln, and will call you."),
        ("en", "The parcel is on its way."),
        ("en", "It was paid on [✎ which day?]."),
        ("de", "Der Vertrag wurde gestern unterschrieben."),
        ("de", "Ich habe den Ofen gestern gereinigt."),
        ("ru", "Документы отправлены."),
        ("uk", "Рахунок сплачено."),
        ("he", "שלחתי את הטופס."),
    ],
)
def test_deed_out_of_nowhere_is_flagged(language, body):
    assert "unfounded" in cautions(body, language=language)


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("en", "I received your message. I will pay once the invoice has been corrected."),
        ("en", "Thanks for the signed contract that you sent. I have not paid yet."),
        ("en", "I hope the parcel has arrived. Has it been paid?"),
        ("en", "As agreed, orders are shipped within a week. I have noted the date."),
        ("de", "Ich habe Ihre Nachricht erhalten und melde mich, sobald ich überwiesen habe."),
        ("de", "Die Rechnung ist noch nicht bezahlt. Ich habe mich sehr gefreut."),
        ("ru", "Спасибо, что прислали договор. Я проверю, оплачен ли счёт."),
        ("uk", "Дякую, що написали. Рахунок буде сплачено."),
        ("he", "קיבלתי את ההודעה. עדיין לא שילמתי."),
    ],
)
def test_ordinary_reply_reports_no_deed(language, body):
    assert "unfounded" not in cautions(body, language=language)


@pytest.mark.parametrize(
    ("body", "mail", "seen", "flagged"),
    [
        ("I have sent the form.", "I have sent you the form.", [], True),
        ("I have sent the passport.", "", ["I sent the photos."], True),
        ("I have paid.", "If you have already paid, ignore this.", [], True),
        ("I have paid.", "We have received your payment.", [], False),
        ("I received the contract.", "I have sent you the contract.", [], False),
        ("The kiln has been paid for.", "", ["Die Rechnung für den Brennofen ist vollständig bezahlt."], False),
    ],
)
def test_source_must_tell_of_the_same_deed(body, mail, seen, flagged):
    assert ("unfounded" in cautions(body, mail, seen=seen)) is flagged


@pytest.mark.parametrize(
    ("instruction", "flagged"),
    [
        ("please say that I paid", False),
        ("yes", False),
        ("скажи, что оплатил", False),
        ("shorter", True),
        ("not paid", True),
    ],
)
def test_owners_instruction_is_a_source(instruction, flagged):
    known = KnownTexts([instruction], [], TODAY, instruction)
    found = of_written("I have paid the rent.", "en", mail_saying("Did you pay?"), [], known)
    assert any(caution.kind == "unfounded" for caution in found) is flagged
