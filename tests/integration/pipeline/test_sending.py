"""Never twice, never lost."""

import asyncio
import threading

import pytest

from mailwright.notify.views import bounces
from mailwright.send import attempt
from mailwright_core.bus import deliveries
from mailwright_core.db import schema
from mailwright_core.db.database import DatabaseUnavailable
from mailwright_core.drafts import drafts
from mailwright_core.mailboxes.imap.outbox import SmtpOutbox
from mailwright_core.mailboxes.interface import Unreachable
from mailwright_core.owners import owners
from tests.support.letters import letter, read, text_of
from tests.support.waiting import eventually


def test_reply_is_threaded_and_filed_once(desk):
    first = letter(subject="AW: Re: Plan", to=desk.address)
    second = desk.receive(subject="AW: Re: Plan", answering=first)
    card = desk.phone.type("Here it is.", to=desk.card())
    desk.phone.tap(card, "Send")

    [copy] = eventually(lambda: desk.mailbox.messages("Sent"))
    [sent] = desk.smtp.received
    ancestors = [read(one)["Message-ID"] for one in (first, second)]
    assert copy == sent.raw
    assert (read(copy)["Subject"], read(copy)["In-Reply-To"]) == ("Re: Plan", ancestors[-1])
    assert read(copy)["References"].split() == ancestors
    desk.settle()
    assert len(desk.mailbox.messages("Sent")) == 1
    assert desk.mailbox.flags() == [set()]
    desk.phone.settled(card, "Sent")


def test_connection_lost_after_data_is_a_question_and_never_a_second_send(desk, either_database):
    card = desk.ready_card()
    first_send = card.buttons["Send"]
    desk.smtp.hang_up_at("dot")
    desk.phone.tap(card, "Send")
    question = desk.phone.sees("may or may not have gone out", "Send again")

    desk.phone.tap_data(card, first_send)
    desk.write(deliveries.make_due_now, desk.owner, "send.replies")
    desk.drain()
    assert len(desk.smtp.received) == 1
    assert (question.silent, card.buttons) == (False, {})

    desk.phone.tap(question, "Send again")
    desk.phone.settled(card, "Sent")
    assert len({read(one.raw)["Message-ID"] for one in desk.smtp.received}) == 1
    assert len(desk.smtp.received) == 2
    eventually(lambda: not question.buttons)


def test_owner_can_say_that_an_uncertain_reply_arrived(desk):
    card = desk.ready_card()
    desk.smtp.hang_up_at("dot")
    desk.phone.tap(card, "Send")
    desk.phone.tap(desk.phone.sees("may or may not", "It arrived"), "It arrived")
    assert eventually(lambda: desk.mailbox.messages("Sent")) == [desk.smtp.received[0].raw]


def test_its_copy_in_sent_ends_the_doubt(desk):
    card = desk.ready_card()
    desk.smtp.hang_up_at("dot")
    desk.phone.tap(card, "Send")
    question = desk.phone.sees("may or may not", "Send again")
    desk.mailbox.deliver(desk.smtp.received[0].raw, "Sent")
    desk.phone.settled(card, "Sent")
    eventually(lambda: not question.buttons)


def test_editing_an_uncertain_reply_warns_that_it_may_have_gone(desk):
    card = desk.ready_card()
    desk.smtp.hang_up_at("dot")
    desk.phone.tap(card, "Send")
    desk.phone.sees("may or may not")
    assert "may have been sent already" in desk.phone.type("Sorry, I will bring it on Monday.", to=card).text


def test_a_worker_that_dies_inside_a_send_leaves_a_question(desk, monkeypatch):
    send = SmtpOutbox.send

    async def send_and_die(outbox, outgoing, ticket, seconds):
        await send(outbox, outgoing, ticket, 60)
        raise asyncio.CancelledError

    monkeypatch.setattr(SmtpOutbox, "send", send_and_die)
    monkeypatch.setattr(attempt, "SEND_SECONDS", 1)
    monkeypatch.setattr(attempt, "GRACE_SECONDS", 0)
    desk.phone.tap(desk.ready_card(), "Send")
    desk.phone.sees("may or may not", "Send again")
    assert len(eventually(lambda: desk.smtp.received)) == 1


@pytest.mark.parametrize("step", ["MAIL", "DATA"])
def test_what_provably_was_not_accepted_is_tried_again(desk, step):
    card = desk.ready_card()
    desk.smtp.hang_up_at(step)
    desk.phone.tap(card, "Send")
    desk.phone.settled(card, "Sent")
    assert len(desk.smtp.received) == 1


