"""The mail that a draft drew on, and which of it is worth showing on the card."""

from mailwright.compose.brief import Brief, Related
from mailwright.compose.layout import layout
from mailwright.compose.vocabulary import shared_words
from mailwright_core.reply import Source
from mailwright_core.store.contexts import Context

_OPENING = (0, 600)
# For the sum of a passage's cosine and its share of the mail's words.
_NEAR, _BEHIND_THE_BEST, _SAME_SENDER = 0.85, 0.3, 0.15
_NEAR_ACROSS_LANGUAGES = 0.58
# What a search by keywords alone is credited with: about the cosine of two mails on one matter.
_USUAL_COSINE = 0.7
_FEWEST_SHARED_WORDS = 2
_ALIKE = 0.5


def of(brief: Brief, context: Context) -> tuple[Source, ...]:
    """Each mail once: the thread, then by rank."""
    found = {letter.id: Source(message=letter.id, via="thread", passage=_OPENING) for letter in brief.thread}
    bearing = {related.letter.id: _bears_on_it(related, brief) for related in brief.related}
    for match in (match for match in context.related if match.message in bearing):
        passage = (match.start, match.end) if bearing[match.message] else None
        found.setdefault(match.message, Source(message=match.message, via="search", passage=passage))
        if match.answer and passage:
            found.setdefault(match.answer, Source(message=match.answer, via="answer", passage=_OPENING))
    return tuple(found.values())


def _bears_on_it(related: Related, brief: Brief) -> bool:
    """Any two mails to a potter are near in meaning, so in one language they must share words of substance too."""
    mail, other = brief.mail, related.letter.mail
    if other.automated == "newsletter":
        return False
    if mail.language and other.language and mail.language != other.language:
        return (related.similarity or 0) + related.overlap >= _NEAR_ACROSS_LANGUAGES
    least = max(_NEAR, max(map(_nearness, brief.related)) - _BEHIND_THE_BEST)
    asked = f"{mail.subject}\n{layout(mail).message}\n{mail.forwarded}"
    shared = shared_words(asked, f"{other.subject}\n{related.passage}")
    # Two mails from one person need less to be about one thing.
    same_author = mail.shares_author_with(other)
    fewest = _FEWEST_SHARED_WORDS - same_author
    # In a small mailbox every shared word is a common one, so the overlap is low however well two mails fit.
    if related is brief.related[0] and shared > fewest and (related.similarity or 0) >= _ALIKE:
        return True
    return _nearness(related) >= least - _SAME_SENDER * same_author and shared >= fewest


def _nearness(related: Related) -> float:
    return related.overlap + (_USUAL_COSINE if related.similarity is None else related.similarity)
