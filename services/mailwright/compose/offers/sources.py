"""Lists the texts of a brief's context that may hold an answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from mailwright.compose.brief import Brief, ContextMail
from mailwright.compose.layout import layout
from mailwright_core.text.sentences import sentences

_LONGEST_TEXT = 6000


@dataclass(frozen=True)
class OfferSource:
    """A mail's own words, or those of one of its attachments."""

    letter: ContextMail
    language: str
    sentences: tuple[str, ...]
    heading: str
    """The subject, and an attachment's name."""
    asked: tuple[str, ...] = ()
    """The questions that it replies to."""


def of(brief: Brief) -> Iterator[OfferSource]:
    """Yield the thread's and the related mail's texts, but not the asker's own, nor advertising."""
    related = [letter for one in brief.related for letter in (one.letter, one.answer) if letter]
    letters = {letter.id: letter for letter in (*brief.thread, *related)}
    asks = {letter.mail.message_id: letter.mail.asks for letter in letters.values()}
    asks_by_answer = {one.answer.id: one.letter.mail.asks for one in brief.related if one.answer}
    for letter in letters.values():
        mail = letter.mail
        if not letter.own and (mail.shares_author_with(brief.mail) or mail.automated == "newsletter"):
            continue
        asked = asks_by_answer.get(letter.id) or (asks.get(mail.references[-1], ()) if mail.references else ())
        language = mail.language or brief.language
        yield OfferSource(letter, language, _split(layout(mail).message), mail.subject, asked)
        for file in mail.documents:
            yield OfferSource(letter, file.language or language, _split(file.text), f"{mail.subject}\n{file.filename}")


def _split(text: str) -> tuple[str, ...]:
    whole = sentences(text[:_LONGEST_TEXT])
    return tuple(whole[:-1] if len(text) > _LONGEST_TEXT else whole)
