"""Life after a restore. The world has moved on since the backup, and nothing goes out a second time."""

from contextlib import ExitStack

import pytest
from sqlalchemy import select

from mailwright.app.home import opened
from mailwright.app.wiring import SERVICES
from mailwright_core import clock
from mailwright_core.bus import deliveries, emit
from mailwright_core.chat import turns, updates
from mailwright_core.contracts import FollowUpDue
from mailwright_core.db import schema
from mailwright_core.drafts import drafts
from mailwright_core.forms import forms
from mailwright_core.inbox import reminders
from mailwright_core.mail.message import Address
from mailwright_core.messages import indexing, mailbox_chores
from mailwright_core.messages.messages import IndexLevel
from mailwright_core.owners import owners, preferences
from mailwright_core.research import research
from mailwright_core.workflows import new_drafts
from tests.integration.forms.applicant import GERMAN, Applicant
from tests.integration.forms.sites import AMT, THANKS, field, form, german
from tests.support.letters import text_of
from tests.support.waiting import eventually


@pytest.fixture
def settings():
    return {"undo_seconds": 600, "secret_key": "a key that only the tests use"}


@pytest.fixture
def restore(new_desk, telegram, mailwright, monkeypatch, tmp_path_factory):
    """Moves the desk to a new home, filled from a backup."""
    with ExitStack() as homes:

        def move(file):
            new_desk.stop()
            monkeypatch.setenv("MAILWRIGHT_HOME", str(tmp_path_factory.mktemp("restored")))
            printed = mailwright("restore", file)
            new_desk.home = homes.enter_context(opened(logs=True))
            return printed

        yield move
        new_desk.stop()
    # A backup cannot know that a card already shows what it should.
    telegram.refusals[:] = [one for one in telegram.refusals if "not modified" not in one.description]


def card_for(desk, text):
    desk.receive(subject=text.upper())
    return desk.phone.type(text, to=desk.card(text.upper()))


def send(desk, card):
    desk.phone.tap(card, "Send")
    desk.end_undo_window()
    desk.phone.settled(card, "Sent")


def filed(desk, number):
    """Without the pause that filing leaves to the provider."""

    def is_filed():
        desk.write(deliveries.make_due_now, desk.owner, "send.filing")
        return len(desk.mailbox.messages("Sent")) == number

    eventually(is_filed)


def states(desk):
    return {one.reply.wording.body: one.state for one in desk.drafts() if one.reply.typed}


def test_what_was_sent_since_is_found_in_the_mailbox_and_the_rest_needs_a_new_tap(
    desk, restore, mailwright, tmp_path, monkeypatch, postgres_url
):
    pending, approved, undone, waiting = (card_for(desk, text) for text in ("Alpha", "Bravo", "Charlie", "Delta"))
    desk.phone.tap(approved, "Send")
    desk.phone.tap(undone, "Send")
    mailwright("backup", tmp_path / "backup")

    desk.phone.tap(undone, "Undo")
    send(desk, pending)
    desk.phone.settled(approved, "Sent")
    old_buttons = [(waiting, waiting.buttons["Send"]), (undone, undone.buttons["Send"])]
    desk.phone.tap(waiting, "Send")
    desk.phone.tap(waiting, "Undo")
    eventually(lambda: "Send" in waiting.buttons)
    old_buttons.append((waiting, waiting.buttons["Send"]))
    filed(desk, 2)

    monkeypatch.setenv("MAILWRIGHT_DATABASE_URL", postgres_url)
    assert "4 open drafts may have been sent" in restore(tmp_path / "backup")
    desk.start()
    for card, data in old_buttons:
        desk.phone.tap_data(card, data)
    desk.end_undo_window()
    desk.settle()
    assert states(desk) == {"Alpha": "sent", "Bravo": "sent", "Charlie": "uncertain", "Delta": "pending"}
    assert sorted(text_of(one.raw) for one in desk.smtp.received) == ["Alpha", "Bravo"]
    assert len(desk.mailbox.messages("Sent")) == 2
    assert "Send again" in desk.phone.sees("CHARLIE", "It arrived").buttons
    assert "may have been sent" in waiting.text

    send(desk, waiting)
    assert len(desk.smtp.received) == 3
    eventually(lambda: not desk.read(indexing.below, IndexLevel.KEYWORDS))
    assert desk.home.index.search(desk.owner, "CHARLIE", 1).hits
    assert desk.parked() == []


def test_nothing_that_waited_in_the_backup_is_carried_out(desk, restore, mailwright, tmp_path):
    desk.write(preferences.change, desk.owner, research=True)
    desk.receive("Could you look at the floor plan? https://plans.test/office")
    card = desk.phone.type("Here it is.", to=desk.card())
    desk.drain()
    desk.stop()
    desk.write(research.request_reading, desk.owner, desk.stored()[0].id, 0)
    desk.write(updates.add, "1:1", desk.owner, '{"update_id": 1}')
    desk.write(mailbox_chores.order, desk.stored()[0], "unsubscribe", "owner")
    mailwright("backup", tmp_path / "backup")

    seen = []
    for _ in range(2):
        restore(tmp_path / "backup")
        seen += [one.turn for one in desk.read(drafts.in_states, desk.owner, ["pending"])]
    assert len(set(seen)) == 2
    assert f":{seen[-1]}:" not in card.buttons["Send"]
    assert desk.read(updates.peek, "1:1") is None
    assert [one.state for one in desk.read(mailbox_chores.of_message, desk.stored()[0])] == ["failed"]
    assert desk.read(lambda tx: tx.scalars(select(schema.links.c.request)).all()) == [None]
    assert desk.read(lambda tx: tx.execute(schema.leases.select()).all()) == []


