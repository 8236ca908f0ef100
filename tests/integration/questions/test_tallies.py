"""Counts and sums over all matching mail, and follow-up questions."""

from datetime import UTC, datetime

import pytest

from mailwright.ingest import removal
from mailwright_core import clock
from mailwright_core.inbox import verdicts
from mailwright_core.inbox.judgement import FraudSign
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail.document import Document
from mailwright_core.messages import documents, messages
from mailwright_core.messages.messages import IndexLevel
from mailwright_core.owners import preferences
from mailwright_core.questions import matching_mail, questions
from tests.integration.questions.library import PETER, Library
from tests.support.letters import ANNA

NORDFUNK, KABELO = "Nordfunk <billing@nordfunk.de>", "Kabelo <invoice@kabelo.de>"
THIS_YEAR = "How much did I pay Nordfunk this year?"
YEAR = clock.now().year + 1


class Bills(Library):
    async def get(self, day, subject, text, sender=NORDFUNK, *, year=YEAR, hour=12, **headers):
        sent = datetime(year, *map(int, day.split("-")), hour, tzinfo=UTC)
        ago = (clock.now() - sent).total_seconds() / 86400
        return await self.receive(text, subject, ago, IndexLevel.KEYWORDS, sender=sender, **headers)

    async def figure(self, question=THIS_YEAR, *, going_on=False):
        self.answer = await self.ask(question, follows=self.asked if going_on else None)
        return self.answer.text.partition("\n")[0]

    def stored(self, message):
        return self.write(messages.get, self.owner, message)


@pytest.fixture(autouse=True)
def november(monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(YEAR, 11, 18, 12, tzinfo=UTC))


@pytest.fixture
def bills(installation, stack, request):
    return Bills(installation, request.node.name, stack)


async def test_every_bill_is_added_up_by_code_in_either_database(home, either_database, stack):
    bills = Bills(home, "olga", stack)
    monthly = [await bills.get(f"{month}-05", "Your bill", "Amount due: €20.10") for month in range(1, 12)]
    await bills.get("12-05", "Your bill", "Amount due: €18.00", year=YEAR - 1)
    await bills.get("3-05", "Your bill", "Amount due: €7.00", KABELO)
    assert await bills.figure() == "Total: 221.10 EUR (items: 11)"
    assert bills.answer.sources == tuple(reversed(monthly))
    assert f"• Nov 5, {YEAR} · Nordfunk · Your bill · 20.10 EUR" in bills.answer.text
    assert f"Searched: mail from billing@nordfunk.de, Jan 1, {YEAR} – Nov 18, {YEAR}." in bills.answer.text
    assert bills.answer.text.endswith("not payments from your bank.")
    assert await bills.figure("How many mails did I get?") == "Mails: 13"
    assert not bills.model.requests


async def test_a_total_follows_new_and_deleted_mail_at_once(bills):
    first = await bills.get("3-05", "Your bill", "Amount due: €20.00")
    assert await bills.figure() == "Total: 20.00 EUR (items: 1)"
    await bills.get("4-05", "Your bill", "Amount due: €5.00", KABELO)
    await bills.get("4-05", "Your bill", "Amount due: €21.00")
    assert (await bills.figure(), bills.answer.cache) == ("Total: 41.00 EUR (items: 2)", None)
    bills.write(removal.exclude, bills.owner, "billing@nordfunk.de")
    assert bills.write(questions.get, bills.owner, bills.asked).answer is None
    assert await bills.figure("How much did I pay this year?") == "Total: 5.00 EUR (items: 1)"
    assert first not in bills.answer.sources


async def test_another_owners_mail_is_not_counted(bills, installation, stack):
    await Bills(installation, "someone else", stack).get("3-05", "Your bill", "Amount due: €20.00")
    await bills.get("3-06", "Your bill", "Amount due: €3.00")
    assert await bills.figure() == "Total: 3.00 EUR (items: 1)"


