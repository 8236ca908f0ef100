"""What people type, in the place of a tap or as a command."""

from mailwright_core.inbox import items
from mailwright_core.owners import preferences
from tests.integration.inbox.mail import at, bill, clear_suspicion, newsletter


def test_a_bill_is_put_off_to_the_day_that_is_named_and_ended_by_a_word(desk):
    bill(desk, 3)
    card = desk.phone.sees("Your invoice", "Done")
    desk.drain()

    desk.phone.user.say("remind me in 5 days", reply_to=card)
    desk.phone.sees("That is after its deadline: in 3 days")
    assert desk.read(items.find, desk.owner, desk.stored()[0].id).wake_at == at(5, 8)

    desk.phone.user.say("Paid!", reply_to=card)
    desk.phone.sees("Your invoice", "Open again")
    assert ("Done." in card.text, desk.drafts()) == (True, [])


def test_a_typed_reminder_keeps_its_hour(desk):
    bill(desk, 3)
    card = desk.phone.sees("Your invoice", "Done")
    desk.drain()

    desk.phone.user.say("remind me about this tomorrow at 3", reply_to=card)
    desk.phone.sees("comes back on")
    assert desk.read(items.find, desk.owner, desk.stored()[0].id).wake_at == at(1, 15)


def test_done_answers_a_question_whose_draft_has_not_come(new_desk):
    desk = new_desk
    desk.send_from_own_client("Shall I send the plans?")
    desk.connect()
    desk.start(without=["compose"])
    desk.pair()
    desk.phone.sees("is indexed")
    desk.receive("Urgent: could you send me the floor plan today?")
    desk.end_wait_for_draft()
    desk.phone.user.say("Done", reply_to=desk.phone.sees("The draft is late"))
    desk.phone.sees("floor plan", "Send")
    assert [(draft.state, draft.reply.wording.body) for draft in desk.drafts()] == [("pending", "Done")]


def test_send_and_help_neither_send_nor_replace_a_draft(desk):
    card = desk.ready_card("Here it is.")
    desk.phone.user.say("ok, send it", reply_to=card)
    desk.phone.sees("Typed words never send a mail")
    desk.phone.user.say("help")
    desk.phone.sees("/inbox — What is still open")
    latest = max(desk.drafts(), key=lambda draft: draft.revision)
    assert (latest.state, latest.reply.wording.body) == ("pending", "Here it is.")


def test_the_question_for_a_gap_shows_no_look_alike_link(desk):
    desk.write(preferences.change, desk.owner, research=True)
    desk.receive("Could you confirm at https://paypa1.com/login today?")
    clear_suspicion(desk)
    card = desk.phone.sees("looks like paypal[.]com", "Fill in")
    assert "https://paypa1[.]com/login" in desk.phone.prompted(card, "Fill in").text


def test_pending_lists_the_drafts_in_focus_and_adds_no_card(desk):
    desk.prefer(mode="focus")
    desk.receive()
    desk.receive("Could you bring the keys?", sender="Tom <tom@example.net>")
    desk.settle()
    desk.phone.user.say("/pending")
    desk.phone.sees("Still open", "Open 2")
    desk.drain()
    assert len([card for card in desk.phone.showing("Just this one") if card.buttons]) == 1


def test_a_digest_spends_its_lines_on_people_first(desk):
    for number in range(4):
        newsletter(desk, f"Glaze {number}")
        desk.receive(f"Parcel {number} is here.", sender="no-reply@post.example", subject=f"Parcel {number}")
    for name in ("Ida", "Jan", "Kim", "Lev", "Max"):
        desk.receive("We have moved to the coast.", sender=f"{name} <{name}@example.net>", subject="News")
    desk.settle()
    desk.phone.user.say("/digest")
    text = desk.phone.sees("Your mail in brief").text
    assert [text.count(said) for said in ("moved to the coast", ": Parcel", ": Glaze")] == [5, 3, 1]
