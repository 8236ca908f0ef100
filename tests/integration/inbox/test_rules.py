"""Rules in plain words: whom and what they are about, their trial on recent mail, and the tap that they wait for."""

import pytest

from mailwright_core import settings as configuration
from mailwright_core.actions.correcting import UndoCorrection
from mailwright_core.actions.rule_making import ProposeRule
from mailwright_core.actions.undoing import TakeBackLast
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL
from mailwright_core.learning import corrections, rules
from mailwright_core.learning.corrections import Correction
from mailwright_core.messages import mailbox_chores
from tests.integration.inbox.mail import accept, at, bill, newsletter
from tests.support.waiting import eventually

LANDLORD = "Ingrid Sommer <sommer@haus.example>"
SIGNED = "\n\nViele Grüße\nIngrid Sommer\nIhre Vermieterin"
NEWS = "Just so you know: the office has a new coffee machine."


def stored_rules(desk):
    return [(one.topic, one.value, one.state) for one in desk.read(rules.every, desk.owner)]


def test_a_rule_is_tried_on_history_holds_only_after_the_tap_and_is_undone(new_desk, either_database):
    desk = new_desk
    for number in range(7):
        desk.receive(NEWS, sender="Markus Weber <mw@example.net>", subject=f"Note {number}")
    newsletter(desk)
    desk.connect()
    desk.start()
    desk.pair()
    desk.phone.sees("is indexed")
    desk.tell(ProposeRule(kind="priority", value="p1", who="от Маркуса"))
    proposal = desk.phone.sees("mw@example.net: always P1 Urgent", "Make it a rule")
    assert "applied to 7 of your last 8 mails" in proposal.text
    assert proposal.text.count("• Markus Weber: Note") == 5
    desk.receive(NEWS, sender="Markus Weber <mw@example.net>", subject="Before")
    assert desk.verdict("Before").priority == "P3"

    desk.phone.tap(proposal, "Make it a rule")
    eventually(lambda: desk.verdict("Before").priority == "P1")
    desk.tell(TakeBackLast())
    desk.phone.sees("This rule is taken back")
    eventually(lambda: desk.verdict("Before").priority == "P3")


def test_a_name_of_several_is_asked_about_and_a_firm_is_its_domain(desk):
    senders = ("Markus Weber <mw@example.net>", "Markus Roth <roth@example.com>")
    for sender in (*senders, "Vodafone <bill@mail.vodafone.example>", "Service <help@vodafone.example>"):
        desk.receive(NEWS, sender=sender, subject=sender.partition(" <")[0])
    desk.settle()
    desk.tell(ProposeRule(kind="show", who="Markus"))
    asked = desk.phone.sees("Whom do you mean by “Markus”?")
    assert (sorted(asked.buttons), stored_rules(desk)) == (sorted(senders), [])
    desk.phone.tap(asked, senders[1])
    desk.phone.tap(proposal := desk.phone.sees("roth@example.com: always shown", "No rule"), "No rule")
    desk.phone.settled(proposal, "No rule")

    assert "2 of your last 4" in accept(desk, "always P3", kind="priority", value="P3", who="Vodafone")
    assert stored_rules(desk) == [("roth@example.com", "show", "declined"), ("vodafone.example", "P3", "active")]


def test_what_is_unknown_or_missing_is_said(desk):
    desk.send_from_own_client("Hello.", to="Lena Fink <lena@example.net>")
    desk.receive(NEWS)
    desk.settle()
    for rule, answer in (
        ({"kind": "show", "who": "them", "about": "money"}, "For which mail?"),
        ({"kind": "file", "about": "invoices"}, "Into which folder?"),
        ({"kind": "priority", "value": "P7", "about": "invoices"}, "Which priority"),
        ({"kind": "forward", "value": "Zoe", "about": "invoices"}, "I do not know whom “Zoe” means"),
        ({"kind": "forward", "about": "invoices"}, "To whom?"),
        ({"kind": "show", "who": "anna@"}, "I do not know whom “anna@” means"),
        ({"kind": "show", "about": "word " * 50}, "too long"),
    ):
        desk.tell(ProposeRule(**rule))
        desk.phone.sees(answer)
    assert stored_rules(desk) == []

    said = accept(desk, "forward to lena@example.net", kind="forward", value="Лене", who="my coach", about="money")
    assert all(one in said for one in ("no sender “coach”", "by those words alone", "fits none of your last 1"))


