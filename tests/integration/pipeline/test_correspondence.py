"""Files, copies, forwards, saved replies and new mail, all from the phone."""

import pytest

from tests.support.letters import letter, read, text_of
from tests.support.waiting import eventually

GERMAN = "Guten Tag Frau Lind,\n\nkönnen Sie uns bitte den Grundriss des neuen Büros schicken?\n\nAnna Berg"


def sent(desk, card):
    desk.phone.tap(card, "Send")
    return eventually(lambda: desk.smtp.received)[-1]


def files_of(raw):
    return {part.get_filename(): part.get_payload(decode=True) for part in read(raw).iter_attachments()}


def menu(desk, card):
    desk.phone.tap(card, "More…")
    return eventually(lambda: [one for one in desk.phone.showing("More for your mail") if one.reply_to is card])[-1]


def with_file(desk, subject="Contract"):
    message = read(letter("Could you sign this?", to=desk.address, subject=subject))
    message.add_attachment(b"%PDF \xff", "application", "pdf", filename="../Vertrag März.pdf")
    desk.mailbox.deliver(message.as_bytes())
    return desk.mailbox.messages()[-1]


def test_a_file_and_a_photo_are_listed_and_covered_by_a_new_approval(desk, either_database):
    card = desk.ready_card("The plan is attached.")
    assert "nothing is attached" in card.text
    old_send = card.buttons["Send"]
    desk.phone.user.send_file("План.pdf", b"%PDF \x00\xff", "application/pdf", reply_to=card)
    photo = desk.phone.user.send_photo(card, b"pixels")

    both = desk.phone.sees(f"📎 План.pdf (1 kB)\n📎 photo-{photo.id}.jpg", "Send")
    assert "nothing is attached" not in both.text
    assert "Replaced" in desk.phone.tap_data(card, old_send)
    assert files_of(sent(desk, both).raw) == {"План.pdf": b"%PDF \x00\xff", f"photo-{photo.id}.jpg": b"pixels"}

    desk.phone.settled(both, "Sent")
    assert "📎" not in desk.phone.type("Sorry, I will bring it on Monday.", to=both).text


def test_a_caption_is_kept_and_files_can_be_removed(desk):
    desk.receive()
    desk.phone.user.send_photo(desk.card(), caption="Thanks Anna, here it is!")
    captioned = desk.phone.sees("Thanks Anna, here it is!", "Send")
    assert "📎 photo" in captioned.text
    desk.phone.tap(captioned, "Remove files")
    card = eventually(
        lambda: [one for one in desk.phone.showing("here it is!") if "Send" in one.buttons and "📎" not in one.text]
    )
    assert files_of(sent(desk, card[0]).raw) == {}


def test_a_file_that_is_too_large_is_refused_by_its_limit(desk):
    card = desk.ready_card()
    desk.phone.user.send_file("film.mp4", bytes(19_000_000), "video/mp4", reply_to=card)
    desk.phone.sees("may have 18 MB")
    assert "Send" in card.buttons


def test_a_strangers_file_is_not_fetched(desk, telegram):
    stranger = telegram.user(666)
    stranger.send_file("x.bin", b"x", "application/octet-stream")
    eventually(lambda: stranger.messages)
    assert telegram.files.downloads == {}


def test_a_button_fetches_the_mails_own_attachments(desk, telegram):
    with_file(desk)
    desk.phone.tap(desk.card("sign this"), "Attachments")
    [document] = eventually(lambda: [one.document for one in desk.phone.user.messages if one.document])
    assert telegram.files.contents[document["file_id"]] == b"%PDF \xff"
    assert document["file_name"].endswith("Vertrag März.pdf")
    assert "/" not in document["file_name"]


def test_cc_is_typed_or_picked_and_never_guessed(desk):
    desk.send_from_own_client("Hello.", to="Bo Ek <bo@example.net>, Bo Alm <alm@example.com>, Cy <cy@example.net>")
    desk.settle()
    desk.phone.tap(menu(desk, desk.ready_card()), "Add Cc")
    prompt = desk.phone.sees("Who gets a copy?", "Cy <cy@example.net>")
    desk.phone.user.say("Bo", reply_to=prompt)
    desk.phone.sees("“Bo” could be Bo Ek <bo@example.net>, Bo Alm <alm@example.com>")
    desk.phone.user.say("bo alm, New@Example.org", reply_to=prompt)
    card = desk.phone.sees("Cc: Bo Alm <alm@example.com>, new@example.org", "Send")

    desk.phone.tap(menu(desk, card), "Add Cc")
    eventually(lambda: len(desk.phone.showing("Who gets a copy?")) == 2)
    desk.phone.tap(desk.phone.sees("Who gets a copy?"), "Cy <cy@example.net>")
    card = desk.phone.sees("Cc: Bo Alm <alm@example.com>, new@example.org, Cy <cy@example.net>", "Send")
    assert sent(desk, card).recipients == ["anna@example.net", "alm@example.com", "new@example.org", "cy@example.net"]


def test_a_forward_carries_the_whole_mail_and_leaves_its_reply_open(desk):
    original = with_file(desk)
    reply = desk.card("sign this")
    desk.phone.tap(menu(desk, reply), "Forward")
    card = desk.phone.type("lawyer@example.com", to=desk.phone.sees("To whom?"))
    assert "Forward\nTo: lawyer@example.com" in card.text
    desk.drain()
    assert desk.smtp.received == []

    forwarded = sent(desk, desk.phone.type("Is this safe to sign?", to=card))
    assert (forwarded.recipients, read(forwarded.raw)["Subject"]) == (["lawyer@example.com"], "Fwd: Contract")
    assert text_of(forwarded.raw).startswith("Is this safe to sign?\n\n---------- Forwarded message")
    assert (files_of(forwarded.raw), read(forwarded.raw)["In-Reply-To"]) == ({"forwarded.eml": original}, None)
    eventually(lambda: desk.mailbox.messages("Sent"))
    desk.settle()
    assert "Reject" in reply.buttons


