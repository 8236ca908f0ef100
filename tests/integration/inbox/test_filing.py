"""What the assistant does in the mailbox, and how that is taken back."""

from datetime import timedelta

import pytest

from mailwright_core import clock
from mailwright_core.actions import bulk_filing
from mailwright_core.actions.bulk_filing import ArchiveMany
from mailwright_core.actions.filing import ArchiveMail, TrashMail
from mailwright_core.actions.inbox import Close
from mailwright_core.actions.spam import ListUnreadSenders, MarkSpam, OfferUnsubscribe
from mailwright_core.actions.undoing import TakeBackLast
from mailwright_core.inbox import items
from mailwright_core.learning import rules, senders
from mailwright_core.messages import mailbox_chores
from tests.integration.inbox.mail import bill, newsletter
from tests.integration.mailboxes.contract import subjects
from tests.support.letters import letter
from tests.support.waiting import eventually


def stored(desk, subject):
    return eventually(lambda: [one for one in desk.stored() if one.mail.subject == subject])[0]


def holds(desk, **folders):
    __tracebackhide__ = True

    def listed(folder):  # A mail that is moved during the look has no text.
        return sorted(subjects(filter(None, desk.mailbox.messages(folder))))

    eventually(lambda: all(listed(folder) == wanted for folder, wanted in folders.items()))


def ago(days):
    return dict.fromkeys(("date", "arrived"), clock.now() - timedelta(days=days))


def one_click(name):
    return {
        "list_unsubscribe_post": "List-Unsubscribe=One-Click",
        "authentication_results": f"mx.example.org; dkim=pass header.d={name.lower()}.example",
        "dkim_signature": f"v=1; d={name.lower()}.example; s=a; h=From:List-Unsubscribe:List-Unsubscribe-Post; b=x",
    }


def begin(desk, without=()):
    desk.connect(authserv_ids=["mx.example.org"])
    desk.start(without=without)
    desk.pair()
    desk.settle()
    return desk


def unsubscribed(desk):
    return desk.read(mailbox_chores.unsubscribed, desk.owner)


def test_an_archived_bill_is_closed_with_a_warning_and_undo_brings_it_back_to_be_filed_again(desk):
    desk.mailbox.create("Bills")
    bill(desk, 3)
    desk.phone.sees("Your invoice", "Done")
    message = stored(desk, "Your invoice").id
    for folder, target in (("", "Archive"), ("", "Archive"), ("bills", "Bills")):
        desk.tell(ArchiveMail(message=message, folder=folder))
        holds(desk, **{"INBOX": [], target: ["Your invoice"]})
        desk.settle()
        answer = desk.phone.sees("It is a bill (in 3 days). I will no longer remind you", "Undo")
        assert desk.read(items.find, desk.owner, message).state == "done"
        assert desk.read(senders.get, desk.owner, "no-reply@stadtwerke.example").counts == {"filed": 1}
        desk.phone.tap(answer, "Undo")
        holds(desk, **{"INBOX": ["Your invoice"], target: []})
        desk.settle()
        assert desk.read(items.find, desk.owner, message).state == "card"
    assert desk.read(senders.get, desk.owner, "no-reply@stadtwerke.example").counts == {}
    assert (len(desk.stored()), desk.parked()) == (1, [])


def test_a_move_that_waits_is_cancelled_and_the_draft_is_back(new_desk):
    desk = begin(new_desk, without=["send"])
    desk.receive(subject="Plan")
    desk.card()
    desk.tell(TrashMail(message=stored(desk, "Plan").id))
    assert [draft.state for draft in desk.drafts()] == ["rejected"]
    desk.tell(TakeBackLast())
    desk.phone.sees("Not moved after all: 1")
    desk.stop()
    desk.start()
    desk.settle()
    holds(desk, INBOX=["Plan"], Trash=[])
    assert [draft.state for draft in desk.drafts()].count("pending") == 1