def test_what_may_have_been_begun_and_sent_since_the_backup_comes_with_a_warning(desk, restore, mailwright, tmp_path):
    def warnings(tx, message):
        form = forms.request(tx, desk.home.vault, message, "link_0", f"https://{AMT}/antrag")
        tax = Address(address="tax@example.com")
        forward = new_drafts.forward(tx, owners.get(tx, desk.owner), message, tax, rewritable=False)
        return form.doubted, forward.reply.warns_of("maybe_sent")

    mailwright("backup", tmp_path / "backup")
    desk.receive(subject="Before")
    restore(tmp_path / "backup")
    desk.receive(subject="After", arrived=clock.after(5))
    desk.start(without=[one for one in SERVICES if one != "ingest"])
    eventually(lambda: len(desk.stored()) == 2)
    found = {one.mail.subject: desk.write(warnings, one) for one in desk.stored()}
    assert found == {"Before": (True, True), "After": (False, False)}


def test_mail_that_may_have_been_answered_since_the_backup_says_so_unless_sent_has_the_reply(
    desk, restore, mailwright, tmp_path
):
    def warned():
        subjects = {one.id: one.mail.subject for one in desk.stored()}
        waiting = [one for one in desk.drafts() if one.state == "pending"]
        return {subjects[one.message]: one.reply.warns_of("maybe_sent") for one in waiting}

    desk.stop()
    desk.start(without=["compose"])
    desk.receive(subject="Undrafted", sender="ada@example.net")
    eventually(desk.stored)
    mailwright("backup", tmp_path / "backup")
    desk.stop()
    desk.start()
    send(desk, card_for(desk, "Copied"))
    filed(desk, 1)
    desk.stop()
    desk.receive(subject="Uncopied", sender="bo@example.net")
    first = desk.receive(subject="First", sender="cy@example.net")

    restore(tmp_path / "backup")
    desk.receive(subject="Postscript", sender="cy@example.net", answering=first, arrived=clock.after(5))
    desk.receive(subject="Later", sender="di@example.net", arrived=clock.after(5))
    desk.start()
    eventually(lambda: len(desk.stored()) == 7)
    desk.settle()

    assert warned() == {"Undrafted": True, "Uncopied": True, "Postscript": True, "Later": False}
    assert "may have been sent" in desk.phone.type("Yes.", to=desk.card("bo@example.net\nUncopied")).text
    assert len(desk.smtp.received) == 1


def test_a_follow_up_to_a_question_from_before_the_restore_says_that_one_may_have_gone(
    desk, restore, mailwright, tmp_path
):
    desk.send_from_own_client("Could you send me the offer?")
    [asked] = eventually(desk.stored)
    desk.drain()
    mailwright("backup", tmp_path / "backup")
    restore(tmp_path / "backup")
    desk.write(emit, FollowUpDue(owner=desk.owner, message=asked.id))
    desk.start()
    assert eventually(desk.drafts)[0].reply.warns_of("maybe_sent")


def test_a_tap_that_comes_before_the_mailbox_is_read_finds_the_copy_in_sent(desk, restore, mailwright, tmp_path):
    desk.phone.user.say("/write anna@example.net")
    desk.phone.user.say("Lunch", reply_to=desk.phone.sees("subject"))
    prompt = eventually(lambda: [one for one in desk.phone.user.messages if one.force_reply][1:])[0]
    card = desk.phone.type("At noon?", to=prompt)
    desk.drain()
    mailwright("backup", tmp_path / "backup")
    send(desk, card)
    filed(desk, 1)

    restore(tmp_path / "backup")
    desk.start(without=["ingest"])
    send(desk, card)
    assert len(desk.smtp.received) == 1


def test_a_reminder_and_its_undo_are_restored_and_unanswered_words_are_dropped(desk, restore, mailwright, tmp_path):
    def waiting():
        return [one.text for one in desk.read(reminders.waiting, desk.owner)]

    desk.phone.user.say("remind me tomorrow at 3 to call the dentist")
    answer = desk.phone.sees("I will remind you", "Undo")
    desk.drain()
    desk.stop()
    desk.write(turns.add, turns.Turn(desk.owner, "chat", "", "remind me tomorrow at 2 to water the plants"))
    mailwright("backup", tmp_path / "backup")

    restore(tmp_path / "backup")
    desk.start()
    desk.drain()
    assert (waiting(), desk.parked()) == (["call the dentist"], [])
    desk.phone.tap(answer, "Undo")
    assert waiting() == []


def test_a_form_that_was_approved_in_the_backup_is_not_submitted_again(
    browser, sites, desk, restore, mailwright, tmp_path
):
    olga = Applicant(desk)
    olga.is_(GERMAN)
    url = sites.serve(f"https://{AMT}/antrag", german(form(field("Name *", "nn"))), on_post=THANKS)
    card = olga.opens(url, "Name: Olga Lind", "Submit")
    submit = card.buttons["Submit"]
    desk.phone.tap(card, "Submit")
    mailwright("backup", tmp_path / "backup")
    desk.write(deliveries.make_due_now, desk.owner, "forms.steps")
    olga.sees("BP-2031-0042")

    restore(tmp_path / "backup")
    desk.start()
    desk.phone.tap_data(card, submit)
    desk.write(deliveries.make_due_now, desk.owner, "forms.steps")
    desk.drain()
    assert (olga.form.state, len(sites.posted)) == ("uncertain", 1)

    # A new turn would give a form that is settled a second card at the next replay.
    desk.write(forms.confirm_arrived, olga.form)
    settled = olga.form
    desk.write(forms.after_restore)
    assert olga.form == settled