def test_write_asks_for_whom_subject_and_text_and_sends_once(desk, either_database):
    desk.phone.user.say("/write")
    desk.phone.user.say("nobody known", reply_to=desk.phone.sees("To whom?"))
    desk.phone.sees("is no address")
    desk.phone.user.say("bo@example.net", reply_to=desk.phone.sees("To whom?"))
    desk.phone.user.say("Lunch\non Friday", reply_to=desk.phone.sees("What is the subject?"))
    card = desk.phone.type("Shall we meet at noon?", to=desk.phone.sees("Type your text for bo@example.net"))
    assert card.text.startswith("New mail\nTo: bo@example.net\nSubject: Lunch on Friday\n")

    send = card.buttons["Send"]
    mail = sent(desk, card)
    desk.phone.tap_data(card, send)
    desk.phone.settled(card, "Sent")
    assert (read(mail.raw)["Subject"], text_of(mail.raw)) == ("Lunch on Friday", "Shall we meet at noon?")
    assert eventually(lambda: desk.mailbox.messages("Sent")) == [one.raw for one in desk.smtp.received]


def test_a_saved_reply_is_one_choice_in_the_menu(desk):
    desk.phone.user.say("/save later: I will answer next week.\nOlga")
    desk.phone.sees("Saved.")
    desk.receive()
    opened = menu(desk, desk.card())
    desk.phone.tap(opened, "📝 later")
    assert text_of(sent(desk, desk.phone.sees("next week", "Send")).raw) == "I will answer next week.\nOlga"
    eventually(lambda: not opened.buttons)

    desk.phone.user.say("/unsave later")
    desk.phone.sees("Removed “later”")


def test_language_and_tone_are_switched_without_a_model(desk):
    desk.receive()
    desk.phone.tap(menu(desk, desk.card()), "Deutsch")
    desk.phone.tap(menu(desk, desk.phone.sees("Grüße", "Edit")), "Formal")
    assert "Outline · German · formal" in desk.phone.details(desk.phone.sees("Mit freundlichen Grüßen", "Edit"))


def test_translate_shows_mail_and_draft_and_changes_nothing(desk, anthropic_api):
    anthropic_api.write("Guten Tag Frau Berg,\n\nich schicke Ihnen den Grundriss gern.\n\nOlga Lind")
    desk.receive(GERMAN)
    card = desk.phone.sees("ich schicke Ihnen", "Translate")
    answers = iter(["Could you please send us the floor plan?", "I will gladly send you the floor plan."])
    anthropic_api.answer(lambda request: {"body": next(answers), "gist": ""})
    desk.phone.tap(card, "Translate")

    shown = desk.phone.sees("Their mail\nCould you please send us the floor plan?\nYour draft\nI will gladly")
    assert (shown.reply_to, len(desk.drafts())) == (card, 1)
    assert "ich schicke Ihnen" in text_of(sent(desk, card).raw)


def test_text_in_another_language_brings_the_offer_to_translate_it(desk, anthropic_api):
    anthropic_api.write("Guten Tag Frau Berg,\n\nich schicke Ihnen den Grundriss gern.\n\nOlga Lind")
    desk.receive(GERMAN)
    typed = desk.phone.type("Unfortunately we do not have a floor plan yet.", to=desk.card("ich schicke Ihnen"))
    assert "This is not in German" in typed.text

    anthropic_api.write("Leider haben wir noch keinen Grundriss.")
    desk.phone.tap(typed, "Translate my text")
    translated = desk.phone.sees("Leider haben wir", "Send")
    desk.phone.settled(typed, "Unfortunately we do not have a floor plan yet.")
    assert ("not in German" in translated.text, desk.smtp.received) == (False, [])


def test_passwords_and_codes_reach_neither_card_nor_model(desk, anthropic_api):
    desk.receive("Could you log in for me? The password is Tr0ub4dor&3", subject="Your login code is 481516")
    card = desk.card("log in for me")
    for secret in ("Tr0ub4dor", "481516"):
        assert secret not in card.text + "".join(anthropic_api.prompts)


@pytest.mark.parametrize("settings", [{"daily_budget": 0.000001}])
def test_a_used_up_budget_is_told_once_and_outlines_go_on(desk, anthropic_api):
    for subject in ("First", "Second", "Third"):
        desk.receive(subject=subject, sender=f"{subject}@example.net")
        card = desk.card(subject)
    desk.settle()
    assert "[✎ Your reply]" in card.text
    assert len(desk.phone.showing("Today's budget for models is used up")) == 1


def test_warnings_and_buttons_are_in_the_owners_language(desk):
    desk.phone.user.say("/language uk")
    desk.phone.sees("українською")
    desk.receive(reply_to="desk@other.example.com")
    assert "Перевір одержувача" in desk.phone.sees("floor plan", "Відхилити").text


def test_a_copy_flags_what_its_reader_never_saw(desk, anthropic_api):
    offer = desk.send_from_own_client("For you the rent is 950 euros.")
    desk.settle()
    anthropic_api.write("Hello Anna,\n\nAs I wrote, the rent is 950 euros.\n\nOlga")
    desk.receive("Could you tell us the rent once more?", answering=offer, cc="bo@example.net")
    card = desk.phone.sees("As I wrote", "Send")
    assert "never saw" not in card.text
    desk.phone.tap(card, "Reply to all")
    assert "never saw: 950" in desk.phone.sees("Cc: bo@example.net", "Send").text
