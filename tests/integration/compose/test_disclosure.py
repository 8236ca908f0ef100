"""What a card says about details that its recipients never saw."""

import pytest

from mailwright.compose.evidence import accepted_text
from mailwright.notify.views import card_text
from mailwright_core import clock
from mailwright_core.actions.base import ChatConfig, ChatContext
from mailwright_core.actions.quick_changes import ReuseAnswer
from mailwright_core.learning import lessons
from mailwright_core.mail.message import Address
from mailwright_core.owners import owners
from mailwright_core.workflows import revisions
from tests.integration.compose.studio import PRIYA, TOM, warnings

SECRETS = {
    "en": ("Is there a place in the glaze course?", "Yes, Jonas has cancer and is in hospital."),
    "de": ("Ist im Glasurkurs noch ein Platz frei?", "Ja, weil Jonas Weber mit Krebs im Krankenhaus liegt."),
    "ru": ("Есть ли ещё место на курсе глазури?", "Да, потому что Ольга беременна и отказалась."),
    "uk": ("Чи є ще місце на курсі глазурі?", "Так, воно є, бо Тарас у лікарні."),
    "he": ("יש עוד מקום בסדנת הזיגוג?", "כן, כי יוסי כהן מאושפז עם סרטן."),
}
in_each_language = pytest.mark.parametrize(("question", "secret"), SECRETS.values(), ids=SECRETS)


async def flagged_for_a_copy(studio, message, body):
    studio.model(body)
    reply = await studio.propose(message)
    assert not reply.warns_of("unseen_details")
    copied = reply.with_copies(Address(address="priya@example.net"))
    return warnings(studio.write(revisions.revise, message, copied).reply).get("unseen_details")


@in_each_language
async def test_repeated_mail_is_flagged_and_stays_so_after_a_rewrite(studio, question, secret):
    studio.receive(f"{question} {secret}", PRIYA)
    studio.model(secret)
    message = studio.receive(question)
    reply = await studio.propose(message)
    rewritten = await studio.composer.rewrite(message, studio.owner, reply, "warmer")
    assert warnings(reply)["unseen_details"] == warnings(rewritten)["unseen_details"] == f"“{secret}”"


async def test_only_the_flagged_sentence_is_not_let_stand_and_translation_keeps_the_caution(studio):
    question, secret = SECRETS["en"]
    studio.receive(f"{question} {secret}", PRIYA)
    long = f"Yes, Jonas has cancer,\nand is in hospital, {'and so on, ' * 9}sadly."
    studio.model(f"Yes, bring an apron. {long} See you.", "Ja, er ist leider schwer erkrankt und kommt nicht.")
    message = studio.receive(question)
    reply = await studio.propose(message)
    assert accepted_text(reply).split() == ["Yes,", "bring", "an", "apron.", "See", "you."]
    german = await studio.composer.restyle(message, reply, language="de")
    assert warnings(german)["unseen_details"] == warnings(reply)["unseen_details"]


@in_each_language
async def test_copy_is_checked_against_lessons(studio, question, secret):
    lesson = lessons.Lesson(clock.new_id(), studio.owner, None, "tom@example.com", "fact", "k", secret, clock.now())
    studio.write(lessons.put, lesson)
    assert await flagged_for_a_copy(studio, studio.receive(question), secret) == f"“{secret}”"


@in_each_language
async def test_copy_is_checked_against_style_samples(studio, question, secret):
    studio.send(secret, subject="News")
    studio.configure(related_for_short_thread=0)
    assert await flagged_for_a_copy(studio, studio.receive(question), secret) == f"“{secret}”"


@in_each_language
async def test_copy_is_checked_against_the_summarised_part_of_a_thread(studio, question, secret):
    message = studio.receive(secret)
    for _ in range(7):
        message = studio.receive(question, answering=message.mail)
    assert await flagged_for_a_copy(studio, message, secret) == f"“{secret}”"


async def test_copy_may_see_the_owners_signature_but_not_a_postscript(studio):
    closing = "Best regards,\nMira Adler\nAdler Pottery\n+49 341 5550100"
    studio.send(f"Hello Tom,\n\nThe parcel is on its way.\n\n{closing}\n\nPS: a mug is 11 euros for you.")
    body = f"Hello Tom,\n\nIt comes to 11 euros.\n\n{closing}"
    assert await flagged_for_a_copy(studio, studio.receive("What does a mug cost?"), body) == "11 euros"


