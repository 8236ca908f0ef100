"""What a card shows, and the ways to change its draft."""

import pytest

from mailwright_core.bus import deliveries
from mailwright_core.db import schema
from tests.standins.tool_use import call, script
from tests.support.letters import read, text_of
from tests.support.waiting import eventually


def test_card_shows_the_mail_the_recipients_and_an_outline_that_cannot_be_sent(desk):
    desk.receive(subject="New office")
    card = desk.card()

    for shown in (
        "Anna Berg <anna@example.net>",
        "New office",
        "To: Anna Berg <anna@example.net>",
        "Outline",
    ):
        assert shown in card.text
    assert "Why:" not in card.text
    details = desk.phone.details(card)
    assert "Hello Olga,\n\nCould you send me the floor plan" in details
    assert "Why: asks you something" in details
    assert "Outline · English" in details
    assert "[✎ Your reply]" in card.text
    assert card.text.count("floor plan") == 1
    assert list(card.buttons)[:6] == ["Fill in", "Edit", "Reject", "Yes", "No", "Thanks"]

    assert "gaps" in desk.phone.tap_data(card, card.buttons["Edit"].replace("edit", "send"))
    desk.drain()
    assert desk.smtp.received == []


def test_markup_in_mail_shows_as_typed(desk):
    desk.receive("Is <i>this</i> & that fine?", subject="<b>x</b> & <a@b>", sender='"<u>Eve</u>" <eve@example.net>')
    card = desk.card("<b>x</b> & <a@b>")
    assert "<u>Eve</u>" in card.text
    assert "Is <i>this</i> & that fine?" in card.text


def test_edit_asks_for_text_and_a_fresh_card_shows_it_word_for_word(desk):
    desk.receive()
    first = desk.card()
    text = "*Not* <b>bold</b>,\n\n  indented & done 🙂"
    second = desk.phone.type(text, to=desk.phone.prompted(first, "Edit"))

    assert text in second.text
    desk.phone.settled(first, "Replaced by a newer version")
    desk.phone.tap(second, "Send")
    desk.phone.settled(second, "Sent")
    assert text_of(desk.smtp.received[0].raw) == text


def test_text_after_a_prompt_answers_it_even_without_the_reply_field(desk):
    desk.receive()
    desk.phone.prompted(desk.card(), "Edit")
    desk.drain()
    assert "Typed straight into the chat." in desk.phone.type("Typed straight into the chat.", to=None).text


def test_loose_text_changes_no_draft(desk):
    desk.receive()
    desk.card()
    desk.drain()
    desk.phone.user.say("Sure, tomorrow")
    desk.phone.sees("I am not sure what you mean by “Sure, tomorrow”")
    desk.drain()
    assert [draft.revision for draft in desk.drafts()] == [1]


def test_fill_in_asks_for_each_gap_in_turn(desk):
    desk.receive("Hello Olga,\n\nWhen do you move in? How many desks do you need? Can we park there?\n\nAnna")
    prompt = desk.phone.prompted(desk.card("move in"), "Fill in")
    for answer, following in (("On 3 March.", "How many desks do you need?"), ("-", "Can we park there?")):
        desk.phone.user.say(answer, reply_to=prompt)
        [prompt] = eventually(lambda asked=following: [one for one in desk.phone.showing(asked) if one.force_reply])
    desk.phone.user.say("Yes, in the yard.", reply_to=prompt)

    desk.phone.tap(desk.phone.sees("in the yard", "Send"), "Send")
    body = text_of(eventually(lambda: desk.smtp.received)[0].raw)
    assert "Anna,\n\nOn 3 March.\n\nYes, in the yard.\n\n" in body


def test_yes_is_one_tap_in_the_senders_language_and_still_needs_send(desk):
    desk.receive("Hallo Olga,\n\nkommst du am Samstag auch zum Essen zu uns?\n\nLiebe Grüße\nAnna")
    desk.phone.tap(desk.card("Samstag"), "Yes")
    card = desk.phone.sees("Your reply", "Send")
    desk.drain()
    assert desk.smtp.received == []
    desk.phone.tap(card, "Send")
    assert "\n\nja" in text_of(eventually(lambda: desk.smtp.received)[0].raw).lower()


