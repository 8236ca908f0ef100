"""When the thread moves on, its card follows, and what the owner typed is kept."""

import pytest

from mailwright_core.bus import deliveries
from tests.letters import read, text_of
from tests.waiting import eventually


def test_answering_from_another_client_withdraws_the_card_and_keeps_typed_text(desk):
    asked = desk.receive()
    card = desk.phone.type("Half an answer.", to=desk.card())
    desk.send_from_own_client("It is attached.", answering=asked)
    desk.phone.settled(card, "you answered this")
    assert "Half an answer." in card.text
    assert "already answered" in desk.phone.type("One more thing.", to=card).text


def test_forwarding_a_mail_does_not_answer_it(desk):
    asked = desk.receive()
    card = desk.card()
    desk.send_from_own_client("Do you have this?", to="bo@example.net", answering=asked)
    desk.settle()
    assert "Reject" in card.buttons


def test_mail_that_was_answered_while_it_was_down_gets_no_card(desk):
    desk.stop()
    desk.send_from_own_client("It is attached.", answering=desk.receive())
    desk.start()
    desk.settle()
    assert desk.drafts() == []


def test_a_postscript_replaces_the_card_and_keeps_the_first_question(desk, either_database):
    asked = desk.receive()
    old = desk.card()
    postscript = desk.receive("By the way, the lift is repaired now.", answering=asked)
    new = desk.card("the lift is repaired")
    desk.phone.settled(old, "they wrote again")
    assert "[✎ Could you send me the floor plan of the new office?]" in new.text

    desk.phone.tap(desk.phone.type("Here it is.", to=new), "Send")
    assert read(eventually(lambda: desk.smtp.received)[0].raw)["In-Reply-To"] == read(postscript)["Message-ID"]


def test_two_mails_that_came_together_share_one_card(desk):
    desk.stop()
    desk.receive("And can we park there?", answering=desk.receive())
    desk.start()
    desk.settle()
    [draft] = desk.drafts()
    assert draft.reply.gaps == ["Could you send me the floor plan of the new office?", "And can we park there?"]


def test_typed_text_moves_to_the_card_of_the_newer_mail(desk):
    asked = desk.receive()
    desk.phone.type("I took trouble over this.", to=desk.card())
    desk.receive("And can we park there?", answering=asked)
    new = desk.card("can we park")
    assert "I took trouble over this." in new.text
    assert "before their newer mail" in new.text


def test_text_typed_for_a_card_that_was_withdrawn_meanwhile_is_kept(desk):
    asked = desk.receive()
    prompt = desk.phone.prompted(desk.card(), "Edit")
    desk.receive("And can we park there?", answering=asked)
    desk.card("can we park")
    card = desk.phone.type("Typed slowly.", to=prompt)
    assert "can we park" in card.text
    assert "Typed slowly." in card.text


def test_an_out_of_office_note_withdraws_nothing(desk):
    asked = desk.receive()
    card = desk.card()
    desk.receive("I am away.", answering=asked, auto_submitted="auto-replied")
    desk.settle()
    assert "Reject" in card.buttons


@pytest.mark.parametrize("settings", [{"undo_seconds": 600}])
def test_someone_else_writing_in_the_thread_takes_a_new_tap_and_never_gets_the_text(desk):
    asked = desk.receive()
    desk.phone.tap(desk.phone.type("For Anna only.", to=desk.card()), "Send")
    desk.receive("Olga, could I have it too?", sender="Bo <bo@example.net>", answering=asked)
    again = desk.phone.sees("Bo has written in this thread", "Send")
    assert "To: Anna Berg" in again.text
    assert "For Anna only." not in desk.card("could I have it too").text

    desk.write(deliveries.hasten, desk.owner, "send.replies")
    desk.drain()
    assert desk.smtp.received == []


def test_last_look_finds_an_answer_that_ingest_has_not_read_yet(desk):
    asked = desk.receive()
    card = desk.phone.type("Here it is.", to=desk.card())
    desk.stop()
    desk.send_from_own_client("Sent from the laptop.", answering=asked)
    desk.start(without=["ingest"])
    desk.phone.tap(card, "Send")
    desk.phone.sees("newer mail, which is read first")

    desk.stop()
    desk.start(without=["triage"])
    desk.phone.settled(card, "you answered this")
    assert desk.smtp.received == []


def test_unread_mail_of_another_thread_holds_no_reply_up(desk):
    card = desk.ready_card()
    desk.stop()
    desk.receive(sender="bo@example.net", subject="Something else")
    desk.start(without=["ingest"])
    desk.phone.tap(card, "Send")
    assert text_of(eventually(lambda: desk.smtp.received)[0].raw) == "Here it is."
