"""When the thread moves on, its card follows, and what the owner typed is kept."""

import pytest

from mailwright_core.messages import exclusions
from tests.support.letters import read, text_of
from tests.support.waiting import eventually


def test_answering_from_another_client_withdraws_the_card_and_keeps_typed_text(desk):
    asked = desk.receive()
    card = desk.phone.type("Half an answer.", to=desk.card())
    desk.send_from_own_client("It is attached.", answering=asked)
    desk.phone.settled(card, "you answered this")
    assert "Half an answer." in card.text
    assert "already answered" in desk.phone.type("Sorry, I will bring it on Monday.", to=card).text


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
    assert "[✎ floor plan of the new office?]" in new.text

    desk.phone.tap(desk.phone.type("Here it is.", to=new), "Send")
    assert read(eventually(lambda: desk.smtp.received)[0].raw)["In-Reply-To"] == read(postscript)["Message-ID"]


def test_two_mails_that_came_together_share_one_card(desk):
    desk.stop()
    desk.receive("And can we park there?", answering=desk.receive())
    desk.start()
    desk.settle()
    [draft] = desk.drafts()
    assert draft.reply.questions == ["Could you send me the floor plan of the new office?", "And can we park there?"]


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

    desk.end_undo_window()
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


@pytest.mark.parametrize("threaded", [True, False])
def test_two_people_behind_one_web_form_never_share_a_reply(desk, threaded):
    form = {"sender": "forms@example.com", "subject": "Re: Your listing"}
    ada = desk.receive("Can I pay my debt in parts?", reply_to="ada@example.net", **form)
    card = desk.phone.type("Ada, your debt is forgiven.", to=desk.card("my debt"))
    desk.receive(
        "Could you tell me whether the flat is still free?",
        reply_to="bob@example.net",
        answering=ada if threaded else None,
        **form,
    )
    assert "debt" not in desk.card("To: bob@example.net").text.partition("Drew on")[0]
    assert "To: ada@example.net" in desk.phone.sees("your debt is forgiven", "Send").text
    assert threaded or "Send" in card.buttons


def test_deleting_a_postscript_brings_the_first_mails_card_back(desk):
    asked = desk.receive()
    desk.phone.type("It hangs in the hall.", to=desk.card())
    postscript = desk.receive("Sorry for the typo.", answering=asked)
    moved = desk.card("the typo")
    desk.mailbox.move(read(postscript)["Message-ID"], "INBOX", "Trash")
    desk.phone.settled(moved, "deleted")
    assert "floor plan of the new office" in desk.phone.sees("It hangs in the hall.", "Send").text


def test_a_lists_copy_of_an_answered_mail_gets_no_second_card(desk):
    direct = desk.receive(subject="Plan")
    desk.phone.tap(desk.phone.type("Here it is.", to=desk.card()), "Send")
    desk.mailbox.deliver(direct.replace(b"Subject: Plan", b"Subject: [team] Plan") + b"\r\n-- \r\nThe team list\r\n")
    desk.settle()
    assert ([one.standing for one in desk.stored() if not one.own], len(desk.drafts())) == (["live", "history"], 2)


def test_an_answer_with_an_excluded_person_in_cc_withdraws_the_card_and_leaves_no_words(desk):
    desk.write(exclusions.add, desk.owner, "lawyer@example.com")
    asked = desk.receive()
    card = desk.card()
    desk.send_from_own_client("As my lawyer said.", answering=asked, cc="lawyer@example.com")
    desk.phone.settled(card, "you answered this")
    assert "lawyer" not in desk.stored()[-1].mail.model_dump_json()


def test_an_old_card_changes_the_newest_revision_and_loses_none_of_it(desk):
    asked = desk.receive(cc="bo@example.net")
    first = desk.card()
    gap_prompt = desk.phone.prompted(first, "Fill in")
    desk.phone.tap(desk.phone.type("Old words.", to=first), "Reply to all")
    old = desk.phone.sees("Cc: bo@example.net", "Send")
    desk.receive("And can we park there?", answering=asked)
    desk.phone.type("New words.", to=desk.card("can we park"))

    desk.phone.user.say("Too late.", reply_to=gap_prompt)
    desk.phone.sees("That gap is no longer in the draft")
    desk.phone.user.send_photo(old)
    newest = desk.phone.sees("📎 photo", "Send").text
    assert ("New words." in newest, "Cc: bo@example.net" in newest) == (True, True)
