"""From a stored message and its context to a whole reply."""

from mailwright.compose.brief import Brief, Letter, Related
from mailwright.compose.writer import write
from mailwright_core import clock
from mailwright_core.conversation import envelope, language
from mailwright_core.conversation.sequel import Thread
from mailwright_core.models import Model
from mailwright_core.reply import Reply, Source
from mailwright_core.store import indexing, messages, owners
from mailwright_core.store.contexts import Context, Match
from mailwright_core.store.database import Database, Tx
from mailwright_core.store.messages import Message

_STYLE_SAMPLES = 5
_OPENING = (0, 600)


async def propose(message: Message, context: Context, gist: str, db: Database, model: Model | None) -> Reply:
    brief = await db.read(brief_for, message, context, gist)
    addressed, about_recipients = await db.read(
        lambda tx: envelope.for_reply(tx, owners.get(tx, message.owner), message)
    )
    wording, about_wording = await write(brief, model)
    return Reply(
        envelope=addressed,
        wording=wording,
        sources=tuple(_sources(brief, context)),
        cautions=(*about_recipients, *about_wording, *context.cautions),
        rewritable=model is not None,
    )


def brief_for(tx: Tx, message: Message, context: Context, gist: str) -> Brief:
    owner = owners.get(tx, message.owner)
    named = [*context.thread, *(one for match in context.related for one in (match.message, match.answer) if one)]
    stored = messages.get_many(tx, owner.id, named)
    to_them = messages.written_by_owner(tx, owner.id, _STYLE_SAMPLES, to=message.mail.sender.address)
    written = {one.id: one.mail for one in (*to_them, *messages.written_by_owner(tx, owner.id, _STYLE_SAMPLES))}
    return Brief(
        mail=message.mail,
        language=language.for_reply(tx, owner, message),
        owner_name=owner.full_name,
        gist=gist,
        thread=[_letter(stored[one]) for one in context.thread if one in stored],
        related=[_related(match, stored) for match in context.related if match.message in stored],
        written_before=[mail for mail in written.values() if not mail.automated],
        open_asks=[ask for earlier in Thread.around(tx, message).unanswered() for ask in earlier.mail.asks],
        today=clock.now().astimezone().date(),
    )


def _letter(message: Message) -> Letter:
    return Letter(message.id, message.mail, message.own)


def _related(match: Match, stored: dict[str, Message]) -> Related:
    found, answer = stored[match.message], stored.get(match.answer or "")
    passage = indexing.searchable_text(found)[match.start : match.end]
    return Related(_letter(found), passage, match.similarity, match.overlap, _letter(answer) if answer else None)


def _sources(brief: Brief, context: Context) -> list[Source]:
    """Each mail once: the thread, then by rank."""
    found = {letter.id: Source(message=letter.id, via="thread", passage=_OPENING) for letter in brief.thread}
    present = {related.letter.id for related in brief.related}
    for match in (match for match in context.related if match.message in present):
        passage = (match.start, match.end) if _bears_on_it(match) else None
        found.setdefault(match.message, Source(message=match.message, via="search", passage=passage))
        if match.answer and passage:
            found.setdefault(match.answer, Source(message=match.answer, via="answer", passage=_OPENING))
    return list(found.values())


def _bears_on_it(match: Match) -> bool:
    return match.overlap >= 0.3 or (match.similarity or 0) >= 0.55