COTTAGE, KEY = "How do guests get into the cottage?", "The spare key lies under the blue flower pot."
UNSEEN = "Draws on mail that these recipients never saw:\n• Mar 4, 2024, you to Tom Baker: Re: Cottage"


def ask_what_tom_asked(studio, sender=PRIYA, text=COTTAGE):
    studio.send(KEY, TOM, answering=studio.receive(COTTAGE, TOM, subject="Cottage").mail)
    return studio.receive(text, sender, subject="The cottage", day=9)


def on_the_card(studio, reply):
    return studio.write(card_text.warnings, studio.owner, reply)


def tap(tx, draft):
    ChatContext.begin(tx, owners.get(tx, draft.owner), ChatConfig(0, True, None), "chat").perform(ReuseAnswer.of(draft))
    return revisions.current(tx, draft)


async def test_passages_enter_at_one_tap_and_their_unseen_source_is_named(studio):
    price, size = "The tall vase costs €45.", "The tall vase is 30 cm high."
    studio.send(f"{price} Jonas is ill. {size}", TOM, subject="Vase")
    message = studio.receive("How much is the tall vase? What size is the tall vase?", PRIYA, subject="Vase", day=9)
    draft = studio.write(revisions.revise, message, await studio.propose(message))
    card = "\n".join(block.text for block in studio.write(card_text.of_draft, draft))
    assert (f"(you to Tom Baker, Mar 4, 2024):\n{price}" in card, price in draft.reply.wording.body) == (True, False)

    used = studio.write(tap, draft).reply
    assert (f"\n{price}\n\n{size}\n" in used.wording.body, "Jonas" in used.wording.body) == (True, False)
    assert on_the_card(studio, used) == [UNSEEN.replace("Re: Cottage", "Vase")]
    copied = studio.write(revisions.revise, message, used.with_copies(Address(address="omar@example.net"))).reply
    assert "€45" in warnings(copied)["unseen_details"]


async def test_answer_to_someone_else_enters_the_draft_only_at_a_tap(studio):
    message = ask_what_tom_asked(studio, text=f"{COTTAGE} Is there a sauna?")
    reply = await studio.composer.restyle(message, await studio.propose(message), tone="formal")
    assert (KEY in reply.wording.body, reply.offers[0].text, on_the_card(studio, reply)) == (False, KEY, [])

    used = studio.write(tap, studio.write(revisions.revise, message, reply)).reply
    assert (KEY in used.wording.body, used.gaps, used.open_offers) == (True, ["Is there a sauna?"], [])
    assert on_the_card(studio, used) == [UNSEEN]


async def test_reused_answer_is_named_once_a_copy_goes_to_someone_else(studio):
    reply = await studio.propose(ask_what_tom_asked(studio, TOM))
    assert (KEY in reply.wording.body, reply.can_be_sent, UNSEEN in on_the_card(studio, reply)) == (True, True, False)
    assert UNSEEN in on_the_card(studio, reply.with_copies(Address(address="priya@example.net")))


async def test_source_is_named_however_a_model_retells_it_and_until_the_text_is_replaced(studio):
    message = ask_what_tom_asked(studio)
    studio.model("Look beneath that azure planter, and [✎ anything else?]", "Schau unter dem Blumentopf nach, bitte.")
    reply = await studio.propose(message)
    assert on_the_card(studio, reply) == [UNSEEN]
    assert on_the_card(studio, reply.with_answer("enjoy.", "anything else?")) == [UNSEEN]
    assert on_the_card(studio, reply.with_typed("Look beneath that azure planter, please.")) == [UNSEEN]
    assert UNSEEN in on_the_card(studio, await studio.composer.restyle(message, reply, language="de"))
    assert on_the_card(studio, reply.with_typed("I will let you in myself.")) == []


async def test_mail_that_the_recipient_has_seen_is_not_named(studio):
    message = ask_what_tom_asked(studio, TOM)
    studio.model(KEY)
    assert on_the_card(studio, await studio.propose(message)) == []