async def test_an_invoice_its_reminder_and_its_receipts_count_once(bills):
    invoice = await bills.get("3-01", "Invoice A-1001", "Total: 80.00 EUR")
    await bills.get("5-20", "Payment reminder for invoice A-1001", "With the late fee, the total is 85.00 EUR.")
    other = await bills.get("7-01", "Your bill", "Total: 30.00 EUR")
    await bills.get("7-20", "Your payment is overdue", "Please pay 30.00 EUR.")
    await bills.get("7-22", "Receipt for your payment to Nordfunk", "You paid 30.00 EUR.", "service@paypal.com")
    assert await bills.figure("How much did I spend this year?") == "Total: 110.00 EUR (items: 2)"
    assert bills.answer.sources == (other, invoice)
    assert "are not counted again: 3." in bills.answer.text


async def test_two_purchases_at_one_price_both_count(bills):
    await bills.get("3-01", "Your receipt", "Total: 3.50 EUR")
    await bills.get("3-02", "Your receipt", "Total: 3.50 EUR")
    assert await bills.figure() == "Total: 7.00 EUR (items: 2)"


async def test_a_reminder_belongs_to_the_year_of_its_invoice(bills):
    await bills.get("12-20", "Invoice 5501", "Total: 80.00 EUR", year=YEAR - 1)
    await bills.get("1-15", "Invoice 5501 is overdue", "Total: 80.00 EUR")
    assert await bills.figure() == "I found no amount to add up."
    assert await bills.figure("and last year?", going_on=True) == "Total: 80.00 EUR (items: 1)"


async def test_a_year_begins_in_the_owners_zone(bills):
    await bills.get("12-31", "Your bill", "Total: 9.00 EUR", year=YEAR - 1, hour=20)
    bills.write(preferences.change, bills.owner, time_zone="Asia/Tokyo")
    assert await bills.figure() == "Total: 9.00 EUR (items: 1)"


async def test_currencies_refunds_and_doubts_stay_apart(bills):
    await bills.get("1-05", "Your bill", "Net 10.00 EUR\nVAT 1.90 EUR\nTotal 11.90 EUR")
    await bills.get("2-05", "Your bill", "Total: $5.00")
    await bills.get("3-05", "Your bill", "Total: 7.00 CAD")
    await bills.get("3-09", "Your refund", "We have refunded 4.00 EUR.")
    await bills.get("4-05", "Your bill", "Line 1: 12.00 EUR\nLine 2: 14.00 EUR")
    await bills.get("5-05", "Your bill", "It is waiting in your account.")
    await bills.get("6-05", "20% off your next order", "Pay a total of 499.00 EUR.", list_unsubscribe="<mailto:a@b.de>")
    assert await bills.figure() == "Total: 5.00 $; 7.00 CAD; 11.90 EUR (items: 3)"
    for said in ("not taken off: 4.00 EUR", "Not counted: 2", "the amount is unsure", "no amount found"):
        assert said in bills.answer.text
    assert "499" not in bills.answer.text
    assert await bills.figure("How much did Nordfunk refund?") == "Refunded: 4.00 EUR (items: 1)"


async def test_only_the_sure_fields_of_an_attachment_count(bills):
    fields = {"amount": "571.04", "currency": "EUR"}
    for day, found in (("3-01", {"fields": fields}), ("5-01", {"doubtful": fields})):
        message = bills.stored(await bills.get(day, "Documents", "See the attachment."))
        bills.write(documents.store, message, [Document(filename="a.pdf", kind="invoice", text="Invoice", **found)])
    assert await bills.figure() == "Total: 571.04 EUR (items: 1)"
    assert "Documents · the amount is unsure" in bills.answer.text


async def test_frauds_do_not_count_whether_or_not_they_were_judged(bills):
    await bills.get("3-01", "Your bill", "Total: 20.00 EUR")
    await bills.get("4-01", "Your bill", "Total: 300.00 EUR", "Nordfunk Billing <a@nf-pay.top>")
    judged = bills.stored(await bills.get("5-01", "Your bill", "Total: 400.00 EUR"))
    forged = Verdict(priority="P3", needs_reply=False, gist="", reason="", suspicious=[FraudSign(kind="forged")])
    bills.write(verdicts.put, judged, forged)
    assert await bills.figure() == "Total: 20.00 EUR (items: 1)"
    assert "a@nf-pay.top · Your bill · not from that sender's own domain" in bills.answer.text
    assert "may be a fraud" in bills.answer.text