def test_forgotten_mail_comes_back_from_trash_once_and_gets_no_second_draft(desk, either_database):
    desk.receive(subject="Plan")
    desk.card()
    desk.tell(TrashMail(message=stored(desk, "Plan").id))
    eventually(lambda: desk.stored() == [])
    holds(desk, INBOX=[], Trash=["Plan"])
    desk.tell(TakeBackLast())
    desk.phone.sees("gets no card and no reminder again")
    holds(desk, INBOX=["Plan"], Trash=[])
    again = stored(desk, "Plan")
    desk.settle()
    assert (len(desk.stored()), desk.drafts()) == (1, [])

    desk.tell(TrashMail(message=again.id))
    eventually(lambda: desk.stored() == [])
    desk.mailbox.expunge(again.mail.message_id, "Trash")
    desk.tell(TakeBackLast())
    desk.phone.sees("could not move the deleted mail back to the inbox. It has been moved or deleted since")


def test_a_folder_that_cannot_be_used_is_refused_before_anything_is_closed(desk):
    bill(desk, 3)
    desk.phone.sees("Your invoice", "Done")
    message = stored(desk, "Your invoice").id
    for folder, answer in (("Sent", "I file nothing in “Sent”"), ("../x", "A folder needs a name")):
        desk.tell(ArchiveMail(message=message, folder=folder))
        desk.phone.sees(answer)
    assert desk.read(items.find, desk.owner, message).state == "card"


def test_file_all_and_always_are_taken_back_and_offered_again(desk):
    newsletter(desk)
    desk.verdict("Glaze of the week")
    desk.phone.user.say("/digest")
    summary = desk.phone.sees("Your mail in brief", "File all")
    desk.phone.tap(summary, "File all")
    holds(desk, INBOX=[])
    desk.phone.user.say("/undo")
    holds(desk, INBOX=["Glaze of the week"], Newsletters=[])

    desk.phone.tap(summary, "One by one")
    proposal = desk.phone.sees("Glaze of the week", "Always")
    desk.phone.tap(proposal, "Always")
    holds(desk, INBOX=[], Newsletters=["Glaze of the week"])
    assert len(desk.read(rules.active, desk.owner)) == 1
    desk.phone.user.say("/undo")
    holds(desk, INBOX=["Glaze of the week"], Newsletters=[])
    assert desk.read(rules.active, desk.owner) == []
    eventually(lambda: "Always" in proposal.buttons)


def test_spam_moves_nothing_until_a_tap_and_each_step_is_taken_back(new_desk):
    desk = begin(new_desk)
    desk.receive(subject="Plan")
    desk.card()
    message = stored(desk, "Plan").id
    desk.tell(MarkSpam(message=message))
    answer = desk.phone.sees("Spam: “Plan”", "Move to Junk")
    desk.settle()
    assert (list(answer.buttons), desk.verdict("Plan").priority) == (["Move to Junk", "Undo"], "P4")
    holds(desk, INBOX=["Plan"])
    desk.phone.tap(answer, "Move to Junk")
    holds(desk, INBOX=[], Junk=["Plan"])
    for _ in range(2):
        desk.tell(TakeBackLast())
    holds(desk, INBOX=["Plan"], Junk=[])
    desk.settle()
    assert (desk.verdict("Plan").priority, desk.read(items.find, desk.owner, message).state) == ("P2", "card")
    assert [draft.state for draft in desk.drafts()].count("pending") == 1
    assert desk.read(senders.get, desk.owner, "anna@example.net").counts == {}


def test_unsubscribing_is_offered_only_where_the_provider_vouches_for_it(new_desk):
    desk = new_desk
    begin(desk, without=["send"])  # The order is all that is looked at, so nothing carries it out.
    newsletter(desk, "Vouched", **one_click("Clayworks"))
    newsletter(desk, "Bare", "Kilns")
    desk.settle()
    desk.tell(OfferUnsubscribe(message=stored(desk, "Bare").id))
    desk.phone.sees("has no one-click unsubscribe", "Mark “Bare” as spam")
    desk.tell(OfferUnsubscribe(message=stored(desk, "Vouched").id))
    desk.phone.sees("Clayworks <news@clayworks.example>", "Unsubscribe from Clayworks")
    desk.tell(MarkSpam(message=stored(desk, "Vouched").id))
    answer = desk.phone.sees("Spam: “Vouched”", "Move to Junk")
    assert unsubscribed(desk) == set()
    desk.phone.tap(answer, "Unsubscribe from Clayworks")
    desk.phone.sees("I am unsubscribing you", "Move to Junk")
    assert unsubscribed(desk) == {"news@clayworks.example"}


