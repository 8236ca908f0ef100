"""What must not reach a model or a card does not, however the mail is cut up on its way."""

from email import message_from_bytes, policy
from types import SimpleNamespace

import pytest
from sqlalchemy import update

from mailwright.compose import brief_loader, summary
from mailwright.compose.answers import excerpts
from mailwright.compose.brief import ContextMail
from mailwright.ingest import excluding
from mailwright.notify.views import card_text
from mailwright.send import attempt
from mailwright_core.db import schema
from mailwright_core.drafts.contexts import Match
from mailwright_core.mail.parse import parse
from mailwright_core.messages import exclusions, indexing, messages
from mailwright_core.privacy import SECRET_MARK, Masker
from mailwright_core.questions.answer import Passage
from tests.integration.compose.studio import PRIYA

REPLY = "Hello Tom,\n\nI will look into it.\n\nBest regards,\nMira"
QUOTE = "Mira, what do you think?\n\nOn Mon, 4 Mar 2024, {} wrote:\n> They will settle at 48000 euros."


@pytest.mark.parametrize(
    ("subject", "text", "secret"),
    [
        ("Your verification code", "{}\n\nIt expires in ten minutes.", "482913"),
        ("Ihre PIN", "Hallo Mira,\n\nhier ist sie: {}", "4829"),
        ("Password for the zip file", "{}", "Xk29abcQ77"),
        ("Password for the zip file", "{}", "sunshine"),
        ("Пароль от архива", "Привет!\n\nВот он: {}", "Xk29abcQ77"),
        ("Hi", "Hi Mira,\n\nYour password:\n{}\n\nTom", "Xk29abcQ77"),
        ("Hi", "Hi Mira,\n\nThe login code is:\n{} - can you enter it for me?\n\nTom", "482913"),
    ],
)
async def test_a_secret_stays_only_in_the_original(studio, subject, text, secret):
    message = studio.receive(text.format(secret), subject=subject)
    assert (message.mail.subject, message.mail.new_text) == (subject, text.format(SECRET_MARK))
    assert secret.encode() in studio.write(messages.original, message)
    blocks = studio.write(
        card_text.whole, message, studio.write(studio.home.assessor.assess, message), await studio.propose(message)
    )
    assert secret not in f"{message.mail.text} {message.mail.asks} {blocks}"


def test_a_discount_code_stays(studio):
    assert studio.receive("482913", subject="Your discount code").mail.new_text == "482913"


async def test_a_forward_has_the_text_as_it_came(studio):
    message = studio.receive("Password: Xk29abcQ77")
    reply = (await studio.propose(message)).model_copy(update={"kind": "forward"})
    raw = studio.write(attempt._build, SimpleNamespace(reply=reply, owner=studio.owner), message, "1@example.org")
    assert "Password: Xk29abcQ77" in message_from_bytes(raw, policy=policy.default).get_body().get_content()


def test_a_summary_and_an_ask_keep_a_number_with_its_label(studio):
    text = "Password:\nXk29abcQ77\n\nPassport number:\n\n533380006\n\nThat is all that I have."
    mail = studio.receive(text).mail
    points = Masker("").mask(summary.extracted([ContextMail("1", mail, own=False)]))
    assert points == "[EMAIL_1], 2024-03-04: Passport number: [ID_1]"
    asks = studio.receive("My passport number is:\n533380006 - can you enter it?").mail.asks
    assert asks == ("My passport number is: 533380006 - can you enter it?",)


async def test_a_passage_takes_its_label_along(studio):
    found, new = studio.receive("Passport number:\n\n533380006 is mine."), studio.receive("Hello")
    match = Match(message=found.id, answer=None, start=18, end=36, similarity=None, overlap=1)
    context = (await studio.context(new)).model_copy(update={"related": [match]})
    assert studio.write(brief_loader.brief_for, new, context, "").related[0].passage == found.mail.new_text


def test_an_excerpt_does_not_end_inside_a_card_number(studio):
    message = studio.receive("word " * 139 + "4111 1111 1111 1111 and more")
    [excerpt] = studio.write(excerpts.of, studio.owner, [Passage(message=message.id, start=0, end=10)])
    assert Masker("").mask(excerpt.surroundings).endswith("word [CARD_1]")


async def test_an_answer_that_held_a_secret_is_not_given_again(studio):
    question = "Hello Mira,\n\nWhat is the wifi password of the studio?"
    asked = studio.receive(question, PRIYA)
    studio.send("Hello Priya,\n\nThe wifi password of the studio is Xk29abcQ77.\n\nMira", PRIYA, answering=asked.mail)
    assert SECRET_MARK not in (await studio.propose(studio.receive(question, day=9))).wording.body


@pytest.mark.parametrize(
    ("author", "headers", "is_sent"),
    [
        ("Dr Kahn <Kahn@lawfirm.example>", {}, False),
        ("Dr Kahn <kahn@lawfirm.example>", {"subject": "Fwd: Settlement"}, False),
        ("Dr Kahn", {"Cc": "kahn@lawfirm.example"}, False),
        (PRIYA, {}, True),
    ],
)
async def test_an_excluded_sender_is_not_quoted_to_a_model(studio, author, headers, is_sent):
    studio.write(exclusions.add, studio.owner, "lawfirm.example")
    model = studio.model(REPLY)
    await studio.propose(studio.receive(QUOTE.format(author), **headers))
    assert "what do you think?" in model.requests[0]
    assert ("48000" in model.requests[0]) == is_sent


async def test_a_reply_to_a_forward_of_an_excluded_sender_keeps_its_subject(studio):
    studio.receive("Hello", "Dr Sabine Kahn <sk@lawfirm.example>")
    text = "Can you look?\n\nFrom: Kahn, Sabine\nSent: 4 March 2024 10:00\nTo: Tom\nSubject: Divorce\n\n48000 euros."
    forward = studio.receive(text, subject="FW: Divorce")
    studio.write(excluding.exclude, studio.owner, "lawfirm.example")
    model, message = studio.model(REPLY), studio.write(messages.get, studio.owner, forward.id)

    assert (await studio.propose(message)).envelope.subject == "Re: FW: Divorce"
    assert not any(word in f"{model.requests} {message.mail}" for word in ("Divorce", "48000"))
    assert studio.write(excluding.readmit, studio.owner, "lawfirm.example")
    assert studio.write(messages.get, studio.owner, forward.id).mail == forward.mail
    assert studio.write(exclusions.of_owner, studio.owner) == exclusions.Excluded(frozenset())


def test_mail_that_an_older_release_stored_loses_its_secrets_when_it_is_read(studio):
    message = studio.receive("The wifi password is correct horse battery staple.")
    older = parse(studio.write(messages.original, message)).model_dump_json()
    studio.write(lambda tx: tx.execute(update(schema.messages).values(mail=older)))
    document = indexing.document(studio.write(messages.get, studio.owner, message.id))
    assert document.text == f"The wifi password is {SECRET_MARK}."


async def test_an_id_number_that_a_summary_repeats_without_its_label_is_masked(studio):
    letter = ContextMail("1", studio.receive("My passport number is 533380006.").mail, own=False)
    written = await summary.written([letter], studio.model({"points": ["Tom gave 533380006."]}), 1000)
    assert "533380006" not in Masker("").mask(written)
