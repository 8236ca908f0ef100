"""An answer as the owner reads it: what was found, in which mail, and where nobody looked."""

from collections.abc import Sequence
from datetime import date

from babel import Locale, UnknownLocaleError
from babel.dates import format_date

from mailwright.compose.answers.excerpts import Excerpt
from mailwright.compose.answers.words import words
from mailwright.compose.answers.writing import Written
from mailwright_core.answer import Answer, Evidence, Narrowing
from mailwright_core.privacy import without_secrets

_SHOWN_PASSAGES = 3
_NAMED_ADDRESSES = 3
_LONGEST_PASSAGE = 600
_LONGEST_HEADER = 80


def written(language: str, evidence: Evidence, answer: Written) -> Answer:
    if not answer.text:
        return passages(language, evidence, ())
    warning = words(language, "unsupported", facts=", ".join(answer.unsupported)) if answer.unsupported else ""
    named = [f"• {_heading(language, one)}" for one in answer.sources]
    sources = "\n".join([words(language, "sources"), *named]) if named else ""
    return _answer([answer.text, warning, sources, _limits(language, evidence)], answer.sources)


def passages(language: str, evidence: Evidence, excerpts: Sequence[Excerpt], model_failure: str = "") -> Answer:
    """The mail's own words, since nobody has read them to write an answer."""
    rest = {one.message.id: one for one in excerpts[_SHOWN_PASSAGES:]}
    shown = [*excerpts[:_SHOWN_PASSAGES], *(rest[message] for message in evidence.later if message in rest)]
    failure = model_failure and words(language, "model_failed", cause=model_failure)
    opening = f"{failure} {words(language, 'passages' if shown else 'not_found')}".strip()
    quoted = [f"{_heading(language, one)}\n{_one_line(one.passage, _LONGEST_PASSAGE)}".strip() for one in shown]
    return _answer([opening, *quoted, _limits(language, evidence)], shown)


def no_search(language: str, evidence: Evidence) -> Answer:
    return Answer(text=words(language, "no_search", cause=evidence.trouble))


def _answer(paragraphs: Sequence[str], sources: Sequence[Excerpt]) -> Answer:
    return Answer(text="\n\n".join(filter(None, paragraphs)), sources=tuple(one.message.id for one in sources))


def _heading(language: str, excerpt: Excerpt) -> str:
    message, sender = excerpt.message, excerpt.message.mail.sender
    who = words(language, "you") if message.own else _one_line(sender.name or sender.address, _LONGEST_HEADER)
    subject = _one_line(without_secrets(message.mail.subject), _LONGEST_HEADER)
    return f"{who}, {_day(language, message.date.astimezone().date())}: {subject}".removesuffix(": ")


def _limits(language: str, evidence: Evidence) -> str:
    narrowed = ", ".join(filter(None, [_whose(language, evidence.narrowing), _when(language, evidence.narrowing)]))
    notes = [words(language, "searched", what=narrowed.removesuffix("."))] if narrowed else []
    return " ".join(notes + [words(language, "keywords_only")] * evidence.keywords_only)


def _whose(language: str, narrowing: Narrowing) -> str:
    people = narrowing.senders or narrowing.addressees
    who = ", ".join(people[:_NAMED_ADDRESSES]) + (" …" if len(people) > _NAMED_ADDRESSES else "")
    if narrowing.own:
        return words(language, "own_to" if who else "own", who=who)
    return who and words(language, "from", who=who)


def _when(language: str, narrowing: Narrowing) -> str:
    return " – ".join(_day(language, day) for day in dict.fromkeys(narrowing.days or ()))


def _day(language: str, day: date) -> str:
    try:
        return format_date(day, "medium", Locale.parse(language))
    except (UnknownLocaleError, ValueError):
        return day.isoformat()


def _one_line(text: str, longest: int) -> str:
    """So that no mail can pose as a further source."""
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip()}…"