def test_a_kind_of_mail_is_filed_from_then_on_unless_it_needs_the_owner(desk):
    newsletter(desk, "Old glazes")
    desk.settle()
    said = accept(desk, "Mail of the kind Newsletters (“рассылки”)", kind="file", value="Reading", about="рассылки")
    assert "• Clayworks: Old glazes" in said
    newsletter(desk, "New glazes")
    bill(desk, 9, subject="Your newsletter fee")
    desk.settle()
    filed = {one.mail.subject for one in desk.stored() if desk.read(mailbox_chores.of_message, one)}
    assert filed == {"New glazes"}


def test_a_topic_hides_no_question_deadline_or_authority_nor_a_postscript_to_a_question(desk):
    accept(desk, "unless it needs you", kind="priority", value="P4", about="football")
    news = "Just so you know: the football pitch has new lights."
    desk.receive(news, sender="tom@example.net", subject="Lights")
    desk.receive(
        f"Please pay the football fee of 84 euros by {at(9, 12):%d.%m.%Y}.", sender="a@b.example", subject="Fee"
    )
    desk.receive(news, sender="Finanzamt <post@elster.de>", subject="Official")
    asked = desk.receive("Could you drive us to the football on Sunday?", subject="Lift")
    desk.card("Lift")
    desk.receive(news, subject="Re: Lift", answering=asked)
    given = [desk.verdict(one).priority for one in ("Lights", "Fee", "Official", "Lift", "Re: Lift")]
    assert (given, desk.verdict("Re: Lift").needs_reply) == (["P4", "P2", "P2", "P2", "P2"], True)
    desk.tell(ProposeRule(kind="priority", value="P4", about="football"))
    assert "1 of your last 5 mails" in desk.phone.sees("4 more that I would have left alone").text


def test_a_rule_that_a_correction_of_the_first_release_made_holds_and_is_undone(desk):
    rule = desk.write(rules.add, desk.owner, "newsletters", "priority", rules.SHOW)
    desk.write(
        corrections.put, old := Correction(desk.owner, "show", "newsletters", "P2", state="applied", made=rule.id)
    )
    newsletter(desk)
    assert desk.verdict("Glaze of the week").priority == "P2"
    desk.tell(UndoCorrection(correction=old.id))
    eventually(lambda: desk.verdict("Glaze of the week").priority == "P4")


@pytest.mark.parametrize("settings", [{"embedding_model": DEFAULT_MODEL}])
def test_the_landlord_is_found_by_her_signature_and_money_by_its_meaning(desk):
    Encoder(configuration.model_folder(), DEFAULT_MODEL).prepare()
    desk.receive(f"Die Miete steigt im März um 40 Euro.{SIGNED}", sender=LANDLORD, subject="Ab März")
    desk.receive(NEWS)
    desk.settle()
    desk.tell(ProposeRule(kind="priority", value="P1", who="the landlord", about="money"))
    asked = desk.phone.sees("Whom do you mean by “landlord”?")
    assert list(asked.buttons) == [LANDLORD]
    desk.phone.tap(asked, LANDLORD)
    proposal = desk.phone.sees("Mail from sommer@haus.example about “money”: always P1", "Make it a rule")
    assert "• Ingrid Sommer: Ab März" in proposal.text
    desk.phone.tap(proposal, "Make it a rule")

    raised = "С мая арендная плата вырастет на десять процентов."
    desk.receive(raised, sender=LANDLORD, subject="С мая")
    desk.receive(f"Das Treppenhaus wird gestrichen.{SIGNED}", sender=LANDLORD, subject="Treppenhaus")
    desk.receive(raised, subject="С июня")
    assert [desk.verdict(one).grounds == "rule" for one in ("С мая", "Treppenhaus", "С июня")] == [True, False, False]
