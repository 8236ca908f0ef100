"""Sums up a mail in the sender's own words: one line, and the sum to pay."""

from collections.abc import Sequence

from mailwright.triage.words import says
from mailwright_core.mail import subjects
from mailwright_core.mail.message import Mail
from mailwright_core.privacy import without_secrets
from mailwright_core.text import money
from mailwright_core.text.formatting import first_line
from mailwright_core.text.sentences import own_sentences

_WIDTH = 200
_FEWEST_WORDS = 4
_OPENING, _OPENING_SENTENCES = 3000, 6
_MAX_TEXT = 20_000


def of(mail: Mail, wanted: Sequence[str], *, is_bulk: bool) -> str:
    """Return what is wanted, or else the first sentence that says something. For machine mail, return the subject."""
    subject = without_secrets(subjects.bare(mail.subject))
    opening = [] if mail.encrypted else own_sentences(mail.new_text[:_OPENING])[:_OPENING_SENTENCES]
    choices = [subject * is_bulk, " ".join(wanted), *filter(_tells, opening), *opening[:1], subject]
    files = ", ".join(attachment.filename for attachment in mail.attachments)
    return first_line(next((choice for choice in choices if choice.strip()), files), _WIDTH - 1)


def amount(mail: Mail, wanted: Sequence[str]) -> str:
    """Return the one sum in the sentences that ask for payment, or else in the mail. Of several, none is picked."""
    in_demand = money.find(" ".join(wanted))
    sums = in_demand or money.find(f"{mail.subject}\n{mail.new_text[:_MAX_TEXT]}")
    # "Plus a fee of 5 euros" is a sum in the demand, but not the one to pay.
    everywhere = money.find(mail.new_text[:_MAX_TEXT]) or sums
    is_plain = len({one.value for one in sums}) == 1 and sums[0].value >= max(one.value for one in everywhere)
    return " ".join(sums[0].text.split()) if is_plain else ""


def _tells(sentence: str) -> bool:
    is_long = sum(any(map(str.isalpha, word)) for word in sentence.split()) >= _FEWEST_WORDS
    return is_long and not says("small_talk", sentence) and not says("thanks", sentence[:20])
