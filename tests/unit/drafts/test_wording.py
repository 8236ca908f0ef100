import pytest

from mailwright_core.drafts.checks import other_language, tidy
from tests.unit.drafts.checking import cautions

LETTERS = {
    "en": "Hello Nora,\n\nThank you, that suits me and I will bring the keys.\n\nBest regards,\nIvo",
    "de": "Hallo Nora,\n\ndanke, das passt mir gut und ich bringe die Schlüssel mit.\n\nViele Grüße\nIvo",
    "ru": "Здравствуйте, Нора!\n\nСпасибо, мне это подходит, и я принесу ключи.\n\nС уважением,\nИво",
    "uk": "Добрий день, Норо!\n\nДякую, мені це підходить, і я принесу ключі.\n\nЗ повагою,\nІво",
    "he": "שלום נורה,\n\nתודה, זה מתאים לי ואני אביא את המפתחות.\n\nבברכה,\nאיבו",
}
LETTER = LETTERS["en"]


@pytest.mark.parametrize("written", LETTERS)
@pytest.mark.parametrize("intended", LETTERS)
def test_letter_passes_only_in_its_own_language(written, intended):
    assert cautions(LETTERS[written], language=intended) == (
        {} if written == intended else {"wrong_language": intended}
    )
    assert other_language(LETTERS[written], intended) == (None if written == intended else written)


@pytest.mark.parametrize(
    "body",
    [
        "OK",
        "Danke, Microsoft Teams Premium!",
        'Siehe "how to reset the device at home".',
        "Ja. [✎ what time is good for you?]",
    ],
)
def test_short_replies_names_quotations_and_gaps_have_no_language(body):
    assert other_language(body, "de") is None


def test_russian_words_are_named_even_when_spelt_with_shared_letters():
    body = "Дякую, я отримав ваші документы і сейчас перевірю, чи є там інформація, если треба."
    assert cautions(body, "Я надіслала документи.", language="uk") == {"russian_words": "документы, сейчас, если"}


def test_name_may_keep_its_russian_spelling():
    assert not cautions("Дякую, це підтвердить пан Крылов.", language="uk", seen=["Олег Крылов"])


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        (LETTER.replace("Ivo", "[Your Name]"), "[Your Name]"),
        (f"Subject: Keys\n\n{LETTER}", "Subject: Keys"),
        (f"Sure! Here is the draft:\n\n{LETTER}", "Sure! Here is the draft:"),
        (f"```\n{LETTER}\n```", "```"),
        (f"{LETTER}\n\nNote: I kept it short.", "Note: I kept it short."),
    ],
)
def test_leftover_is_named(body, detail):
    assert cautions(body) == {"leftover": detail}


@pytest.mark.parametrize(
    "wrapping",
    [
        "Subject: Re: Keys\n\n{}",
        "Here's a reply:\n\n---\n{}\n---",
        "```text\n{}\n```",
        '"{}"',
        "Вот черновик:\n```\nТема: Ключи\n{}\n```",
    ],
)
def test_tidy_takes_off_the_wrapping(wrapping):
    assert tidy(wrapping.format(LETTER)) == LETTER


def test_long_sentence_under_the_name_is_a_note_unless_it_is_a_postscript_or_the_signature():
    line = "The tone of this is friendly and it confirms the meeting as you asked."
    assert cautions(f"{LETTER}\n\n{line}") == {"leftover": line}
    assert not cautions(f"{LETTER}\n\nP.S. {line}")
    assert not cautions(f"{LETTER}\n\n{line}", seen=[f"Ivo\n{line}"])


def test_tidy_makes_gaps_of_placeholders():
    assert tidy("Am [Datum] um {{time}}.") == "Am [✎ Datum] um [✎ time]."


@pytest.mark.parametrize(
    "body",
    [
        '"Yes" is what I said, not "no"',
        "Here is the draft of the contract:\n\nThe tenant pays.",
        "See [1], a[name], [INFO] and [this link](https://example.org). [✎ your date]",
        "Run this:\n```\nmake\n```\nThen restart.",
    ],
)
def test_tidy_leaves_the_reply_itself_alone(body):
    assert tidy(body) == body


@pytest.mark.parametrize(
    "body", ["I will send it to the", "Yes. I will bring all the docum", "Fine, [✎ whi", "Hello Nora,\n\nYes,", ""]
)
def test_text_that_breaks_off_is_noticed(body):
    assert "cut_off" in cautions(body)


@pytest.mark.parametrize(
    "body", ["sounds good see you there", "Yes. See you there 🙂", "Fine by me.\n\nIvo", "Fine. [✎ when]"]
)
def test_informal_ending_is_no_break(body):
    assert "cut_off" not in cautions(body)


def test_fourth_paragraph_is_too_long_unless_the_mail_calls_for_it():
    def letter(paragraphs):
        return "Hello Nora,\n\n" + "This is what I think of it.\n\n" * paragraphs + "Best regards,\n\nIvo"

    assert "too_long" not in cautions(letter(3))
    assert "too_long" in cautions(letter(4))
    assert "too_long" not in cautions(letter(4), asks=["Why?"] * 4)
    assert "too_long" not in cautions(letter(4), letter(5))


ASKS = ["Can you bring the keys?", "What does the parking cost?"]


@pytest.mark.parametrize(
    ("body", "asks", "left"),
    [
        ("Yes, that works.", ASKS[:1], None),
        ("Thank you for your message.", ASKS[:1], ASKS[0]),
        ("Thank you for your message. I will bring the keys.", ASKS, ASKS[1]),
        ("I will bring the keys. It is free.", ASKS, None),
        ("I will bring the keys. [✎ Preis fürs Abstellen]", ASKS, None),
        ("Yes to both.", ASKS, None),
    ],
)
def test_ask_is_named_only_when_nothing_could_answer_it(body, asks, left):
    assert cautions(body, asks=asks).get("unanswered") == left
