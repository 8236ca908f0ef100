import json
from datetime import timedelta

from mailwright.ingest import removal
from mailwright.triage import expiry
from mailwright_core import clock
from mailwright_core.inbox import items
from mailwright_core.learning import corrections, lessons, rules, senders, signals
from mailwright_core.owners import audit, owners, preferences
from tests.integration.inbox.mail import accept, at, bill, clear_suspicion, newsletter
from tests.support.waiting import eventually

LANDLORD = "Hausverwaltung <info@haus.example>"


def say(desk, text, expected, to=None, button=None):
    before = len(desk.phone.user.messages)
    desk.phone.user.say(text, reply_to=to)
    eventually(lambda: any(expected in one.text for one in desk.phone.user.messages[before:]))
    desk.drain()
    return desk.phone.sees(expected, button)


def test_a_correction_applies_at_once_holds_for_the_sender_and_can_be_undone(desk, either_database):
    desk.receive(subject="First")
    card = desk.card()
    understood = say(desk, "это спам", "“First” from Anna Berg", card, "Undo")
    assert desk.verdict("First").priority == "P4"
    eventually(lambda: not card.buttons)
    desk.receive(subject="Second")
    assert (desk.verdict("Second").priority, desk.verdict("Second").grounds) == ("P4", "corrected")
    desk.settle()
    assert desk.phone.showing("Second") == []

    desk.phone.tap(understood, "Undo")
    desk.phone.settled(understood, "Taken back")
    desk.card("First")
    desk.card("Second")
    assert [profile.priority for profile in desk.read(senders.every, desk.owner)] == [None]

    say(desk, "not important", "is P3", desk.card("Second"))
    accept(desk, "always shown", kind="show", who="this", message=desk.stored()[1].id)
    assert (desk.verdict("Second").priority, desk.verdict("Second").grounds) == ("P2", "rule")
    desk.write(removal.exclude, desk.owner, "example.net")
    assert [desk.read(store.every, desk.owner) for store in (senders, signals, corrections)] == [[], [], []]


def test_text_that_may_be_meant_either_way_is_asked_about(desk):
    desk.receive()
    desk.phone.user.say("Not urgent, take your time", reply_to=desk.card())
    asked = desk.phone.sees("", offer := "Write “Not urgent, take your time”")
    assert [draft.reply.typed for draft in desk.drafts()] == [False]
    assert desk.read(corrections.every, desk.owner) == []
    desk.phone.tap(asked, offer)
    card = desk.phone.sees("Not urgent, take your time", "Send")

    understood = say(desk, "This is urgent!", "is P1 Urgent", card, "Take it back")
    eventually(lambda: "P1 Urgent" in card.text)
    desk.phone.tap(understood, "Take it back")
    eventually(lambda: "P1 Urgent" not in card.text)
    assert "Not urgent, take your time" in desk.drafts()[-1].reply.wording.body
    assert desk.smtp.received == []


def test_three_corrections_alike_bring_a_rule_that_holds_for_new_senders(desk):
    for name in ("Alpha", "Beta", "Gamma"):
        bill(desk, 20, name, f"{name} webinar fee")
        desk.settle()
        say(desk, "not important", f"“{name} webinar fee”", desk.phone.sees(f"{name} webinar fee", "Done"))
    proposal = desk.phone.sees("webinar: always P3 Information", "Make it a rule")
    assert desk.read(rules.active, desk.owner) == []
    desk.phone.tap(proposal, "Make it a rule")
    desk.phone.settled(proposal, "It is a rule now")
    desk.receive("Can you join?", sender="zoe@example.com", subject="Our webinars")
    assert (desk.verdict("Our webinars").priority, desk.verdict("Our webinars").grounds) == ("P3", "rule")