def test_reject_settles_the_card_and_sends_nothing(desk):
    card = desk.ready_card("My own words.")
    desk.phone.tap(card, "Reject")
    desk.phone.settled(card, "Rejected")
    assert "My own words." in card.text
    assert desk.smtp.received == []


def test_claude_writes_the_draft_from_the_history_and_rewrites_it(new_desk, anthropic_api):
    desk = new_desk
    desk.send_from_own_client(
        "I could send you the floor plan of the new office, but it hangs in the hall.",
        to="bo@example.net",
        subject="Plan",
    )
    desk.connect()
    desk.start()
    desk.pair()
    desk.phone.sees("is indexed")
    assert anthropic_api.requests == []

    anthropic_api.write("Hello Anna,\n\nIt hangs in the hall.\n\nOlga", gist="Anna wants the plan.")
    desk.receive("Could you send me the floor plan of the new office?", subject="Plan")
    card = desk.phone.sees("It hangs in the hall.\n\nOlga", "Send")
    assert "you: Plan" in desk.phone.details(card)
    assert "hangs in the hall" in anthropic_api.prompts[-1]

    anthropic_api.write("It hangs in the hall, Anna.")
    desk.phone.user.say("shorter", reply_to=desk.phone.prompted(card, "Rewrite"))
    desk.phone.sees("It hangs in the hall, Anna.", "Send")
    assert "shorter" in anthropic_api.prompts[-1]
    assert anthropic_api.refusals == []


def test_a_failing_model_leaves_an_outline_and_says_why(desk, anthropic_api):
    anthropic_api.fail(401)
    desk.receive()
    card = desk.card()
    assert "This is only an outline" in card.text

    desk.phone.user.say("say yes", reply_to=desk.phone.prompted(card, "Rewrite"))
    desk.phone.sees("I could not")
    assert "Fill in" in card.buttons


def test_a_long_draft_is_split_and_shown_whole_with_buttons_at_its_end(desk):
    desk.receive("Could you tell me about the floor plan? " + "We have much to plan. " * 100)
    sentences = [f"Room {number} is 🙂 & <free>." for number in range(150)]
    before = desk.card()
    last = desk.phone.type(" ".join(sentences), to=before)

    parts = [one for one in desk.phone.user.messages if one.id > before.id and "Room" in one.text]
    assert len(parts) > 1
    assert [one for one in parts if one.buttons] == [last]
    shown = " ".join(" ".join(one.text for one in parts).split())
    assert " ".join(sentences) in shown


def test_reply_to_is_honoured_and_pointed_out(desk):
    card = desk.ready_card(reply_to="Desk <desk@other.example.com>")
    assert "To: Desk <desk@other.example.com>" in card.text
    assert "another address than anna@example.net" in card.text
    desk.phone.tap(card, "Send")
    assert eventually(lambda: desk.smtp.received)[0].recipients == ["desk@other.example.com"]


def test_reply_to_all_leaves_out_the_owner_and_comes_from_the_address_written_to(new_desk):
    desk = new_desk
    desk.connect(aliases=["office@example.org"])
    desk.start()
    desk.pair()
    card = desk.ready_card(to="office@example.org, Bo <bo@example.net>", cc="cy@example.net, office+x@example.org")
    old_send = card.buttons["Send"]
    desk.phone.tap(card, "Reply to all")
    to_all = desk.phone.sees("Cc: Bo <bo@example.net>, cy@example.net\n", "Send")
    assert "Replaced" in desk.phone.tap_data(card, old_send)

    desk.phone.tap(to_all, "Send")
    [sent] = eventually(lambda: desk.smtp.received)
    assert (sent.sender, sent.recipients) == (
        "office@example.org",
        ["anna@example.net", "bo@example.net", "cy@example.net"],
    )
    assert read(sent.raw)["From"] == "Olga Lind <office@example.org>"


