"""Nothing goes out unapproved, and only the paired user approves."""

from datetime import timedelta

import pytest

from mailwright.notify.channels import pairings
from mailwright.send import attempt, mime
from mailwright_core.bus import deliveries, worker
from mailwright_core.chat import updates
from tests.support.desk import Desk
from tests.support.letters import text_of
from tests.support.phone import Phone
from tests.support.waiting import eventually


def test_double_tap_sends_once(desk, either_database):
    card = desk.ready_card()
    presses = [desk.phone.user.press_data(card, data) for data in [card.buttons["Send"]] * 3]
    eventually(lambda: all(press.answer is not None for press in presses))
    desk.phone.settled(card, "Sent")
    desk.drain()
    assert len(desk.smtp.received) == 1


def test_old_send_button_cannot_approve_edited_text(desk):
    first = desk.ready_card("First thought.")
    old_send = first.buttons["Send"]
    second = desk.phone.type("Second thought.", to=first)

    assert "Replaced" in desk.phone.tap_data(first, old_send)
    desk.drain()
    assert desk.smtp.received == []
    assert "Send" in second.buttons


@pytest.mark.parametrize("settings", [{"undo_seconds": 600}])
def test_undo_takes_the_approval_back_and_a_late_second_tap_does_not_renew_it(desk):
    card = desk.ready_card()
    first_send = card.buttons["Send"]
    desk.phone.tap(card, "Send")
    desk.phone.tap(card, "Undo")
    assert "out of date" in desk.phone.tap_data(card, first_send)

    desk.end_undo_window()
    desk.drain()
    assert desk.smtp.received == []

    desk.phone.tap(card, "Send")
    desk.end_undo_window()
    desk.phone.settled(card, "Sent")
    assert len(desk.smtp.received) == 1


@pytest.mark.parametrize("settings", [{"undo_seconds": 600}])
def test_typing_during_the_undo_window_voids_the_approval(desk):
    card = desk.ready_card("Too hasty.")
    desk.phone.tap(card, "Send")
    eventually(lambda: "Undo" in card.buttons)
    desk.phone.type("Sorry, I will bring it on Monday.", to=card)
    desk.end_undo_window()
    desk.drain()
    assert desk.smtp.received == []


def test_strangers_and_other_owners_can_neither_see_nor_send(desk, telegram, dovecot):
    neighbour = Desk(desk.home, dovecot.account(), desk.smtp, telegram.user(1002), name="bo")
    neighbour.connect()
    neighbour.pair()
    stranger = Phone(telegram.user(666))
    card = desk.ready_card()

    for phone in (stranger, neighbour.phone):
        own_message = phone.user.say("hello")
        assert "not yours" in phone.tap_data(card, card.buttons["Send"])
        assert "not yours" in phone.tap_data(own_message, card.buttons["Send"])
    stranger.sees("private assistant")
    desk.drain()
    assert desk.smtp.received == []
    assert stranger.showing("floor plan") == neighbour.phone.showing("floor plan") == []


def test_each_owner_draws_only_on_their_own_mail(desk, telegram, dovecot):
    neighbour = Desk(desk.home, dovecot.account(), desk.smtp, telegram.user(1002), name="bo")
    for one, secret in ((desk, "blue"), (neighbour, "green")):
        one.send_from_own_client(
            f"I could send you the floor plan of the new office in {secret}.", subject="Floor plan"
        )
    neighbour.connect()
    neighbour.pair()
    neighbour.phone.sees("is indexed")
    neighbour.receive("Could you send me the floor plan of the new office?", subject="Floor plan")
    shown = (card := neighbour.card()).text + neighbour.phone.details(card)
    assert "green" in shown
    assert "blue" not in shown


def test_pairing_code_works_once(new_desk, telegram):
    new_desk.start()
    code = new_desk.write(pairings.issue, new_desk.owner)
    new_desk.phone.user.say(f"/start {code}")
    new_desk.phone.sees("Paired")

    late = Phone(telegram.user(666))
    late.user.say(f"/start {code}")
    late.sees("wrong, used or expired")