def test_rules_in_plain_words_are_listed_exported_and_forgotten(desk, telegram):
    newsletter(desk)
    desk.settle()
    accept(desk, "clayworks.example: always shown", kind="show", who="Clayworks")
    card = desk.phone.sees("Glaze of the week", "Done")
    accept(desk, "news@clayworks.example: I learn nothing more", kind="no_learning", message=desk.stored()[0].id)
    desk.phone.tap(card, "Done")
    accept(
        desk,
        "shop.example with the words “sale”: always P4",
        kind="priority",
        value="P4",
        who="shop.example",
        about="sale",
    )
    assert desk.read(senders.every, desk.owner) == []

    listed = say(desk, "/memory", "What I have learned")
    code = next(line for line in listed.text.splitlines() if "always shown" in line)[-9:-1]
    say(desk, f"/forget {code}", "Forgotten: 1")
    desk.phone.user.say("/export")
    exported = json.loads(desk.phone.file(telegram))
    assert [rule["topic"] for rule in exported["rules"]] == ["news@clayworks.example", "shop.example"]
    assert (exported["rules"][1]["about"]["text"], "with the words “sale”" in listed.text) == ("sale", True)

    desk.phone.tap(say(desk, "/forget everything", "cannot be undone"), "Forget everything")
    desk.drain()
    assert [rule.effect for rule in desk.read(rules.every, desk.owner)] == ["no_learning"]
    assert desk.read(corrections.every, desk.owner) == desk.read(signals.every, desk.owner) == []


def test_always_forward_prepares_each_forward_and_sends_none(desk):
    accept(desk, "I prepare a forward", kind="forward", value="tax@example.com", who="stadtwerke.example")
    bill(desk, 9)
    bill(desk, 30, subject="Annual statement")
    for subject in ("Your invoice", "Annual statement"):
        assert "To: tax@example.com" in desk.phone.sees(subject, "Send").text
    desk.settle()
    assert desk.smtp.received == []


def test_shorter_rewrites_the_draft_and_is_remembered(anthropic_api, desk):
    desk.receive()
    card = desk.card()
    anthropic_api.answer({"body": "Hello Anna,\n\nThat is fine with me.\n\nOlga"})
    understood = say(desk, "יותר קצר", "shorter for Anna Berg", card)
    desk.card("That is fine with me")
    assert [lesson.text for lesson in desk.read(lessons.of_owner, desk.owner)] == ["shorter"]
    desk.phone.tap(understood, "Take it back")
    eventually(lambda: len(desk.drafts()) == 3)
    assert desk.drafts()[2].reply.wording.body == desk.drafts()[0].reply.wording.body
    assert desk.read(lessons.of_owner, desk.owner) == []


def test_the_model_reads_all_but_bulk_sees_corrections_and_makes_no_stranger_urgent(anthropic_api, desk):
    day, quoted = at(4, 12), dict.fromkeys(("kind_words", "priority_words", "action_words"), "will be turned off")
    judged = {"kind": "action", "priority": "P1", "action": "other", "folder": "other", "reason": "No water"}
    dated = {"deadline_words": f"{day:%d.%m.%Y}", "deadline": f"{day:%F}", "amount_words": "", "sure": True}
    anthropic_api.answer(quoted | judged | dated | {"gist": "The water will be off for a morning."})
    newsletter(desk)
    desk.receive(
        f"The water will be turned off on {day:%d.%m.%Y}. All is well.", sender=LANDLORD, subject="Water works"
    )
    card = desk.phone.sees("to do · deadline: in 4 days", "Done")
    assert desk.verdict("Water works").priority == "P2"
    assert "the model says “No water”" in desk.phone.details(card)
    (prompt,) = anthropic_api.prompts
    assert f"Written on {at(0, 12):%A, %Y-%m-%d}" in prompt
    assert "never written to this sender" in prompt

    say(desk, "not important", "is P3", card)
    desk.receive("The water is back on.", sender=LANDLORD, subject="Water works done")
    desk.verdict("Water works done")
    assert "Subject: Water works\nPriority: P3" in anthropic_api.prompts[-1]