@pytest.fixture
def full(new_desk):
    desk = new_desk
    for days in (40, 50, 2):
        newsletter(desk, f"Glaze {days}", **ago(days))
    newsletter(desk, "Your receipt", "Kilns", **ago(45))
    newsletter(desk, "Away", folder="Archive", **ago(45))
    desk.receive("The photos turned out well.", subject="Photos", **ago(60))
    begin(desk)
    bill(desk, 3)
    desk.phone.sees("Your invoice", "Done")
    return desk


def test_a_group_is_shown_first_and_one_tap_files_exactly_that(either_database, full):
    desk = full
    desk.tell(ArchiveMany(about="newsletters", period="archive the newsletters older than a month"))
    found = desk.phone.sees("Mails to file: 2 (newsletters · up to", "Archive these (2)")
    assert "• Clayworks: Glaze 40" in found.text
    newsletter(desk, "Late", **ago(41))
    desk.settle()
    holds(desk, Archive=["Away"])
    desk.phone.tap(found, "Archive these (2)")
    holds(desk, Archive=["Away", "Glaze 40", "Glaze 50"])
    desk.phone.tap(found, "Undo")
    holds(desk, Archive=["Away"])
    desk.settle()
    desk.tell(ArchiveMany(who="Clayworks und Anna", folder="Old"))
    desk.phone.tap(desk.phone.sees("Mails to file: 5"), "Move these to Old (5)")
    holds(desk, INBOX=["Your invoice", "Your receipt"])


def test_what_is_left_out_or_cannot_be_read_is_said(full, monkeypatch):
    desk = full
    monkeypatch.setattr(bulk_filing, "LIMIT", 3)
    desk.tell(ArchiveMany())
    text = desk.phone.sees("Mails to file: 4 (any date)", "Archive these (3)").text
    for line in ("still need you: 1", "from people: 1", "at most 3", "I know your mail only from"):
        assert line in text
    for action, answer in {
        ArchiveMany(who="Clayworks and Zoe"): "I know no sender “Zoe”",
        ArchiveMany(about="gizmos newsletters"): "nothing to file in your inbox (newsletters, “gizmos” in the subject",
        ArchiveMany(period="archive the old stuff"): "which days “old” means",
        ArchiveMany(who="Anna", period="archive all except Anna"): "cannot choose mail by “except”",
        ArchiveMany(about="invoices"): "nothing to file in your inbox (invoices",
    }.items():
        desk.tell(action)
        assert not desk.phone.sees(answer).buttons
    desk.tell(Close(message=stored(desk, "Your invoice").id), ArchiveMany(about="счета и Quittungen"))
    desk.phone.sees("Mails to file: 2 (invoices + receipts")


def test_senders_who_go_unread_are_listed_and_left_one_by_one_or_all_at_once(new_desk):
    desk = new_desk
    for name, count, read in (("Alpha", 5, 1), ("Beta", 3, 0), ("Gamma", 3, 0), ("Liked", 5, 2), ("Bare", 6, 0)):
        headers = {"list_unsubscribe": "<https://list.example/u>"} | (one_click(name) if name != "Bare" else {})
        for number in range(count):
            raw = letter("Our new glazes are in.", sender=f"{name} <news@{name.lower()}.example>", **headers)
            desk.mailbox.deliver(raw, arrived=ago(5)["arrived"], flags=["\\Seen"] * (number < read))
    begin(desk, without=["send"])
    desk.tell(ListUnreadSenders())
    listed = desk.phone.sees("Alpha <news@alpha.example>: 4 of 5 unread", "Unsubscribe from all 3")
    assert ("Liked" in listed.text, "6 of 6 unread (no one-click" in listed.text) == (False, True)
    desk.phone.tap(listed, "Unsubscribe from Beta")
    assert unsubscribed(desk) == {"news@beta.example"}
    desk.phone.tap(listed, "Unsubscribe from all 2")
    assert unsubscribed(desk) == {"news@alpha.example", "news@beta.example", "news@gamma.example"}
    desk.tell(ListUnreadSenders())
    eventually(lambda: [one for one in desk.phone.showing("6 of 6") if "Alpha" not in one.text])