def test_refused_recipient_is_reported(desk):
    desk.smtp.refuse("anna@example.net")
    desk.phone.tap(desk.ready_card(), "Send")
    assert "No such user here" in desk.phone.sees("was not sent", "Try again").text
    assert desk.smtp.received == []


def test_one_refused_recipient_of_two_is_named(desk):
    desk.smtp.refuse("bo@example.net")
    desk.phone.tap(desk.ready_card(cc="bo@example.net"), "Reply to all")
    desk.phone.tap(desk.phone.sees("Cc: bo@example.net", "Send"), "Send")
    assert "bo@example.net (550" in desk.phone.sees("was sent, but not to everyone").text
    assert [one.recipients for one in desk.smtp.received] == [["anna@example.net"]]


def test_wrong_smtp_password_is_reported_with_its_cure_and_a_new_tap_sends(desk):
    card = desk.ready_card()
    desk.smtp.allow(desk.address, "changed")
    desk.phone.tap(card, "Send")
    question = desk.phone.sees("mailwright account add", "Try again")

    desk.connect()
    desk.phone.tap(question, "Try again")
    assert text_of(eventually(lambda: desk.smtp.received)[0].raw) == "Here it is."


def bounce(desk):
    [sent] = eventually(lambda: desk.smtp.received)
    desk.mailbox.deliver(
        b"From: MAILER-DAEMON@example.org\r\nSubject: Undelivered Mail Returned to Sender\r\n"
        b"Content-Type: multipart/report; report-type=delivery-status; boundary=b\r\n\r\n"
        b"--b\r\n\r\nThe mailbox is full.\r\n"
        b"--b\r\nContent-Type: message/delivery-status\r\n\r\nReporting-MTA: dns; example.org\r\n\r\n"
        b"Final-Recipient: rfc822; anna@example.net\r\nAction: failed\r\nStatus: 5.2.2\r\n"
        b"--b\r\nContent-Type: message/rfc822\r\n\r\n" + sent.raw + b"\r\n--b--\r\n"
    )


def test_a_bounce_waits_for_the_terminal_where_there_is_no_chat(desk):
    card = desk.ready_card()
    desk.phone.tap(card, "Send")
    desk.phone.settled(card, "Sent")
    desk.write(lambda tx: tx.execute(schema.owners.update().values(chat=None)))
    bounce(desk)
    desk.settle()
    owner = desk.read(owners.get, desk.owner)
    [[heading, report]] = desk.write(bounces.unheard, owner)
    assert ("undeliverable" in heading.text, "The mailbox is full." in report.text) == (True, True)
    assert desk.write(bounces.unheard, owner) == []


def test_bounce_of_our_reply_is_reported_once(desk):
    desk.phone.tap(desk.ready_card(), "Send")
    bounce(desk)
    assert "Anna Berg" in desk.phone.sees("came back as undeliverable").text
    desk.settle()
    assert len(desk.phone.showing("The mailbox is full.")) == 1


def test_a_reply_that_was_corrected_while_its_send_hung_is_not_tried_again(desk, monkeypatch):
    send, may_fail = SmtpOutbox.send, threading.Event()

    async def hang_and_fail(*args):
        monkeypatch.setattr(SmtpOutbox, "send", send)
        await asyncio.to_thread(may_fail.wait, 60)
        raise Unreachable("The server did not answer.")

    monkeypatch.setattr(SmtpOutbox, "send", hang_and_fail)
    wrong = desk.ready_card("The price is 100.")
    desk.phone.tap(wrong, "Send")
    desk.phone.settled(wrong, "Sending")
    right = desk.phone.type("Sorry, the price is 1000.", to=wrong)
    desk.phone.tap(right, "Send")
    may_fail.set()
    desk.phone.settled(wrong, "Replaced")
    desk.phone.settled(right, "Sent")
    [sent] = desk.smtp.received
    assert [line for line in text_of(sent.raw).splitlines() if "price" in line] == ["Sorry, the price is 1000."]


def test_a_database_that_fails_during_a_send_leaves_no_doubt(desk, monkeypatch):
    confirm_sent, outages = drafts.confirm_sent, [DatabaseUnavailable("Cannot use the database.")]

    def confirm_when_back(*arguments):
        if outages:
            raise outages.pop()
        return confirm_sent(*arguments)

    monkeypatch.setattr(drafts, "confirm_sent", confirm_when_back)
    card = desk.ready_card()
    desk.phone.tap(card, "Send")
    desk.phone.settled(card, "Sent")
    assert (len(desk.smtp.received), outages) == (1, [])