def test_a_sender_that_fails_authentication_gets_no_trust_from_its_name(desk):
    accept(desk, "always P1", kind="priority", value="P1", who="Finanzamt")
    body, sender = f"Bitte überweisen Sie 300 Euro bis zum {at(1, 12):%d.%m.%Y}.", "Finanzamt <post@elster.de>"
    failed = "mx.example.org; dmarc=fail header.from=elster.de"
    desk.receive(body, sender=sender, subject="Echt")
    desk.receive(body, sender=sender, subject="Falsch", authentication_results=failed)
    assert (desk.verdict("Echt").priority, desk.verdict("Echt").forged) == ("P1", False)
    assert (desk.verdict("Falsch").priority, desk.verdict("Falsch").suspicious[0].kind) == ("P3", "forged")
    clear_suspicion(desk)
    eventually(lambda: desk.verdict("Falsch").priority == "P2")
    assert "does not come from the address" in desk.phone.sees("Falsch", "Done").text

    desk.send_from_own_client("The keys are under the mat.", to="tom@example.net")
    desk.settle()
    for subject, named in (("As a friend", "tom@example.net"), ("As the owner", desk.mailbox.address)):
        desk.receive("This is urgent: can you call me?", sender="eve@example.com", reply_to=named, subject=subject)
        assert desk.verdict(subject).priority == "P2"


def test_a_borrowed_address_whose_replies_go_elsewhere_earns_nothing(desk):
    body, sender = f"Bitte überweisen Sie 300 Euro bis zum {at(1, 12):%d.%m.%Y}.", "Finanzamt <post@elster.de>"
    passed = "mx.example.org; dmarc=pass header.from=elster.de"
    desk.receive(body, sender=sender, subject="Bescheid", reply_to="amt@fa.bayern.de", authentication_results=passed)
    assert "which is not confirmed" in desk.phone.details(desk.phone.sees("Bescheid", "Done"))
    desk.receive(body, sender=sender, subject="Mahnung", reply_to="kasse@evil.example", authentication_results=passed)
    assert (desk.verdict("Bescheid").priority, desk.verdict("Mahnung").priority) == ("P1", "P2")
    assert desk.verdict("Mahnung").diverted

    desk.send_from_own_client("The keys are under the mat.", to="tom@gmail.com", subject="Keys")
    desk.settle()
    desk.receive(
        "This is urgent: can you call me?", sender="tom@gmail.com", reply_to="t0m@gmail.com", subject="Re: Keys"
    )
    assert desk.verdict("Re: Keys").priority == "P2"


def test_mail_moved_to_spam_lowers_its_sender_but_not_their_deadline(desk):
    sender = "Gym <no-reply@gym.example>"
    desk.receive("We have new opening hours.", sender=sender, subject="Hours", message_id="<hours@gym.example>")
    desk.settle()
    desk.mailbox.move("hours@gym.example", "INBOX", "Junk")
    eventually(lambda: desk.read(senders.get, desk.owner, "no-reply@gym.example").counts["spam"])
    desk.receive("The sauna is open again.", sender=sender, subject="Sauna")
    bill(desk, 9, "Gym")
    assert (desk.verdict("Sauna").priority, desk.verdict("Sauna").grounds) == ("P4", "passed_over")
    assert desk.verdict("Your invoice").priority == "P2"


def test_a_card_says_what_the_owner_usually_does_once_they_have_done_it_three_times(desk):
    said = []
    for subject in ("Gas", "Water", "Power", "Heating"):
        bill(desk, 9, subject=subject)
        card = desk.phone.sees(subject, "Done")
        said.append("you usually tap Done" in desk.phone.details(card))
        desk.phone.tap(card, "Done")
    assert said == [False, False, False, True]