async def test_a_name_that_nobody_bears_is_said(bills):
    await bills.get("3-01", "Your bill", "Total: 20.00 EUR")
    await bills.get("3-02", "Receipt for your payment to Tunebox", "You paid 9.99 EUR.", "service@paypal.com")
    for question, figure in (
        ("How much did I pay Blorp this year?", "I found no amount"),
        ("How much did I pay Nordfunk and Blorp?", "Total: 20.00 EUR"),
        ("How many mails did I get from Blorp?", "Mails: 0"),
    ):
        assert await bills.figure(question) == "No sender in your mail is called “Blorp”."
        assert figure in bills.answer.text
    await bills.figure("How much did I pay Tunebox?")
    assert "Total: 9.99 EUR" in bills.answer.text


async def test_a_long_list_and_a_cut_search_say_so(bills, monkeypatch):
    for day in range(1, 19):
        await bills.get(f"3-{day}", "Your receipt", "Total: 1.00 EUR")
    assert await bills.figure() == "Total: 18.00 EUR (items: 18)"
    assert (bills.answer.text.count("•"), len(bills.answer.sources)) == (15, 18)
    assert "… and 3 more" in bills.answer.text
    for limit in ("MAX_READ", "MAX_SCANNED"):
        with monkeypatch.context() as patch:
            patch.setattr(matching_mail, limit, 4)
            assert f"only the mail since Mar 15, {YEAR}." in await bills.figure()
            assert "Total: 4.00 EUR" in bills.answer.text


async def test_each_follow_up_changes_one_part_and_keeps_the_language(bills):
    for sender, year, amount in ((NORDFUNK, 0, 1), (NORDFUNK, 1, 2), (KABELO, 0, 4), (KABELO, 1, 8), (KABELO, 2, 16)):
        await bills.get("3-01", "Rechnung", f"Gesamtbetrag: {amount},00 €", sender, year=YEAR - year)
    assert await bills.figure("Wie viel habe ich dieses Jahr an Nordfunk gezahlt?") == "Summe: 1,00 EUR (Posten: 1)"
    for question, figure in (
        ("und letztes Jahr?", "Summe: 2,00 EUR"),
        ("Kabelo?", "Summe: 8,00 EUR"),
        ("und im März?", "Summe: 8,00 EUR"),
        (f"und {YEAR - 1}?", "Summe: 8,00 EUR"),
        ("und das Jahr davor?", "Summe: 16,00 EUR"),
        ("und insgesamt?", "Summe: 28,00 EUR"),
        ("wie viele waren das?", "Rechnungen: 3"),
        ("Wie viele Mails habe ich dieses Jahr bekommen?", "E-Mails: 2"),
    ):
        assert (await bills.figure(question, going_on=True)).startswith(figure), question


async def test_an_ordinary_follow_up_keeps_the_sender_the_period_and_the_subject(bills):
    about = {
        (sender, month): await bills.get(f"{month}-10", "Lease", "The lease ends in May.", sender)
        for sender in (ANNA, PETER)
        for month in (9, 10)
    }
    await bills.get("10-11", "Choir", "We sing on Friday.", PETER)
    await bills.figure("What did Anna write about the lease last month?")
    for question, expected in (("and Peter?", (PETER, 10)), ("and in September?", (PETER, 9))):
        await bills.figure(question, going_on=True)
        assert bills.answer.sources == (about[expected],)
    await bills.figure("and before October?", going_on=True)
    assert bills.answer.sources == (about[PETER, 9],)
    assert await bills.figure("how many were that?", going_on=True) == "Mails: 1"
    await bills.figure("What did Anna write about the lease?")
    assert await bills.figure("and Blorp?", going_on=True) == "No sender in your mail is called “Blorp”."


async def test_search_answers_what_no_bill_has_a_word_for(bills):
    sofa = await bills.get("3-01", "Sofa", "I'll take 300 euros for the sofa then.", PETER)
    await bills.figure("How much did I pay for the sofa?")
    assert (bills.answer.sources, len(bills.model.requests)) == ((sofa,), 1)
