"""What the owner types that is about no card, with no model."""

from mailwright_core.actions.adjusting import Pause
from mailwright_core.drafts import drafts
from mailwright_core.owners import preferences
from tests.integration.inbox.mail import at, bill, newsletter, urgent


def test_what_is_urgent_due_unpaid_or_awaited_comes_from_the_inbox(desk):
    bill(desk, 1, "Stadtwerke")
    bill(desk, 20, "Telefon")
    desk.receive()
    desk.send_from_own_client("Can you fix the tap on Friday?", to="Plumber <plumber@example.net>", subject="Tap")
    desk.settle()
    for text, title, expected in (
        ("anything urgent?", "Urgent, or due", ["Stadtwerke"]),
        ("what is due in the next 10 days", "Deadlines", ["Stadtwerke"]),
        ("which bills are still unpaid?", "Still to pay", ["Stadtwerke", "Telefon"]),
        ("who hasn't answered me", "no answer yet", ["Plumber"]),
    ):
        desk.phone.user.say(text)
        shown = desk.phone.sees(title).text
        assert [name for name in ("Stadtwerke", "Telefon", "Anna", "Plumber") if name in shown] == expected


def test_a_reminder_comes_once_at_its_hour(desk, monkeypatch):
    desk.phone.user.say("remind me tomorrow at 3 to call the dentist")
    desk.phone.sees("15:00: I will remind you of “call the dentist”")
    desk.phone.user.say("remind me tomorrow at 2 to water the plants")
    desk.phone.tap(desk.phone.sees("14:00: I will remind you", "Undo"), "Undo")
    desk.phone.user.say("/inbox")
    assert "plants" not in desk.phone.sees("Your reminders", "Drop “call the dentist”").text

    for hour, count in ((14, 0), (15, 1), (16, 1)):
        desk.travel(monkeypatch, at(1, hour, 1))
        desk.drain()
        assert [one.text for one in desk.phone.showing("A reminder")] == ["⏰ A reminder\ncall the dentist"] * count


def test_a_pause_holds_all_but_urgent_mail_until_it_ends(desk, monkeypatch):
    desk.tell(Pause(when=at(3, 9)))
    desk.receive()
    newsletter(desk)
    urgent(desk)
    assert desk.phone.sees("Boiler", "Reject").silent
    desk.travel(monkeypatch, at(2, 12))
    desk.drain()
    assert desk.phone.showing("floor plan") + desk.phone.showing("Glaze") == []
    desk.travel(monkeypatch, at(3, 9, 1))
    desk.card()
    desk.phone.sees("Glaze")


def test_a_place_sets_the_time_zone_and_undo_sets_it_back(desk):
    before = desk.read(preferences.of_owner, desk.owner).zone
    desk.phone.user.say("I live in Munich")
    desk.phone.sees("Time zone: Europe/Berlin")
    desk.phone.user.say("undo")
    desk.phone.sees("Taken back")
    assert desk.read(preferences.of_owner, desk.owner).zone == before
    for text, hours in (
        ("quiet from 22 to 7", "22:00-07:00"),
        ("quiet hours 9:30pm to 8am", "21:30-08:00"),
    ):
        desk.phone.user.say(text)
        desk.phone.sees(f"Quiet hours: {hours}")
    desk.phone.user.say("I live in Atlantis")
    desk.phone.sees("Which time zone are you in?")


def test_a_new_mail_finds_its_contact_and_takes_no_instruction_as_its_text(desk):
    desk.send_from_own_client("The keys are under the mat.", to="Marina Stein <marina@example.net>")
    desk.settle()
    desk.phone.user.say("write to Marina that I am running late")
    desk.phone.sees("What is the subject?")
    [draft] = desk.read(drafts.in_states, desk.owner, ["pending"])
    assert ([one.address for one in draft.reply.envelope.to], draft.reply.wording.body) == (["marina@example.net"], "")
