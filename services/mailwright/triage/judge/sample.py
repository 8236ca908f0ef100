"""Cuts a mail down to what the judge reads. Training and judging both go through here."""

import re
from dataclasses import dataclass
from functools import cached_property

from mailwright.triage.relation import SenderRelation
from mailwright_core.mail import subjects
from mailwright_core.mail.message import Mail
from mailwright_core.text import dates
from mailwright_core.text.dates import DateMention
from mailwright_core.text.sentences import MAX_OWN_CHARACTERS, own_sentences

_LINK_PATH = re.compile(r"(https?://[\w.-]++)/[^\s<>]{19,}[^\s<>.,)]")
_MAX_TEXT = 12_000
_LONGEST_SENTENCE = 400
_MAX_SENTENCES = 80
_MAX_DATES = 40


@dataclass(frozen=True)
class Sample:
    subject: str
    text: str
    """The sender's own words, with one space between words and one break between lines."""
    sentences: tuple[str, ...]
    """The subject, and then the sentences between the greeting and the closing."""
    mail: Mail
    relation: SenderRelation

    @classmethod
    def of(cls, mail: Mail, relation: SenderRelation) -> "Sample":
        subject = " ".join(subjects.bare(mail.subject).split())[:_LONGEST_SENTENCE]
        written = _LINK_PATH.sub(r"\1/…", mail.new_text[:MAX_OWN_CHARACTERS])[:_MAX_TEXT]
        lines = (" ".join(line.split()) for line in written.splitlines())
        sentences = (one[:_LONGEST_SENTENCE] for one in own_sentences(written)[:_MAX_SENTENCES])
        return cls(subject, "\n".join(filter(None, lines)), (subject, *sentences), mail, relation)

    @property
    def whole(self) -> str:
        return f"{self.subject}\n{self.text}"

    @cached_property
    def dates(self) -> list[DateMention]:
        """The dates that `whole` names."""
        written = self.relation.date
        country = dates.country_of(written.tzinfo) if written.tzinfo else None
        return dates.find(self.whole, written, language=self.mail.language, country=country)[:_MAX_DATES]

    def sentence_at(self, offset: int) -> int | None:
        """Return the number of the sentence at this place of `whole`; None in a greeting or a signature."""
        return next((number for number, span in enumerate(self._spans) if offset in span), None)

    @cached_property
    def _spans(self) -> list[range]:
        flat, spans, position = self.whole.replace("\n", " "), [], 0
        for sentence in self.sentences:
            start = flat.find(sentence, position)
            spans.append(range(start, position := start + len(sentence)) if start >= 0 else range(0))
        return spans