def test_a_card_left_for_a_day_counts_once_and_after_a_week_only_what_wants_something_stays(desk, monkeypatch):
    def left():
        return sorted(one.sender for one in desk.read(signals.every, desk.owner) if one.kind == "left")

    def still_open():
        return [item.sender for item in desk.read(items.in_states, desk.owner, items.OPEN)]

    asked = desk.send_from_own_client("Let me know about the room.")
    desk.settle()
    desk.receive("All sorted, the room was cleaned yesterday. Nothing for you to do.", answering=asked)
    bill(desk, 30)
    newsletter(desk)
    desk.settle()
    desk.write(expiry.close_stale, desk.owner)
    assert left() == []

    desk.travel(monkeypatch, clock.now() + timedelta(hours=25))
    assert eventually(left) == ["anna@example.net", "no-reply@stadtwerke.example"]
    desk.drain()
    assert len(still_open()) == 3

    desk.travel(monkeypatch, clock.now() + timedelta(days=7, hours=1))
    eventually(lambda: still_open() == ["no-reply@stadtwerke.example"])
    assert desk.read(senders.get, desk.owner, "no-reply@stadtwerke.example").counts == {"left": 1}


def test_stats_audit_and_retention(desk, monkeypatch):
    desk.phone.tap(desk.ready_card(subject="Plan"), "Send")
    desk.phone.sees("✅ Sent")
    bill(desk, 200)
    say(desk, "urgent", "is P1", desk.phone.sees("Your invoice", "Done"))
    accept(desk, "always shown", kind="show", about="pottery")
    stats = say(desk, "/stats", "Drafts sent unedited").text
    assert "50% (1 of 2)" in stats
    assert "0% (0 of 1)" in stats
    assert "Standard: " in stats
    trail = desk.read(audit.of_owner, desk.owner)
    assert (trail[0].actor, trail[0].action, trail[0].subject) == ("chat 1001", "reply.approved", desk.drafts()[-1].id)

    eventually(lambda: len(desk.stored()) == 3 and not desk.drafts()[-1].outgoing)
    desk.prefer(keep_mail_days="30")
    desk.travel(monkeypatch, clock.now() + timedelta(days=91))
    eventually(lambda: [one.mail.subject for one in desk.stored()] == ["Your invoice"])
    assert desk.read(corrections.every, desk.owner) == []
    assert {signal.kind for signal in desk.read(signals.every, desk.owner)} <= {"left"}
    assert desk.read(senders.get, desk.owner, "anna@example.net").counts["answered_fast"] == 1

    desk.travel(monkeypatch, clock.now() + timedelta(days=275))
    eventually(lambda: not desk.read(senders.get, desk.owner, "anna@example.net").counts)
    assert len(desk.read(rules.active, desk.owner)) == 1


def test_pairing_asks_five_things_in_the_language_chosen(desk):
    phone = desk.phone
    phone.tap(phone.sees("Which language", "Deutsch"), "Deutsch")
    phone.sees("Welcher Name")
    desk.drain()  # Loose text answers a question only once that is recorded.
    phone.user.say("Olga Lindqvist")
    phone.sees("Zeitzone bist du")
    desk.drain()
    say(desk, "Atlantis", "nicht verstanden")
    phone.user.say("Wien")
    phone.tap(phone.sees("Wie viel von mir", "Fokus"), "Fokus")
    phone.user.say("von 21:30 bis 7", reply_to=phone.sees("still sein"))
    phone.sees("Das war’s")
    owner, chosen = desk.read(owners.get, desk.owner), desk.read(preferences.of_owner, desk.owner)
    assert (owner.language, owner.full_name) == ("de", "Olga Lindqvist")
    assert (chosen.time_zone.key, chosen.mode, f"{chosen.quiet_hours[0]}") == ("Europe/Vienna", "focus", "21:30:00")

    screen = say(desk, "/settings", "Ruhezeit: 21:30-07:00\n")
    phone.tap(screen, "Anhänge lesen")
    phone.tap(screen, "jedes Mal fragen")
    eventually(lambda: "Anhänge lesen: jedes Mal fragen" in screen.text and "Einstellungen" in screen.text)
