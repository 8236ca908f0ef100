"""Prompts and commands."""

from mailwright_core.owners import preferences
from tests.integration.inbox.mail import clear_suspicion, newsletter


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
