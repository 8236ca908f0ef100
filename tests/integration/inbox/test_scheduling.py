from datetime import timedelta

import pytest

from mailwright.notify.scheduling import breaks
from mailwright_core import clock
from mailwright_core.bus import deliveries, emit
from mailwright_core.contracts import FormSubmitted
from mailwright_core.messages import mailbox_chores
from mailwright_core.owners import preferences
from tests.integration.inbox.mail import at, bill, newsletter, urgent
from tests.support.desk import ZONE
from tests.support.letters import letter, read, text_of
from tests.support.waiting import eventually


def quiet_now(desk):
    now = clock.now().astimezone(ZONE)
    desk.prefer(quiet_hours=f"{now - timedelta(hours=1):%H:%M}-{now + timedelta(hours=2):%H:%M}")


def test_a_bill_stays_in_the_inbox_and_is_recalled_until_it_is_done(desk, either_database, monkeypatch):
    bill(desk, 5)
    card = desk.phone.sees("Your invoice", "Done")
    assert "to pay · 84 euros · deadline: in 5 days" in card.text
    assert "Why: wants something done" in desk.phone.details(card)
    assert desk.drafts() == []

    desk.travel(monkeypatch, at(4, 8, 1))
    reminder = desk.phone.sees("A reminder", "Done")
    assert "deadline: tomorrow" in reminder.text
    eventually(lambda: not card.buttons)
    desk.phone.user.say("/inbox")
    listed = desk.phone.sees("Still open", "Done 1")
    assert "1. Stadtwerke: Your invoice · to pay · 84 euros · tomorrow" in listed.text

    desk.phone.tap(listed, "Done 1")
    desk.phone.settled(listed, "Nothing needs you")
    desk.travel(monkeypatch, at(1, 8, 1))
    desk.settle()
    assert len(desk.phone.showing("Stadtwerke")) == 3  # The card, its details and one reminder.


def test_the_rest_waits_for_a_silent_summary_and_is_filed_at_a_tap(desk, monkeypatch):
    newsletter(desk)
    desk.receive("Your parcel is on its way.", sender="Post <no-reply@post.example>", subject="Your order has shipped")
    desk.settle()
    assert desk.phone.showing("Glaze") == desk.phone.showing("shipped") == []

    desk.travel(monkeypatch, at(1, 8, 1))
    summary = desk.phone.sees("New since the last summary: 2", "File all")
    assert summary.silent
    assert "→ Orders (1)" in summary.text
    assert "Clayworks: Glaze of the week" in summary.text
    assert len(desk.mailbox.messages("INBOX")) == 2

    desk.phone.tap(summary, "File all")
    eventually(lambda: not desk.mailbox.messages("INBOX"))
    assert [len(desk.mailbox.messages(name)) for name in ("Newsletters", "Orders")] == [1, 1]
    eventually(lambda: "All sorted" in summary.text and "File all" not in summary.buttons)


def test_always_files_later_mail_of_that_sender_but_not_what_needs_the_owner(desk, telegram):
    newsletter(desk)
    desk.settle()
    desk.phone.user.say("/digest")
    digest = desk.phone.sees("Your mail in brief", "One by one")
    assert "Mails read: 1. Drafts written: 0." in digest.text
    desk.phone.tap(digest, "PDF")
    assert desk.phone.file(telegram).startswith(b"%PDF")

    desk.phone.tap(digest, "One by one")
    proposal = desk.phone.sees("Glaze of the week", "File in Newsletters")
    assert "Unsubscribe" not in proposal.buttons
    desk.phone.tap(proposal, "Always")
    newsletter(desk, "Kilns on sale")
    newsletter(desk, f"Please pay your fee by {at(9, 12):%d.%m.%Y}")
    desk.phone.sees("Please pay your fee", "Done")
    eventually(lambda: len(desk.mailbox.messages("Newsletters")) == 2)
    desk.settle()
    assert len(desk.mailbox.messages("INBOX")) == 1


def test_repeats_share_one_card_and_one_reminder_but_another_deadline_has_its_own(desk, monkeypatch):
    for number in (1, 2, 3):
        bill(desk, 5, subject=f"Payment reminder {number}")
    bill(desk, 9, subject="Gas")
    desk.settle()
    (card,) = desk.phone.showing("Payment reminder")
    assert all(f"Payment reminder {number}" in card.text for number in (1, 2, 3))
    assert "Gas" not in card.text

    desk.travel(monkeypatch, at(4, 8, 1))
    desk.settle()
    (reminder,) = desk.phone.showing("A reminder")
    desk.phone.tap(reminder, "Done")
    desk.phone.user.say("/inbox")
    assert list(desk.phone.sees("1. Stadtwerke: Gas").buttons) == ["Open 1", "Done 1"]


