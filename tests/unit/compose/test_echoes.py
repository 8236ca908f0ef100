import pytest

from mailwright.compose import model_checks
from mailwright_core.text.language import detect
from tests.unit.compose.briefs import brief, mail

PLAN = "Could you send me the floor plan of the new office?"


def is_echo(question, body):
    return any(
        caution.kind == "echo"
        for caution in model_checks.added_to([], body, brief(mail(question, language=detect(question)[0])))
    )


@pytest.mark.parametrize(
    ("question", "body"),
    [
        (PLAN, "Hi Tom,\n\nThank you for your message. Could I send you the office's floor plan?\n\nBest,\nMira"),
        (PLAN, "You are asking whether I can send you the floor plan."),
        (f"Is it big? {PLAN}", "It is big. Can you send me the new office's floor plan?"),
        ("Did the invoice reach you?", "I was wondering if the invoice reached you?"),
        ("Kommst du?", "Hallo Tom,\n\nKommst du?\n\nViele Grüße\nMira"),
        ("Wann können Sie mir den Vertrag schicken?", "Wann kann ich Ihnen den Vertrag zusenden?"),
        ("Когда ты пришлёшь мне договор аренды?", "Когда я пришлю тебе договор аренды?"),
        ("Скільки коштує ваш майстер-клас?", "Ви питаєте, скільки коштує мій майстер-клас."),
        ("מתי תוכלי לשלוח לי את החוזה?", "מתי אוכל לשלוח לך את החוזה?"),
    ],
)
def test_question_given_back_in_other_words_is_an_echo(question, body):
    assert is_echo(question, body)


@pytest.mark.parametrize(
    ("question", "body"),
    [
        (PLAN, "I will send you the floor plan of the new office."),
        (PLAN, "Which floor plan of the new office do you need?"),
        (PLAN, "You asked for the floor plan of the new office. It hangs in the hall."),
        (PLAN, "You asked for the floor plan: [✎ where is it?]"),
        ("Can we meet at the studio on Friday?", "Can we meet at the studio on Monday?"),
        ("How are you?", "Fine, thanks. How are you?"),
        ("Ты придёшь на выставку?", "Да. А ты придёшь на выставку?"),
        ("Выставка в пятницу?", "Выставка в пятницу."),
    ],
)
def test_answer_or_question_of_the_owners_own_is_no_echo(question, body):
    assert not is_echo(question, body)
