"""Weighs the signs of fraud together with the judge, and sets a suspicious mail aside."""

import math
from collections.abc import Sequence

from mailwright.triage.relation import SenderRelation
from mailwright_core.inbox.judgement import FraudSign, Judgement
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail import authorities
from mailwright_core.mail.authentication import organisation_behind
from mailwright_core.mail.message import Mail
from mailwright_core.research.domains import WELL_KNOWN, is_free_mail
from mailwright_core.web.domains import within

# What each sign adds to the judge's log-odds of a fraud. They are set by hand: those that outweigh the floor suffice
# alone, and the rest, which honest mail often has, only tip a text that already reads like a fraud.
_WEIGHTS = {
    "imitates": 5.0,
    "mixed_scripts": 5.0,
    "new_account": 4.5,
    "forged": 2.5,
    "borrowed_name": 2.5,
    "names_another": 1.5,
    "reply_to": 1.0,
}
_WORTH_FORGING = 2.0
"""Added for an address that is worth forging. A stranger's that fails the check is mostly just set up badly."""
_FLOOR = -4.0
"""However harmless the text, since the sender chooses it."""
# What the sender's standing takes from the text's log-odds. Honest machines ask for logins and payments too.
_CONFIRMED, _COLLEAGUE, _REGULAR = -5.0, -3.0, -2.5
_REGULAR_FROM = 2
_BY_WORDS_ALONE = -1.0
"""Without its encoder, the judge takes a short request with a link for a fraud too readily."""
_TELLING = 0.15


def reasons(
    mail: Mail, relation: SenderRelation, judgement: Judgement | None, signs: Sequence[FraudSign], *, vouched: bool
) -> tuple[FraudSign, ...]:
    """Return why a mail is taken for a fraud, or nothing if it is not.

    If the owner has `vouched` for the sender, neither the wording nor the address counts, unless that is forged.
    """
    if vouched and not relation.forged:
        own = (mail.sender.address, _domain(mail), mail.correspondent)
        signs, judgement = [one for one in signs if one.what not in own], None
    chance = min(max(judgement.kinds["scam"] if judgement else 0, 1e-6), 1 - 1e-6)
    doubt = 0 if judgement and judgement.meaning else _BY_WORDS_ALONE
    odds = max(math.log(chance / (1 - chance)) + doubt + _standing(mail, relation), _FLOOR)
    odds += sum(_WEIGHTS[one.kind] for one in signs)
    if any(one.kind == "forged" for one in signs) and _is_worth_forging(mail, relation):
        odds += _WORTH_FORGING
    if odds <= 0:
        return ()
    ranked = sorted(signs, key=lambda one: -_WEIGHTS[one.kind])
    return (*ranked, FraudSign(kind="wording")) if chance >= _TELLING else tuple(ranked)


def set_aside(verdict: Verdict) -> Verdict:
    """Take from a verdict all that would act on the mail: its draft, its reminder and the owner's rules."""
    return verdict.due(None).but(
        priority="P4" if verdict.grounds == "told" and verdict.priority == "P4" else "P3",
        needs_reply=False,
        action=None,
        amount="",
        grounds=None,
        folder="other",
        can_unsubscribe=False,
        file_in=None,
        forward_to=None,
    )


def _standing(mail: Mail, relation: SenderRelation) -> float:
    """Credit a known domain that the provider confirms, the owner's own organisation, or an address of long use."""
    if relation.doubtful:
        return 0
    if relation.authenticated and (_is_well_known(mail) or relation.is_official(mail)):
        return _CONFIRMED
    # Blackmail likes to come from the owner's very address.
    if _is_colleague(mail, relation) and mail.sender.address not in relation.addresses:
        return _COLLEAGUE
    return _REGULAR if relation.habit.received >= _REGULAR_FROM else 0


def _is_worth_forging(mail: Mail, relation: SenderRelation) -> bool:
    is_trusted = relation.known_sender or _is_colleague(mail, relation)
    return is_trusted or _is_well_known(mail) or authorities.is_authority(mail.sender)


def _is_well_known(mail: Mail) -> bool:
    return within(_domain(mail), WELL_KNOWN) and not is_free_mail(_domain(mail))


def _is_colleague(mail: Mail, relation: SenderRelation) -> bool:
    is_shared = organisation_behind(mail.sender.address) in map(organisation_behind, relation.addresses)
    return is_shared and not is_free_mail(_domain(mail))


def _domain(mail: Mail) -> str:
    return mail.sender.address.rpartition("@")[2]