def test_a_hundred_mails_after_a_holiday_become_one_summary(desk):
    desk.stop()
    before = len(desk.phone.user.messages)
    for number in range(100):
        if number % 8 != 3:  # The last is a bill, since newsletters alone would wait for the morning.
            newsletter(desk, f"Offer {number}", f"Shop{number % 9}")
        else:
            bill(desk, 5, f"Firm{number}")
    desk.start(without=["embed", "enrich", "compose"])  # They take most of the time, and tell the owner nothing.
    desk.phone.sees("New mails: 100", seconds=180)
    eventually(lambda: not desk.read(deliveries.unfinished, ["notify.chat"]))
    (summary,) = desk.phone.user.messages[before:]
    assert "and 5 more" in summary.text
    desk.phone.tap(summary, "Open 1")
    desk.phone.sees("Firm3 <", "Done")


def test_quiet_hours_hold_all_but_urgent_mail_which_makes_no_sound(desk, monkeypatch):
    quiet_now(desk)
    desk.receive()
    urgent(desk)
    assert desk.card("Boiler").silent
    desk.settle()
    assert desk.phone.showing("floor plan") == []
    desk.travel(monkeypatch, clock.now() + timedelta(hours=2, minutes=1))
    assert not desk.card().silent


@pytest.mark.parametrize("mode", ["minimal", "digest"])
def test_two_modes_give_only_urgent_mail_a_card(desk, monkeypatch, mode):
    desk.prefer(mode=mode, summary_hour="18")
    desk.receive()
    bill(desk, 5)
    urgent(desk)
    desk.card("Boiler")
    desk.travel(monkeypatch, at(1, 18, 1))
    desk.settle()
    told = [message.text.splitlines()[0] for message in desk.phone.showing("floor plan")]
    assert told == (["Your mail in brief"] if mode == "digest" else [])

    desk.travel(monkeypatch, at(3, 18, 1))
    desk.phone.sees("84 euros · tomorrow" if mode == "digest" else "deadline: tomorrow")


def test_snoozed_mail_comes_back_and_a_snooze_past_the_deadline_is_warned_of(desk, monkeypatch):
    bill(desk, 0)
    card = desk.phone.sees("deadline: today", "Remind me tomorrow")
    desk.phone.tap(card, "Remind me tomorrow")
    warning = desk.phone.sees("Tomorrow is too late", "Tomorrow anyway")
    assert "Done" in card.buttons
    assert "08:00" in desk.phone.tap(warning, "Tomorrow anyway")
    desk.phone.settled(card, "Back on")
    desk.travel(monkeypatch, at(1, 8, 1))
    assert "1 day overdue" in desk.phone.sees("Back, as you asked", "Done").text


def test_focus_keeps_one_live_card_by_deadline_and_counts_what_is_urgent(desk):
    desk.stop()
    desk.prefer(mode="focus", emoji="off")
    for name, days in (("Late", 20), ("Early", 4), ("Middle", 9), ("Last", 30)):
        bill(desk, days, name)
    newsletter(desk)
    desk.start()

    def live():
        desk.settle()
        (card,) = [one for one in desk.phone.user.messages if "Remind me tomorrow" in one.buttons]
        return card

    desk.phone.sees("and 1 more")
    card = live()
    assert card.text.splitlines()[1] == "Early <no-reply@early.example>"
    assert card.text.index("Middle") < card.text.index("Late")
    assert "Last" not in card.text
    assert next(iter(card.buttons)) == "Done"

    desk.phone.tap(card, "Done")
    desk.phone.tap(desk.phone.sees("Middle <", "In 2 hours"), "In 2 hours")
    desk.phone.sees("Late <", "Done")
    assert "Marked as read: 1" in desk.phone.tap(live(), "Mark the rest as read")

    urgent(desk)
    desk.phone.sees("Boiler", "Fill in")
    urgent(desk, "Flood", "ida")
    card = live()
    assert "Tom <" in card.text
    assert "Ida: This is urgent: can you call me? · P1 Urgent" in card.text

    desk.phone.user.say("Hi Tom, I will call you at two.", reply_to=card)
    desk.phone.tap(desk.phone.sees("call you at two", "Send"), "Send")
    desk.phone.sees("Ida <", "Fill in")
    assert len(desk.smtp.received) == 1


def test_an_unanswered_question_brings_a_follow_up_that_needs_its_tap(desk, monkeypatch):
    asked = desk.send_from_own_client("Hi Anna,\n\nWhen can you deliver the new shelves to the studio?\n\nBest,\nOlga")
    answered = desk.send_from_own_client("Can you come on Friday?", to="tom@example.net")
    desk.settle()
    desk.receive("Friday is fine.", sender="tom@example.net", answering=answered)
    desk.settle()

    desk.travel(monkeypatch, at(5, 8, 1))
    card = desk.phone.sees("has not answered your mail", "Send")
    desk.settle()
    assert desk.phone.showing("has not answered") == [card]
    assert desk.smtp.received == []
    desk.phone.tap(card, "Send")
    (sent,) = eventually(lambda: desk.smtp.received)
    assert sent.recipients == ["anna@example.net"]
    assert read(sent.raw)["In-Reply-To"] == read(asked)["Message-ID"]
    assert text_of(sent.raw).startswith("Hi Anna,\n\nI am following up on my mail of")
    assert text_of(sent.raw).endswith("> When can you deliver the new shelves to the studio?\n\nBest,\nOlga")


