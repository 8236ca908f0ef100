"""Draws what a card leaves out: the mail's text, the reason for its priority, and what its draft draws on."""

from mailwright.notify.views import card_text, research, verdict_text
from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import BREAK, Block, View
from mailwright_core.chat.labels import cut, joined
from mailwright_core.chat.translator import Translator
from mailwright_core.db.database import Tx
from mailwright_core.drafts import drafts
from mailwright_core.drafts.reply import Reply
from mailwright_core.inbox import verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.messages import indexing, messages
from mailwright_core.messages.messages import Message

_OWN_WORDS = 6000
_PASSAGE = 300
_SOURCES = 4


def view(screen: Screen) -> list[View]:
    tx, words, message = screen.tx, screen.words, screen.message(screen.subject)
    latest = next(reversed(drafts.line(tx, message)), None)
    text = "" if message.mail.encrypted else cut(indexing.written_text(message).strip(), _OWN_WORDS)
    shown = [*card_text.heading(message.mail, words), *([Block(text, "quote")] if text else [])]
    shown = research.disarmed(tx, message, shown)
    shown += reasons(tx, message, verdicts.find(tx, message), latest.reply if latest else None)
    draft = latest.id if latest and latest.state in drafts.OPEN else None  # A reply to this is a reply to the card.
    return screen.paged(View(screen.key, shown, "card", message=message.id, draft=draft, silent=True))


def reasons(tx: Tx, message: Message, verdict: Verdict | None, reply: Reply | None) -> list[Block]:
    words = Translator.of(tx, message.owner)
    blocks = [BREAK, *map(Block, verdict_text.why(verdict, words))] if verdict and not message.own else []
    if reply:
        wording = reply.wording
        how = (words(f"author.{wording.author}"), words.language_name(wording.language), words(f"tone.{wording.tone}"))
        blocks += [Block(joined(*how)), *_sources(tx, message.owner, reply, words)]
    return research.disarmed(tx, message, blocks)


def _sources(tx: Tx, owner: str, reply: Reply, words: Translator) -> list[Block]:
    bearing = [source for source in reply.sources if source.passage]
    shown = [source for source in bearing if source.via == "thread"][-2:]
    shown += [source for source in bearing if source.via != "thread"][: _SOURCES - len(shown)]
    stored = messages.get_many(tx, owner, [source.message for source in shown])
    entries = []
    for source in shown:
        if (found := stored.get(source.message)) and source.passage:
            passage = card_text.passage(found, *source.passage, _PASSAGE)
            entries.append(f"• {card_text.title_of(found, words)}\n{passage}".strip())
    return [BREAK, Block(words("card.sources"), "bold"), Block("\n".join(entries), "folded")] if entries else []