def test_pairing_code_expires(new_desk, monkeypatch):
    new_desk.start()
    monkeypatch.setattr(pairings, "MINUTES", -1)
    new_desk.phone.user.say(f"/start {new_desk.write(pairings.issue, new_desk.owner)}")
    new_desk.phone.sees("wrong, used or expired")


def test_a_group_cannot_pair(new_desk, telegram):
    new_desk.start()
    new_desk.phone.user.say_in_group(f"/start {new_desk.write(pairings.issue, new_desk.owner)}")
    new_desk.phone.user.say("hello")
    new_desk.phone.sees("private assistant")
    assert len(telegram.group.history) == 1


def test_text_and_taps_from_while_it_was_down_count_once(desk, telegram):
    desk.receive()
    prompt = desk.phone.prompted(desk.card(), "Edit")
    desk.drain()
    desk.stop()
    desk.phone.user.say("Typed while it was down.", reply_to=prompt)
    telegram.set_webhook("https://elsewhere.example.com/hook")
    desk.start()
    second = desk.phone.sees("Typed while it was down.", "Send")
    desk.stop()
    desk.start()
    desk.phone.tap(second, "Send")
    assert text_of(eventually(lambda: desk.smtp.received)[0].raw) == "Typed while it was down."
    assert [draft.revision for draft in desk.drafts()] == [1, 2]


def test_an_update_that_could_not_be_stored_is_not_confirmed(desk, monkeypatch):
    store, failures = updates.add, [OSError("disk full")]

    def failing_once(*args):
        if failures:
            raise failures.pop()
        store(*args)

    desk.receive()
    card = desk.card()
    monkeypatch.setattr(updates, "add", failing_once)
    assert "Not lost." in desk.phone.type("Not lost.", to=card).text
    assert failures == []


@pytest.mark.parametrize("settings", [{"undo_seconds": 600}])
def test_an_undo_that_is_collected_late_still_counts(desk, telegram):
    card = desk.ready_card()
    desk.phone.tap(card, "Send")
    undo = eventually(lambda: card.buttons.get("Undo"))
    desk.stop()
    desk.phone.user.press_data(card, undo)
    desk.end_undo_window()
    desk.start(without=["notify"])
    eventually(lambda: "Listening for an Undo." in desk.read(deliveries.postponement_reasons, desk.owner))

    desk.stop()
    desk.start()
    eventually(lambda: "Send" in card.buttons)
    desk.drain()
    assert desk.smtp.received == []


@pytest.mark.parametrize("settings", [{"undo_seconds": 600}])
def test_a_reply_waits_for_a_file_that_was_sent_within_its_undo_window(desk, telegram):
    card = desk.ready_card()
    desk.phone.tap(card, "Send")
    telegram.fail_next("getFile", 429, retry_after=3)
    desk.phone.user.send_photo(card)
    eventually(lambda: any(call.method == "getFile" for call in telegram.calls))
    desk.end_undo_window()
    desk.phone.sees("📎 photo", "Send")
    desk.drain()
    assert desk.smtp.received == []


def test_an_approval_lapses_when_it_could_not_be_acted_on(desk, monkeypatch):
    monkeypatch.setattr(attempt, "PATIENCE", timedelta(0))
    desk.phone.tap(desk.ready_card(), "Send")
    desk.phone.sees("could not go within", "Try again")
    assert desk.smtp.received == []


def test_a_parked_send_fails_its_draft_and_is_not_sent_by_a_replay(desk, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(worker, "RETRY_SECONDS", ())
        patch.setattr(mime, "build", None)
        desk.phone.tap(desk.ready_card(), "Send")
        desk.phone.sees("Mailwright itself failed", "Try again")
    assert desk.write(deliveries.unpark, desk.owner) == 1
    desk.drain()
    assert desk.smtp.received == []
