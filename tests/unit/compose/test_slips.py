import pytest

from mailwright.compose import slips
from tests.unit.compose.letters import PRIYA, brief, mail, sent

QUESTION = "Is the large bowl safe for the oven?"
BRIEF = brief(mail(f"Hi Mira,\n\n{QUESTION} Coming?"), written_before=[sent("Hi Priya,\n\nIt is.", PRIYA)])


@pytest.mark.parametrize(
    ("body", "flagged"),
    [
        (f"Hi Tom,\n\n{QUESTION}", [QUESTION]),
        ("Hi Priya,\n\nIt is.", ["Hi Priya,"]),
        ("Hello Mira, it is safe.", ["Hello Mira,"]),
        (f"Hi Tom,\n\n[✎ {QUESTION}]", []),
        (f"Hi Tom,\n\n> {QUESTION}\n\nIt is.", []),
        ("Dear Mr Baker,\n\nPriya says that it is. Coming?", []),
    ],
)
def test_echoed_question_and_greeting_to_someone_else_are_flagged(body, flagged):
    assert [caution.detail for caution in slips.find(body, BRIEF)] == flagged