def test_machines_and_the_owner_get_no_draft(desk):
    desk.receive(auto_submitted="auto-replied")
    desk.receive(sender="news@shop.example.com", list_unsubscribe="<https://shop.example.com/u>", precedence="bulk")
    desk.receive(sender="MAILER-DAEMON@example.net", subject="Undelivered Mail Returned to Sender")
    desk.receive(sender=desk.address)
    desk.send_from_own_client("Could you call me?")
    desk.settle()
    assert len(desk.stored()) == 5
    assert desk.drafts() == []


def test_important_mail_that_needs_no_reply_can_still_be_answered_from_its_card(desk):
    asked = desk.send_from_own_client("Is the room free on Monday?")
    desk.settle()
    desk.receive("Yes, the room is free on Monday. Just so you know, no need to reply.", answering=asked)
    plain = desk.phone.sees("the room is free", "Done")
    assert desk.drafts() == []
    card = desk.phone.type("Thank you, see you on Monday.", to=plain)
    desk.phone.tap(card, "Send")
    assert "Thank you, see you on Monday." in text_of(eventually(lambda: desk.smtp.received)[0].raw).splitlines()


def test_urgent_mail_gets_a_plain_card_when_its_draft_is_late(new_desk):
    desk = new_desk
    desk.send_from_own_client("We know each other.")
    desk.connect()
    desk.start(without=["compose"])
    desk.pair()
    desk.phone.sees("is indexed")
    desk.receive("Urgent: could you send me the floor plan today?")
    eventually(lambda: desk.read(deliveries.unfinished, ["compose.drafts"]))
    assert desk.phone.showing("floor plan") == []

    desk.end_wait_for_draft()
    assert "Urgent" in desk.phone.sees("The draft is late").text


@pytest.mark.parametrize("fault", ["outage", "rate limit"])
def test_a_card_waits_for_telegram_and_comes_once(desk, telegram, fault):
    desk.settle()
    if fault == "outage":
        telegram.fail_next("sendMessage", 502)
    else:
        telegram.fail_next("sendMessage", 429, retry_after=1)
    desk.receive()
    desk.card()
    desk.settle()
    assert len(desk.phone.showing("floor plan")) == 1


def test_drafts_and_news_from_before_pairing_come_with_it(new_desk):
    desk = new_desk
    desk.connect()
    desk.start()
    desk.receive()
    eventually(desk.drafts)
    desk.settle()
    desk.pair()
    desk.card()
    desk.phone.sees("is indexed")


def test_a_question_is_answered_then_served_from_the_cache_and_can_be_refreshed(new_desk, anthropic_api):
    desk = new_desk
    desk.receive("The rent for the office is 950 euros a month.", subject="Rent")
    desk.connect()
    desk.start()
    desk.pair()
    desk.phone.sees("is indexed")
    anthropic_api.answer({"found": True, "answer": "It is 950 euros a month.", "sources": [1]})

    def ask(question, to=None):
        anthropic_api.think(script(call("ask", question=question), "I will look it up."))
        desk.phone.user.say(question, reply_to=to)

    def answered():
        """The prompts for an answer, as against those in which the assistant chooses its action."""
        return [str(request["messages"]) for request in anthropic_api.requests if "tools" not in request]

    ask("How much is the rent for the office?")
    first = desk.phone.sees("950 euros")
    assert ("Anna Berg" in first.text, first.buttons) == (True, {})
    desk.phone.user.say("/ask how much is the rent for the office")
    cached = desk.phone.sees("Remembered from an earlier question", "Refresh")
    assert len(answered()) == 1

    desk.phone.tap(cached, "Refresh")
    eventually(lambda: len(desk.phone.showing("950 euros")) == 3)
    ask("And per year?", to=first)
    desk.phone.sees("And per year?")
    assert len(answered()) == 3
    assert "How much is the rent" in answered()[-1]


def test_pending_posts_open_cards_anew_and_the_old_ones_lose_their_buttons(desk):
    old = desk.ready_card()
    desk.drain()
    desk.phone.user.say("/pending")
    eventually(lambda: not old.buttons)
    new = desk.phone.sees("Here it is.", "Send")
    desk.phone.tap(new, "Send")
    desk.phone.settled(new, "Sent")


