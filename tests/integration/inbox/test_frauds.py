from mailwright_core.inbox import items
from mailwright_core.learning import corrections
from mailwright_core.owners import preferences
from tests.integration.inbox.mail import at, bill, clear_suspicion, newsletter
from tests.support.letters import letter
from tests.support.waiting import eventually

PARCEL = (
    "Your parcel could not be delivered. Pay the redelivery fee of 1.99 EUR within 24 hours and confirm your card "
    "details at https://parcel-redelivery.example/pay or it will be destroyed."
)
JOINER = "Jonas Weber <jonas@weber-holz.example>"
USUAL, NEW = "DE89 3704 0044 0532 0130 00", "DE02 1203 0000 0000 2020 51"


def signs(desk, subject):
    return [one.kind for one in desk.verdict(subject).suspicious]


def phish(desk):
    desk.receive(PARCEL, sender="Parcel Service <info@parcel-redelivery.example>", subject="Delivery failed")


def test_a_fraud_gets_no_card_draft_reminder_or_live_link_and_is_listed_with_its_reason(desk, monkeypatch):
    phish(desk)
    newsletter(desk)
    desk.settle()
    assert desk.phone.showing("Delivery failed") == desk.drafts() == []
    assert [item.deadline for item in desk.read(items.in_states, desk.owner, items.OPEN)] == [None, None]

    desk.travel(monkeypatch, at(1, 8, 1))
    summary = desk.phone.sees("Looks like fraud\n1. Parcel Service: Delivery failed · ⚠️ it is worded", "Not a fraud 1")
    desk.phone.tap(summary, "File all")
    desk.settle()
    assert len(desk.mailbox.messages("Newsletters")) == 1
    assert len(desk.mailbox.messages("INBOX")) == 1

    desk.phone.tap_data(summary, summary.buttons["Not a fraud 1"].replace("genuine", "open"))
    card = desk.phone.sees("⚠️ Looks like fraud: it is worded", "Not a fraud")
    assert "parcel-redelivery[.]example" in (shown := card.text + desk.phone.details(card))
    assert "parcel-redelivery.example" not in shown


def test_a_fraud_never_takes_the_focus_card(desk):
    desk.prefer(mode="focus")
    phish(desk)
    desk.settle()
    assert desk.phone.showing("Just this one") == []
    bill(desk, 9)
    assert "Delivery failed" not in desk.phone.sees("Just this one", "Done").text


def test_one_tap_overrules_it_for_the_mail_and_its_sender_and_can_be_taken_back(desk, either_database):
    desk.send_from_own_client("Thank you.", to="anna@lindenhof.example")
    desk.settle()
    twin = "Ben <ben@lindenhoff.example>"
    desk.receive(sender=twin, subject="First")
    assert signs(desk, "First") == ["imitates"]

    cleared = clear_suspicion(desk)
    card = desk.card("First")
    desk.receive(sender=twin, subject="Second")
    desk.card("Second")

    desk.phone.tap(cleared, "Take it back")
    eventually(lambda: signs(desk, "First") and signs(desk, "Second") and not card.buttons)
    assert desk.read(corrections.of_genuine, desk.owner) == []
    assert {draft.state for draft in desk.drafts()} == {"rejected"}


def test_changed_bank_details_are_caught_however_often_they_are_repeated(desk):
    for subject, account in (("May", USUAL), ("June", NEW), ("July", NEW), ("August", USUAL)):
        desk.receive(f"Please pay 480 EUR to {account} by {at(9, 12):%d.%m.%Y}.", sender=JOINER, subject=subject)
        desk.verdict(subject)
    assert [signs(desk, one)[:1] for one in ("May", "June", "July", "August")] == [[], *[["new_account"]] * 2, []]
    desk.phone.user.say("/inbox")
    desk.phone.sees("it names the account …2051, where this sender has always named …3000")


def test_a_contacts_name_on_another_address_is_a_sign_and_with_a_new_account_a_fraud(desk):
    desk.send_from_own_client("Thank you for the shelves.", to=JOINER)
    desk.receive(f"Please pay 480 EUR to {USUAL}.", sender=JOINER, subject="Shelves")
    desk.settle()
    elsewhere = '"Weber, Jonas" <jonas.weber@gmail.com>'
    desk.receive(sender=elsewhere, subject="Harmless")
    assert "comes from jonas[.]weber@gmail[.]com" in desk.phone.details(desk.card("Harmless"))
    desk.receive(f"Please pay the rest to {NEW}.", sender=elsewhere, subject="The rest")
    assert signs(desk, "The rest")[:2] == ["new_account", "borrowed_name"]


def test_a_link_that_hides_a_look_alike_is_enough_and_no_form_is_offered(desk):
    desk.write(preferences.change, desk.owner, forms=True)
    html = """<p>Could you fill in the <a href="https://www.elster.de/antrag">application form</a>?
    Then log in at <a href="https://paypa1.com/login">www.paypal.com</a>.</p>"""
    desk.mailbox.deliver(letter(html, subtype="html", to=desk.address, subject="Form"), "INBOX", None)
    assert signs(desk, "Form")[0] == "imitates"
    desk.phone.user.say("/inbox")
    listed = desk.phone.sees("paypa1[.]com only looks like paypal[.]com", "Not a fraud 1")
    desk.phone.tap_data(listed, listed.buttons["Not a fraud 1"].replace("genuine", "open"))
    assert not any("Prepare" in label for label in desk.phone.sees("⚠️ Looks like fraud", "Done").buttons)

    desk.phone.tap(listed, "Not a fraud 1")
    eventually(lambda: any("Prepare" in label for one in desk.phone.showing("Form") for label in one.buttons))


def test_a_fraud_that_slips_into_a_thread_does_not_take_the_honest_mails_draft(desk):
    first = desk.receive(subject="Plan")
    desk.card("Plan")
    desk.receive("Could you sign in at https://paypa1.com/login for me?", answering=first)
    assert signs(desk, "Re: Plan")[0] == "imitates"
    desk.settle()
    (waiting,) = [draft for draft in desk.drafts() if draft.state == "pending"]
    assert waiting.message == desk.stored()[0].id
    desk.card("floor plan of the new office")


def test_file_all_and_mark_as_read_leave_out_mail_from_people(desk):
    newsletter(desk)
    desk.receive("Thank you for the lovely evening, we all got home safely.", subject="Thanks")
    desk.settle()
    desk.phone.user.say("/digest")
    digest = desk.phone.sees("File all leaves out mail from people, and what I am not sure of: 1", "File all")
    assert desk.phone.tap(digest, "File all").startswith("Being filed: 1.")
    eventually(lambda: "File all" not in digest.buttons and "One by one" in digest.buttons)
    desk.settle()
    assert [b"lovely evening" in raw for raw in desk.mailbox.messages("INBOX")] == [True]

    newsletter(desk, "Kilns on sale")
    desk.receive("Thank you for the flowers, they are beautiful.", subject="Flowers")
    desk.settle()
    assert desk.phone.tap_data(digest, f"read_all:{desk.owner}:0:").startswith("Marked as read: 1.")
