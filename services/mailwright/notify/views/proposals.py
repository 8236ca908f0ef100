"""Draws a proposed rule, with what it would have done to recent mail."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import BREAK, Block, View
from mailwright_core.actions.base import Rows
from mailwright_core.actions.rule_making import AcceptRule, DeclineRule
from mailwright_core.chat import labels
from mailwright_core.contracts import RuleTried
from mailwright_core.learning import rules
from mailwright_core.learning.rules import Rule
from mailwright_core.mail import topics
from mailwright_core.messages import messages
from mailwright_core.workflows import memory


def rule(screen: Screen) -> list[View]:
    """Draw a rule that corrections suggest, or what the owner has decided of any rule."""
    found, words = rules.get(screen.tx, screen.owner.id, screen.subject), screen.words
    text = words(f"proposal.{found.state}", rule=memory.of_rule(found, words))
    return screen.post([Block(text)], _buttons(screen, found), "notice")


def tried(screen: Screen, event: RuleTried) -> list[View]:
    found, words = rules.get(screen.tx, screen.owner.id, event.rule), screen.words
    if found.state != "proposed":
        return []
    blocks = [Block(words("proposal.asked"), "bold"), Block(memory.of_rule(found, words))]
    blocks += [*map(Block, _cautions(screen, found)), BREAK]
    if event.applied or event.spared:
        blocks += [Block(words("proposal.applied", count=event.applied, total=event.looked_at))]
        blocks += _listed(screen, event.applied_sample)
    else:
        blocks += [Block(words("proposal.fits_none" if event.looked_at else "proposal.no_mail", total=event.looked_at))]
    if event.spared:
        blocks += [Block(words("proposal.spared", count=event.spared)), *_listed(screen, event.spared_sample)]
    return replace(screen, key=f"proposal {found.id}").post(blocks, _buttons(screen, found), "notice")


def _cautions(screen: Screen, found: Rule) -> Iterator[str]:
    if found.topic and not topics.is_address_or_domain(found.topic):
        yield screen.words("proposal.unknown_sender", name=labels.shorten(found.topic, 100))
    if found.about and found.about.vectors:
        yield screen.words("proposal.by_meaning")
    elif found.about and not found.about.kinds and found.effect != "no_learning":
        yield screen.words("proposal.by_words")


def _listed(screen: Screen, sample: Sequence[str]) -> list[Block]:
    stored = messages.get_many(screen.tx, screen.owner.id, sample)
    return [Block(screen.words("proposal.mail", **labels.naming(stored[one]))) for one in sample if one in stored]


def _buttons(screen: Screen, found: Rule) -> Rows:
    return [
        [kind(rule=found.id).button(screen.words) for kind in (AcceptRule, DeclineRule) if found.state == "proposed"]
    ]
