from datetime import UTC, datetime

import pytest

from mailwright_core import gaps
from mailwright_core.mail.message import Attachment
from mailwright_core.reply import Caution
from tests.unit.compose.letters import PRIYA, TOM, answered, brief, mail, outlined, sent

QUESTION = "Are the blue mugs safe in the dishwasher?"
ANSWER = "Yes, they are stoneware and take no harm."


def reply(new=QUESTION, old=QUESTION, answer=ANSWER, sender=PRIYA, language="en", scores=(), **answer_fields):
    earlier = sent(answer, **{"language": language} | answer_fields)
    related = answered(mail(old, language=language), earlier, *scores)
    return outlined(brief(mail(new, sender, language=language), related=[related]))


def is_reused(**case):
    wording, cautions = reply(**case)
    assert bool(cautions) != bool(gaps.find(wording.body))
    return bool(cautions)


@pytest.mark.parametrize(
    "letter",
    [
        f"Hi Tom,\n\n{ANSWER}\n\nBest,\nMira",
        f"Hi Tom, {ANSWER}\nThanks, Mira",
        f"Tom -\n{ANSWER}\n\n- Mira",
        f"Dear Mr. Baker,\n{ANSWER}\n\nKind regards\n\nMira Adler\nAdler Pottery\n+49 341 5550100",
        f"{ANSWER}\n-- \nMira Adler, potter",
        f"{ANSWER}\n\nThanks!\nMira",
        f"{ANSWER}\n\nHappy sipping,\nMira",
    ],
)
def test_answer_is_reused_in_a_new_frame_and_says_whose_it_was(letter):
    wording, cautions = reply(answer=letter)
    assert wording.body == f"Hello Priya,\n\n{ANSWER}\n\nBest regards,\nMira Adler"
    assert cautions == (Caution(kind="earlier_answer", detail="Tom Baker"),)


@pytest.mark.parametrize(
    ("language", "old", "new", "answer"),
    [
        ("en", QUESTION, "Could you tell me if the blue mug is dishwasher safe?", ANSWER),
        (
            "de",
            "Sind die blauen Tassen spülmaschinenfest?",
            "Sind die blauen Tassen eigentlich spülmaschinenfest?",
            "Ja, das Steinzeug verträgt die Maschine gut.",
        ),
        (
            "ru",
            "Синие кружки можно мыть в машине?",
            "Подскажите, можно ли мыть синие кружки в машине?",
            "Да, керамике машина совсем не вредит.",
        ),
        (
            "uk",
            "Сині горнята можна мити в машині?",
            "Підкажіть, чи можна мити сині горнята в машині?",
            "Так, кераміці машина зовсім не шкодить.",
        ),
        ("he", "אפשר להכניס את הספלים למדיח?", "האם אפשר להכניס את הספלים למדיח?", "כן, המדיח לא מזיק להם בכלל."),
    ],
)
def test_politeness_and_word_order_do_not_make_another_question(language, old, new, answer):
    assert is_reused(language=language, old=old, new=new, answer=answer)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (QUESTION, "Are the red mugs safe in the dishwasher?"),
        (QUESTION, "Are the blue mugs not safe in the dishwasher?"),
        ("What do 20 blue mugs weigh?", "What do 30 blue mugs weigh?"),
        ("I want 20. What do blue mugs weigh?", "I want 30. What do blue mugs weigh?"),
        ("When is the wheel class held?", "Where is the wheel class held?"),
        ("Is there a bus from the station to the studio?", "Is there a bus to the station from the studio?"),
        ("I mean the Leeds shop. Is there parking nearby?", "I mean the York shop. Is there parking nearby?"),
        ("Does Anna teach Jonas the wheel?", "Does Jonas teach Anna the wheel?"),
        ("Can you confirm?", "Can you confirm?"),
        ("Is the studio open on Friday?", "Is the studio open on Friday?"),
        (f"{QUESTION} Do they stack well?", QUESTION),
    ],
)
def test_similar_question_is_not_the_same(old, new):
    assert not is_reused(old=old, new=new, sender=TOM, scores=(0.99, 1.0))


def test_same_words_in_a_mail_about_something_else_do_not_count():
    assert not is_reused(scores=(0.3, 0.9))
    assert not is_reused(scores=(None, 0.1))
    assert is_reused(scores=(None, 0.6))


