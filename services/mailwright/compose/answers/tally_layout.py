"""Lays out a count or a sum: the figure, its items, what was left out, and what was searched."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from decimal import Decimal

from babel.numbers import format_decimal

from mailwright.compose.answers import phrases
from mailwright.compose.answers.words import words
from mailwright_core.db.database import Tx
from mailwright_core.errors import SubjectNotFound
from mailwright_core.languages import DEFAULT_LANGUAGE, LANGUAGES
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message
from mailwright_core.owners import preferences
from mailwright_core.privacy import without_secrets
from mailwright_core.questions.answer import Answer
from mailwright_core.questions.questions import Question
from mailwright_core.questions.tally import Tally, TallyItem

_SHOWN, _SHOWN_BESIDE = 15, 5
_LONGEST_SUBJECT, _LONGEST_NAME = 60, 30


def answer(tx: Tx, question: Question, tally: Tally) -> Answer:
    """Write the answer. Raises `SubjectNotFound` if a mail that it would list has been deleted."""
    shown = {one.message for some in (tally.items, tally.credits, tally.left_out) for one in some[:_SHOWN]}
    stored = messages.get_many(tx, question.owner, list(shown))
    if len(stored) < len(shown):
        raise SubjectNotFound("message")
    language = question.language if question.language in LANGUAGES else DEFAULT_LANGUAGE
    page = _TallyPage(language, preferences.of_owner(tx, question.owner).zone, stored, tally)
    return Answer(text="\n\n".join(filter(None, page.paragraphs())), sources=tally.messages)


@dataclass(frozen=True)
class _TallyPage:
    language: str
    zone: tzinfo
    stored: Mapping[str, Message]
    tally: Tally

    def paragraphs(self) -> Iterator[str]:
        tally, language = self.tally, self.language
        yield phrases.unknown(language, tally.request.unknown)
        if tally.read_from:
            yield words(language, "cut", day=self._day(tally.read_from))
        yield self._list(self._figure(), tally.items, _SHOWN)
        if tally.credits:
            yield self._list(words(language, "credits", sums=self._sums(tally.credits)), tally.credits, _SHOWN_BESIDE)
        if tally.left_out:
            yield self._list(words(language, "not_counted", count=len(tally.left_out)), tally.left_out, _SHOWN_BESIDE)
        yield " ".join(self._notes())

    def _figure(self) -> str:
        tally, language = self.tally, self.language
        if tally.request.measure == "count":
            return words(
                language, f"count_{tally.request.kind or 'mail'}", count=format_decimal(tally.count, locale=language)
            )
        if not tally.items:
            return words(language, "no_amounts")
        key = "total_refunded" if tally.request.kind == "refund" else "total"
        return words(language, key, sums=self._sums(tally.items), count=tally.count)

    def _list(self, heading: str, items: Sequence[TallyItem], most: int) -> str:
        rest = (self.tally.count if items is self.tally.items else len(items)) - len(items[:most])
        more = [words(self.language, "and_more", count=format_decimal(rest, locale=self.language))] * (rest > 0)
        return "\n".join([heading, *map(self._line, items[:most]), *more])

    def _line(self, item: TallyItem) -> str:
        message = self.stored[item.message]
        person = next(iter(message.mail.to), message.mail.sender) if message.own else message.mail.author
        who = person.address if item.doubt in ("fraud", "elsewhere") else phrases.one_line(person.name, _LONGEST_NAME)
        subject = phrases.one_line(without_secrets(message.mail.subject), _LONGEST_SUBJECT)
        parts = [phrases.day(self.language, message.date.astimezone(self.zone).date()), who or person.address, subject]
        if item.doubt:
            parts.append(words(self.language, f"doubt_{item.doubt}"))
        elif item.amount is not None:
            parts.append(self._sums([item]))
        return f"• {' · '.join(filter(None, parts))}"

    def _sums(self, items: Sequence[TallyItem]) -> str:
        sums: defaultdict[str, Decimal] = defaultdict(Decimal)
        for item in items:
            sums[item.currency] += item.amount or 0
        return "; ".join(f"{format_decimal(sums[one], '#,##0.00', locale=self.language)} {one}" for one in sorted(sums))

    def _notes(self) -> Iterator[str]:
        tally, language, narrowing = self.tally, self.language, self.tally.request.narrowing
        whose = phrases.whose(language, narrowing) or words(language, "received")
        about = words(language, "mentioning", topics=" / ".join(tally.request.topics)) if tally.request.topics else ""
        when = phrases.when(language, narrowing) or words(language, "any_time")
        what = ", ".join(filter(None, [whose, about, when]))
        yield words(language, "tally_searched", what=what.removesuffix("."))
        if tally.coverage.since:
            yield words(language, "since", day=self._day(tally.coverage.since))
        if tally.coverage.behind:
            yield words(language, "behind")
        if tally.repeats:
            yield words(language, "repeats", count=tally.repeats)
        if tally.request.measure == "sum" and tally.items:
            yield words(language, "billed")

    def _day(self, day: date) -> str:
        return phrases.day(self.language, day).removesuffix(".")