def test_after_the_first_import_one_message_lists_what_is_unanswered_or_due(new_desk):
    desk, then = new_desk, clock.now() - timedelta(days=3)
    desk.receive("Could you sign the lease?", sender="ida@example.net", date=then, arrived=then)
    answered = desk.receive(date=then, arrived=then)
    desk.send_from_own_client("Here it is.", answering=answered, arrived=then)
    due = letter(f"Please pay by {at(9, 12):%d.%m.%Y}.", sender="no-reply@gas.example", to=desk.address, date=then)
    desk.mailbox.deliver(due, "INBOX", then)
    desk.connect()
    desk.start()
    desk.pair()
    listed = desk.phone.sees("looks unanswered or due", "Open 2")
    assert "1. no-reply@gas.example" in listed.text
    assert "2. ida@example.net: Could you sign the lease? · to answer" in listed.text
    assert "Anna" not in listed.text
    assert desk.drafts() == []
    desk.phone.tap(listed, "Open 2")
    desk.card("sign the lease")


def test_focus_does_not_wait_for_ever_for_a_draft(new_desk):
    desk, then = new_desk, clock.now() - timedelta(days=3)
    desk.receive(date=then, arrived=then)
    desk.prefer(mode="focus")
    desk.connect()
    desk.start(without=["compose"])
    desk.pair()
    eventually(lambda: desk.read(deliveries.unfinished, ["compose.drafts"]))
    desk.write(deliveries.make_due_now, desk.owner, "notify.chat")
    plain = desk.phone.sees("The draft is late", "Done")

    desk.stop()
    desk.start()
    desk.phone.sees("floor plan", "Fill in")
    eventually(lambda: not plain.buttons)


def test_focus_suggests_a_break_after_half_an_hour_of_use(desk, monkeypatch):
    desk.prefer(mode="focus")
    now = clock.now
    for minutes in range(0, 33, 4):
        assert desk.phone.showing("half an hour") == []
        monkeypatch.setattr(clock, "now", lambda minutes=minutes: now() + timedelta(minutes=minutes))
        with desk.home.db.writing() as tx:
            breaks.note_activity(tx, desk.owner, preferences.of_owner(tx, desk.owner))
    assert desk.phone.sees("half an hour").silent


def test_a_submitted_form_hides_no_open_reply_and_is_followed_up_after_it(desk, monkeypatch):
    card = desk.ready_card()
    desk.write(emit, FormSubmitted(owner=desk.owner, message=desk.stored()[0].id, form="f"))
    desk.drain()
    assert "Send" in card.buttons
    desk.phone.tap(card, "Send")
    desk.phone.settled(card, "Sent")
    desk.drain()
    desk.travel(monkeypatch, at(14, 8, 1))
    desk.phone.sees("Have you heard back?", "Done")


def test_a_newsletter_is_unsubscribed_from_only_at_a_tap(desk):
    desk.stop()
    desk.connect(authserv_ids=["mx.example.org"])
    desk.start(without=["send"])  # The order is all that is looked at, so nothing carries it out.
    newsletter(
        desk,
        list_unsubscribe_post="List-Unsubscribe=One-Click",
        authentication_results="mx.example.org; dkim=pass header.d=clayworks.example",
        dkim_signature="v=1; d=clayworks.example; s=a; h=From:List-Unsubscribe:List-Unsubscribe-Post; b=x",
    )
    desk.verdict("Glaze of the week")
    desk.phone.user.say("/digest")
    desk.phone.tap(desk.phone.sees("Your mail in brief", "One by one"), "One by one")
    proposal = desk.phone.sees("Glaze of the week", "Unsubscribe")
    assert desk.read(mailbox_chores.of_message, desk.stored()[0]) == []
    desk.phone.tap(proposal, "Unsubscribe")
    assert [chore.kind for chore in desk.read(mailbox_chores.of_message, desk.stored()[0])] == ["unsubscribe"]


def test_a_brief_card_has_only_the_gist_and_is_put_off_in_plain_words(desk):
    desk.prefer(brief="on")
    text = f"We read your meter in May. Please pay 84 euros by {at(9, 12):%d.%m.%Y}."
    desk.receive(text, sender="Stadtwerke <no-reply@stadtwerke.example>", subject="Your invoice")
    card = desk.phone.sees("Your invoice", "Done")
    assert "Please pay 84 euros" in card.text
    assert "meter" not in card.text
    desk.drain()
    desk.phone.user.say("remind me about this", reply_to=card)
    desk.phone.settled(card, "Back on")
    assert "08:00" in card.text