@pytest.mark.parametrize(
    "case",
    [
        {"answer": "Yes, fine."},
        {"answer": ""},
        {"answer": f"Tommo\n\n{ANSWER}"},
        {"answer": f"{ANSWER}\n\nMA"},
        {"answer": "I'll ask the supplier about that."},
        {"answer": "I can tell you more tomorrow morning."},
        {"answer": "The test results come on 12 March."},
        {"answer": "Which of the blue ones do you mean?"},
        {"answer": "They are safe up to [✎ degrees] in any machine."},
        {"answer": "It is all in the attached leaflet."},
        {"attachments": (Attachment(filename="care.pdf", content_type="application/pdf", size=1),)},
    ],
)
def test_answer_that_does_not_stand_alone_is_not_reused(case):
    assert not is_reused(sender=TOM, **case)


def test_answer_in_another_language_is_not_reused():
    related = answered(mail(QUESTION), sent("Ja, das Steinzeug verträgt die Maschine gut.", language="de"))
    assert outlined(brief(mail(QUESTION), related=[related]))[1] == ()


@pytest.mark.parametrize(
    "detail",
    [
        "Ring me on 0341 555 0100.",
        "The door code is tulip.",
        "Write to jo@example.com about it.",
        "I only charged €12.",
        "See https://example.com/share?key=abc for more.",
        "I live at 4 Mill Lane.",
        "Do not worry, Tom.",
        "Your order was a special one.",
    ],
)
def test_personal_details_go_only_to_the_person_they_were_written_to(detail):
    assert is_reused(answer=f"{ANSWER} {detail}", sender=TOM)
    assert not is_reused(answer=f"{ANSWER} {detail}", sender=PRIYA)


def test_question_about_the_senders_own_affairs_differs_for_each_sender():
    question = "Which glaze is on my teapot?"
    assert not is_reused(old=question, new=question)


def test_new_question_beside_the_old_one_keeps_its_gap():
    wording, _ = reply(new=f"{QUESTION} Do they stack well?")
    assert f"{ANSWER}\n\n[✎ Do they stack well?]" in wording.body


def test_latest_answer_wins():
    old = answered(mail(QUESTION), sent(ANSWER, date=datetime(2030, 1, 1, tzinfo=UTC)))
    new = answered(mail(QUESTION), sent("No, the new glaze turns dull there.", date=datetime(2031, 1, 1, tzinfo=UTC)))
    assert "new glaze" in outlined(brief(mail(QUESTION), related=[old, new]))[0].body


def test_answer_is_not_repeated_within_its_own_thread():
    related = answered(mail(QUESTION), sent(ANSWER))
    assert outlined(brief(mail(QUESTION), related=[related], thread=[related.answer]))[1] == ()


WHO = {
    "en": "Who teaches the evening wheel class?",
    "de": "Wer leitet den Drehkurs am Abend?",
    "ru": "Кто ведёт вечерний курс керамики?",
    "uk": "Хто веде вечірній курс кераміки?",
    "he": "מי מעביר את חוג הקדרות?",
}


@pytest.mark.parametrize(
    ("language", "answer"),
    [
        ("en", "The class is taught by Anna Berg because Jonas Weber is in rehab."),
        ("en", "Xiomara teaches it, and does it well."),
        ("en", "A stand-in, as the teacher is in rehab."),
        ("de", "Den Kurs leitet Wiebke Quist mit viel Geduld."),
        ("de", "Den Kurs leitet Jonas mit viel Geduld."),
        ("de", "Den Kurs leitet Frau Quist mit viel Geduld."),
        ("ru", "Этот курс ведёт Злата, и очень хорошо."),
        ("uk", "Мирослава веде цей курс, і дуже добре."),
        ("he", "את החוג מעביר יוסי כהן בסבלנות."),
        ("he", "את החוג מעבירה גברת אשכנזי בסבלנות."),
    ],
)
def test_answer_about_a_third_person_goes_to_nobody_else(language, answer):
    case = {"language": language, "old": WHO[language], "new": WHO[language], "answer": answer}
    assert is_reused(sender=TOM, **case)
    assert not is_reused(sender=PRIYA, **case)


def test_owner_is_no_third_person():
    assert is_reused(old=WHO["en"], new=WHO["en"], answer="It is taught by Mira Adler in person.")


def test_answer_that_went_to_someone_else_is_not_the_askers_own():
    assert not is_reused(answer=f"{ANSWER} I only charged €12.", sender=TOM, to=PRIYA)