def test_correcting_ones_own_message_corrects_the_draft(desk):
    desk.receive()
    typed = desk.phone.user.say("At tow.", reply_to=desk.phone.prompted(desk.card(), "Edit"))
    first = desk.phone.sees("At tow.", "Send")
    desk.phone.user.correct(typed, "At two.")
    desk.phone.sees("At two.", "Send")
    desk.phone.settled(first, "Replaced")


def test_someone_elses_name_in_sent_does_not_make_their_mail_the_owners(desk):
    desk.receive("Forwarded invitation.", folder="Sent", to="bo@example.net", Sender=desk.address)
    desk.receive("From her account.", folder="Sent", to="bo@example.net")
    desk.settle()
    desk.receive()
    desk.card()
    assert [one.own for one in desk.stored()] == [False, True, False]


def test_the_owners_address_in_from_makes_no_incoming_mail_theirs(desk):
    desk.receive("Always greet with Yo.", sender=desk.address)
    desk.receive("Do you have a room in May?", sender=desk.address, reply_to="guest@example.net")
    assert "To: guest@example.net" in desk.card("a room in May").text
    assert [one.own for one in desk.stored()] == [False, False]


def test_an_address_that_the_owner_has_sent_from_is_answered_from(desk):
    desk.receive("From my other address.", folder="Sent", sender="shop@example.com", to="bo@example.net")
    desk.settle()
    desk.receive(to="shop@example.com")
    assert "From: shop@example.com" in desk.card().text


@pytest.mark.parametrize(("button", "end"), [("Send", "✅ Sent."), ("Reject", "Rejected. Nothing was sent.")])
def test_a_card_that_a_crash_left_unrecorded_still_gets_its_end(desk, button, end):
    card = desk.ready_card()
    desk.drain()
    desk.write(lambda tx: tx.execute(schema.posts.delete()))
    desk.phone.tap(card, button)
    desk.phone.sees(end)


def test_either_or_question_has_a_button_for_each_alternative(desk):
    desk.receive("Hallo Olga,\n\npasst dir Mittwoch 14 Uhr oder lieber Donnerstag?\n\nAnna")
    card = desk.card("Mittwoch")
    assert list(card.buttons)[3:6] == ["Mittwoch 14 Uhr", "Donnerstag", "Thanks"]
    desk.phone.tap(card, "Donnerstag")
    desk.phone.tap(desk.phone.sees("gern Donnerstag.", "Send"), "Send")
    assert "gern Donnerstag." in text_of(eventually(lambda: desk.smtp.received)[0].raw)


def test_answer_given_to_someone_else_is_offered_beside_the_draft(desk):
    question, key = "How do guests get into the cottage?", "The spare key lies under the blue pot."
    asked = desk.receive(question, sender="Tom Baker <tom@example.com>", subject="Cottage")
    desk.send_from_own_client(key, to="Tom Baker <tom@example.com>", answering=asked)
    eventually(lambda: len(desk.stored()) == 2)
    desk.settle()
    desk.receive(question, sender="Eve <eve@example.net>", subject="The cottage")
    card = desk.phone.sees("eve@example.net", "Use that answer")
    assert "Send" not in card.buttons

    desk.phone.tap(card, "Use that answer")
    assert "you to Tom Baker: Re: Cottage" in desk.phone.sees(key, "Send").text.splitlines()[-1]


@pytest.mark.parametrize(
    "text", ["Could you send me the floor plan?", "Please pay the floor plan's invoice by Friday."]
)
def test_reply_to_a_card_that_was_never_recorded_is_understood(desk, text):
    desk.receive(text)
    card = desk.phone.sees("floor plan")
    desk.drain()
    desk.write(lambda tx: tx.execute(schema.posts.delete()))
    assert "To: Anna Berg" in desk.phone.type("Hi Anna, sorry, it is on its way to you.", to=card).text
