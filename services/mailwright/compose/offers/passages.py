"""Chooses, for each question, the one passage that answers it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mailwright.compose.asking_words import pattern, plain
from mailwright.compose.brief import Brief, ContextMail
from mailwright.compose.layout import layout
from mailwright.compose.offers import questions, sources, values
from mailwright.compose.offers.matching import Matcher, TermMatch
from mailwright.compose.offers.questions import AskedQuestion
from mailwright.compose.offers.sources import OfferSource
from mailwright.compose.offers.translations import Embed, Translations
from mailwright_core.mail.subjects import bare
from mailwright_core.text.content_words import ContentWord, content_words

_MAX_SENTENCES = 2
_WORDS_OF_THE_MAIL = 30


@dataclass(frozen=True)
class AnsweringPassage:
    letter: ContextMail
    text: str


@dataclass(frozen=True)
class _Candidate:
    source: OfferSource
    places: frozenset[int]
    values: frozenset[str]
    rank: tuple[int, bool]
    """How many telling words it shares with the new mail, and whether the owner wrote it."""


def answering(brief: Brief, asks: Sequence[str], embed: Embed | None = None) -> dict[str, AnsweringPassage]:
    """Return the passage for each question that has one. Without `embed`, only mail in its language is read."""
    mail, found = brief.mail, dict[str, AnsweringPassage]()
    language, texts = mail.language or brief.language, list(sources.of(brief))
    translations = Translations(embed) if embed else None
    names = " ".join(person.name for person in (mail.author, *mail.to))
    words = content_words(plain(f"{bare(mail.subject)}\n{layout(mail).message}"))
    telling = [word for word in words if not word.common and word not in content_words(names)][:_WORDS_OF_THE_MAIL]
    for ask in asks if texts else ():
        if question := questions.read(ask, language, values.written(mail)):
            matchers = _matchers(question, language, texts, brief, translations)
            candidates = [one for matcher in matchers if (one := _candidate(matcher, telling))]
            if (best := _best(candidates)) and not _may_be_changed(best, question, brief):
                text = " ".join(best.source.sentences[place] for place in sorted(best.places))
                found[ask] = AnsweringPassage(best.source.letter, text)
    return found


def _matchers(
    question: AskedQuestion,
    language: str,
    texts: Sequence[OfferSource],
    brief: Brief,
    translations: Translations | None,
) -> Iterator[Matcher]:
    for source in (one for one in texts if one.letter.own or not question.only_the_owner_knows):
        if source.language == language:
            yield Matcher(question, source, brief.today, None)
        elif translations and question.kinds:  # A value reads the same in any language, and a yes or a no does not.
            yield Matcher(question, source, brief.today, translations)


def _candidate(matcher: Matcher, telling: Sequence[ContentWord]) -> _Candidate | None:
    """Return the source's answer, if it has just one for each kind of value that is wanted."""
    question, source, chosen = matcher.question, matcher.source, list[TermMatch]()
    kinds: Sequence[str | None] = sorted(question.kinds)
    for kind in kinds or [None]:
        hits = list(matcher.hits(kind))
        most = max((hit.words for hit in hits), default=0)
        best = [hit for hit in hits if hit.words == most]
        if len({hit.values for hit in best}) != 1:
            return None
        chosen.append(best[0])
    places = frozenset(hit.place for hit in chosen)
    links = len(matcher.shared(telling, "\n".join([source.heading, *source.sentences[: max(places) + 1]])))
    # "The invoice" could be any, unless the rest of the mail says which.
    is_vague = all(word.common for word in question.topic) and not (question.only_the_owner_knows and question.kinds)
    if len(places) > _MAX_SENTENCES or (is_vague and not links):
        return None
    return _Candidate(source, places, frozenset().union(*(hit.values for hit in chosen)), (links, source.letter.own))


def _best(candidates: Sequence[_Candidate]) -> _Candidate | None:
    """Return the owner's own word or else the nearest, and of one writer's the latest. Rivals cancel each other."""
    if not candidates:
        return None
    best = max(candidates, key=lambda one: one.rank)
    rivals = [one for one in candidates if one.values != best.values and one.rank == best.rank]
    if any(one.source.letter.mail.sender.address != best.source.letter.mail.sender.address for one in rivals):
        return None
    same = [one for one in candidates if one is best or _is_sequel(one.source.letter, best.source.letter)]
    latest = max(same, key=lambda one: values.written(one.source.letter.mail))
    return latest if all(one in same and one.source.letter is not best.source.letter for one in rivals) else None


def _is_sequel(one: ContextMail, other: ContextMail) -> bool:
    """Whether one person wrote both under one subject."""
    return one.mail.sender.address == other.mail.sender.address and bare(one.mail.subject) == bare(other.mail.subject)


def _may_be_changed(best: _Candidate, question: AskedQuestion, brief: Brief) -> bool:
    """Whether a later mail of the same writer or subject speaks of a change, or gives another such value."""
    old = best.source.letter
    related = (letter for one in brief.related for letter in (one.letter, one.answer) if letter)
    for letter in (*brief.thread, *related):
        mail = letter.mail
        is_near = mail.sender.address == old.mail.sender.address or bare(mail.subject) == bare(old.mail.subject)
        if is_near and values.written(mail) > values.written(old.mail):
            text = layout(mail).message[:2000]
            others = {value for kind in question.kinds for value in values.of_kind(kind, text, mail)} - best.values
            is_change, is_sequel = bool(pattern("changing").search(plain(text))), _is_sequel(letter, old)
            if (is_change and (others or is_sequel)) or (others and is_sequel):
                return True
    return False
