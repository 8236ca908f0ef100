"""Finds where a text says that something was done, and whether any known text says so too.

A question about a deed, a demand for it, a condition and a denial are neither claims nor sources.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from mailwright_core import languages
from mailwright_core.drafts.checks.delivery import speaks_of_attachment
from mailwright_core.drafts.checks.vocabulary import key
from mailwright_core.languages import alternation
from mailwright_core.mail.message import Mail
from mailwright_core.text.asks import find_asks
from mailwright_core.text.check_words import START
from mailwright_core.text.content_words import content_words, shared
from mailwright_core.text.draft_parts import GAP
from mailwright_core.text.language import detect
from mailwright_core.text.sentences import sentences

_LONGEST_SENTENCE, _LONGEST_SOURCE = 600, 20_000
_PLAIN = str.maketrans("’ʼёЁ", "''еЕ")
_QUOTE = re.compile(r"^>.*", re.MULTILINE)


@dataclass(frozen=True)
class ClaimClause:
    text: str
    is_hoped: bool
    """Whether its sentence has said "I hope" or the like before it."""

    def is_real(self, up_to: int | None = None) -> bool:
        said = self.text[:up_to]
        return not (self.is_hoped or words("unreal").search(said) or words("hoping").search(said))


@dataclass(frozen=True)
class Claim:
    about: str
    """The rest of its clause."""
    verb: str
    deeds: frozenset[str]
    """The kinds of deed that the verb may name; empty if it is not listed."""
    is_owners: bool


def unfounded(message: str, language: str, mail: Mail, context: Sequence[str], instruction: str) -> list[str]:
    """Return the sentences of a reply that report a deed with no source."""
    said = sentences(GAP.sub("…", _QUOTE.sub("", message)))
    claimed = [(one, claim) for one in said for claim in claims_in(one, language) if not _is_given(claim, instruction)]
    claimed = [(one, claim) for one, claim in claimed if not _acknowledges(claim, mail)]
    theirs = set(sentences(mail.new_text)) if claimed else set()
    texts = list(dict.fromkeys(context))
    return [one for one, claim in claimed if not any(is_stated(claim, language, text, theirs) for text in texts)]


def claims_in(sentence: str, language: str) -> Iterator[Claim]:
    """Yield what a sentence reports as done, except by its reader, who knows best."""
    for clause in clauses(sentence):
        if words("acknowledging").search(clause.text):
            continue
        for match in (match for frame in _frames(language) for match in frame.finditer(clause.text)):
            verb, before = match[1], clause.text[: match.end(1)]
            is_theirs = words("reader").search(before) and not words("speaker").search(before)
            if clause.is_real(match.end(1)) and not is_theirs and not words("harmless").fullmatch(verb):
                deeds, is_owners = deeds_at(clause.text, match.start(1)), words("speaker").search(clause.text)
                yield Claim(clause.text.replace(verb, " "), verb, deeds, bool(is_owners))


def clauses(sentence: str) -> Iterator[ClaimClause]:
    """Yield the clauses of a statement. A question has none."""
    if "?" in sentence[-3:]:
        return
    is_hoped = False
    for text in _clause_end().split(sentence[:_LONGEST_SENTENCE].translate(_PLAIN)):
        yield ClaimClause(text.strip(), is_hoped)
        is_hoped = is_hoped or bool(words("hoping").search(text))


def deeds_at(text: str, start: int) -> frozenset[str]:
    return frozenset(name for name in _deeds() if re.compile(_listed(f"deeds.{name}")).match(text, start))


def is_stated(claim: Claim, language: str, text: str, senders: Collection[str] = ()) -> bool:
    """Whether a text reports the same deed. What its `senders` sentences say with "I" is no deed of the owner's."""
    text = text[:_LONGEST_SOURCE]
    for sentence in (one for one in sentences(text) if _names(claim, one.translate(_PLAIN))):
        for clause in (one for one in clauses(sentence) if _names(claim, one.text) and one.is_real()):
            if find_asks([clause.text]) or (claim.is_owners and sentence in senders and _is_writers(clause, claim)):
                continue
            if _is_same_matter(claim, language, sentence, text):
                return True
    return False


def _is_writers(clause: ClaimClause, claim: Claim) -> bool:
    """Whether it tells of its writer's own deed. "We received your payment" tells of the reader's, too."""
    is_shared = "paid" in claim.deeds and words("collected").search(clause.text)
    return (
        bool(words("speaker").search(clause.text)) and not is_shared and not words("acknowledging").search(clause.text)
    )


def _is_same_matter(claim: Claim, language: str, sentence: str, text: str) -> bool:
    """Check that "I sent the form" does not rest on a mail about photos. Two languages cannot be compared so."""
    things = [word for word in content_words(claim.about) if not word.common]
    return not things or bool(shared(things, content_words(text))) or detect(sentence)[0] != language


def _acknowledges(claim: Claim, mail: Mail) -> bool:
    """Whether it says that something has come which the mail encloses, unless the sender asks just that."""
    is_asked = any(_names(claim, ask.translate(_PLAIN)) for ask in mail.asks)
    is_sent = mail.attachments or words("deeds.sent").search(mail.new_text.translate(_PLAIN))
    return "received" in claim.deeds and not is_asked and bool(is_sent or speaks_of_attachment(mail.new_text))


def _is_given(claim: Claim, instruction: str) -> bool:
    """Whether the owner said it. An instruction is itself a request, and may be as short as "yes"."""
    parts = (part for one in sentences(instruction) for part in clauses(one))
    affirmed = (part.text for part in parts if not words("unreal").search(part.text))
    return any(_names(claim, text) or words("affirming").search(text) for text in affirmed)


def _names(claim: Claim, text: str) -> bool:
    if claim.deeds:
        return any(words(f"deeds.{name}").search(text) for name in claim.deeds)
    return key(claim.verb.split()[0]) in map(key, re.findall(r"\w+", text))


@cache
def words(name: str) -> re.Pattern[str]:
    """Return a pattern for a list of claims.toml, in all languages."""
    return re.compile(START + _listed(name))


@cache
def _listed(name: str) -> str:
    return alternation(languages.entries("claims", name), "i") + r"(?!\w)"


@cache
def any_deed(language: str) -> str:
    return alternation(one for name in _deeds() for one in languages.entries("claims", f"deeds.{name}", language))


def _deeds() -> list[str]:
    return list(languages.file_of(languages.DEFAULT_LANGUAGE, "claims")["deeds"])


@cache
def _frames(language: str) -> list[re.Pattern[str]]:
    frames = (one.replace("<deed>", any_deed(language)) for one in languages.entries("claims", "done", language))
    return [re.compile(rf"{START}(?:{frame})(?!\w)", re.IGNORECASE) for frame in frames]


@cache
def _clause_end() -> re.Pattern[str]:
    return re.compile(rf"[,;:] | [–—-] | {_listed('joints')}")
