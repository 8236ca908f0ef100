"""The mail that a draft drew on, and which of it is worth showing on the card."""

from mailwright.compose.brief import Brief
from mailwright_core.reply import Source
from mailwright_core.store.contexts import Context, Match

_OPENING = (0, 600)


def of(brief: Brief, context: Context) -> tuple[Source, ...]:
    """Each mail once: the thread, then by rank."""
    found = {letter.id: Source(message=letter.id, via="thread", passage=_OPENING) for letter in brief.thread}
    present = {related.letter.id for related in brief.related}
    for match in (match for match in context.related if match.message in present):
        passage = (match.start, match.end) if _bears_on_it(match) else None
        found.setdefault(match.message, Source(message=match.message, via="search", passage=passage))
        if match.answer and passage:
            found.setdefault(match.answer, Source(message=match.answer, via="answer", passage=_OPENING))
    return tuple(found.values())


def _bears_on_it(match: Match) -> bool:
    return match.overlap >= 0.3 or (match.similarity or 0) >= 0.55
