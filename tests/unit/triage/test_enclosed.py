from datetime import UTC, date, datetime

import pytest

from mailwright.triage.attachments import with_documents
from mailwright.triage.relation import SenderRelation
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail.document import Document
from mailwright_core.mail.message import Address
from tests.support.letters import parsed

MAIL = parsed(sender=Address(address="no-reply@example.com"), subject="Papers")
NOTICE = Verdict(priority="P3", needs_reply=False, gist="", reason="notification")
STANDING = SenderRelation(datetime(2031, 3, 5, tzinfo=UTC))


@pytest.mark.parametrize(
    ("due", "text", "deadline"),
    [
        ("2031-03-15", "If you have already paid, ignore this.", date(2031, 3, 15)),
        ("2031-03-15", "The sum will be debited.", None),
        ("2031-02-20", "", date(2031, 2, 20)),
        ("2026-03-01", "", None),
    ],
)
def test_an_attached_bill_counts_unless_it_is_settled_or_long_past(due, text, deadline):
    bill = Document(filename="bill.pdf", kind="invoice", text=text, fields={"due_date": due})
    judged = with_documents(NOTICE, MAIL, STANDING, [bill])
    assert (judged.deadline, judged.action) == (deadline, deadline and "pay")
