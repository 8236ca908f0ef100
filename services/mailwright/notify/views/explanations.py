"""Draws what a mail wants and what to do about it, and whether it looks genuine. Neither needs a model."""

from mailwright.notify.views import card_text, documents, research, verdict_text
from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import BREAK, Block, View
from mailwright_core.chat.labels import shorten
from mailwright_core.inbox import verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.mail import topics
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message


def meaning(screen: Screen) -> list[View]:
    message, words = screen.message(screen.subject), screen.words
    verdict = verdicts.find(screen.tx, message)
    if verdict is None or verdict.suspicious:
        return genuine(screen)
    wanted = verdict.judgement.wanted if verdict.judgement and (verdict.action or verdict.needs_reply) else ()
    steps = [
        verdict.action and words(f"explained.{verdict.action}"),
        verdict.needs_reply and words("explained.reply"),
    ]
    blocks = [
        Block(verdict_text.warning(verdict, words), "bold"),
        Block(shorten(" ".join(wanted) or verdict.gist, 900), "quote"),
        Block(" ".join(step for step in steps if step) or words(f"explained.{'nothing' if verdict.sure else 'read'}")),
        Block(verdict_text.headline(verdict, words), "bold"),
        *documents.blocks(screen.tx, message, words),
        Block("" if screen.config.has_writer else words("explained.no_model")),
    ]
    return _about(screen, message, blocks)


def genuine(screen: Screen) -> list[View]:
    message, words = screen.message(screen.subject), screen.words
    if (verdict := verdicts.find(screen.tx, message)) is None:
        return _about(screen, message, [Block(words("explained.unjudged"))])
    signs = [Block(f"• {verdict_text.sign(one, words)}") for one in verdict.suspicious or verdict.signs]
    is_known = messages.owner_wrote_to(screen.tx, message.owner, topics.sender_of(message.mail))
    blocks = [
        Block(words(f"explained.{_finding(verdict)}"), "bold"),
        *signs,
        Block("" if verdict.suspicious else verdict_text.warning(verdict, words)),
        Block(words("explained.known" if is_known else "explained.unknown")),
        Block(words("advice.distrust" if verdict.suspicious else "explained.caution")),
    ]
    return _about(screen, message, blocks)


def _finding(verdict: Verdict) -> str:
    if verdict.suspicious:
        return "fraud"
    is_doubted = verdict.signs or verdict.forged or verdict.diverted or verdict.grounds == "claims_authority"
    return "doubtful" if is_doubted or (verdict.opinion and verdict.opinion.kind == "scam") else "no_sign"


def _about(screen: Screen, message: Message, blocks: list[Block]) -> list[View]:
    shown = [*card_text.heading(message.mail, screen.words), BREAK, *(block for block in blocks if block.text)]
    shown = research.disarmed(screen.tx, message, shown)
    return screen.paged(View(screen.key, shown, "card", message=message.id, silent=True))
