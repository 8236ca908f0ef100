"""Decides whether a sentence answers a question. No offer is better than a wrong one, so each doubt says no."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from mailwright.compose.asking_words import names_in, pattern, plain
from mailwright.compose.earlier_answer import is_time_bound
from mailwright.compose.offers import questions, values
from mailwright.compose.offers.questions import AskedQuestion
from mailwright.compose.offers.sources import OfferSource
from mailwright.compose.offers.translations import Translations
from mailwright.compose.words import by_language
from mailwright_core.privacy import SECRET_MARK, holds_secret
from mailwright_core.text import gaps
from mailwright_core.text.asks import find_asks
from mailwright_core.text.content_words import ContentWord, content_words, shared
from mailwright_core.text.splitting import split_words

_LONGEST_SENTENCE = 300
_OF_A_THING = ("price", "size")
# Which aspects could be taken for each other. "When is the concert?" asks for its start, so that one is not listed.
_OF_A_TIME = frozenset({"end", "close", "check_out", "due"})
_RIVALS = {
    "price": frozenset({"deposit", "shipping", "tax", "repair"}),
    "hour": _OF_A_TIME,
    "day": _OF_A_TIME,
    "moment": _OF_A_TIME,
}


@dataclass(frozen=True)
class TermMatch:
    place: int
    """The sentence's index in its source."""
    values: frozenset[str]
    words: int
    """How many of the question's words the sentence itself has."""


@dataclass(frozen=True)
class Matcher:
    question: AskedQuestion
    source: OfferSource
    today: date
    translations: Translations | None
    """Given only if the two are in different languages."""

    def hits(self, kind: str | None) -> Iterator[TermMatch]:
        """Yield the sentences that give a value of this kind for what was asked; for None, a yes or a no."""
        source, mail = self.source, self.source.letter.mail
        for place, sentence in enumerate(source.sentences):
            if len(sentence) > _LONGEST_SENTENCE or not self._may_be_about(place):
                continue
            found = values.of_kind(kind, sentence, mail) if kind else [sentence]
            if found and self._is_settled(sentence, kind) and self._has_the_aspect(sentence, kind, found[0]):
                own = self.shared(self.question.topic, sentence)
                if self._has_the_topic(place, kind, own, found):
                    yield TermMatch(place, frozenset(found), len(own))

    def shared(self, words: Sequence[ContentWord], text: str) -> list[ContentWord]:
        others = content_words(plain(text))
        found = shared(words, others)
        rest = [word for word in words if word not in found]
        if self.translations:
            found += self.translations.shared(rest, self.question.language, others, self.source.language)
        return found

    def _around(self, place: int) -> str:
        """Return a sentence with what says what it is about: the subject, what was asked, and the sentences before."""
        source = self.source
        return "\n".join([source.heading, *source.asked, *source.sentences[max(0, place - 2) : place + 1]])

    def _may_be_about(self, place: int) -> bool:
        """Rule most sentences out before their values are read, which takes longer."""
        topic, around = self.question.topic, self._around(place)
        has_words = self.translations is not None or len(self.shared(topic, around)) == len(topic)
        return has_words and self.question.numbers <= questions.numbers_in(around)

    def _is_settled(self, sentence: str, kind: str | None) -> bool:
        """Whether it is a statement that holds today and may be passed on."""
        language = self.source.language
        if "?" in sentence[-3:] or pattern("unsettled", language).search(plain(sentence)):
            return False
        if holds_secret(sentence) or SECRET_MARK in sentence or gaps.find(sentence):
            return False
        if kind is None:
            words = by_language().get(language)
            return not (words is None or find_asks([sentence]) or is_time_bound(sentence, language, words.reuse))
        days = [one.day for one in values.days_in(sentence, self.source.letter.mail) if one.form in ("date", "weekday")]
        is_over = bool(days) and all(day and day < self.today for day in days)
        return self.question.is_about_the_past or not is_over

    def _has_the_aspect(self, sentence: str, kind: str | None, value: str) -> bool:
        """Check that the deposit is not given for the price, nor the end for the start."""
        wanted, spoken = self.question.aspects, _aspects(sentence)
        if wanted - {"start"}:
            return wanted - {"start"} <= spoken
        leading = _aspects(sentence.partition(value)[0])
        return "start" in leading or not leading & _RIVALS.get(kind or "", frozenset())

    def _has_the_topic(self, place: int, kind: str | None, own: list[ContentWord], found: list[str]) -> bool:
        topic, sentence = self.question.topic, self.source.sentences[place]
        borrowed = [word for word in topic if word not in own]
        if not kind:
            return not borrowed
        if len(self.shared(borrowed, self._around(place))) < len(borrowed):
            return False
        news = self._news(sentence, found)
        if self.question.numbers - questions.numbers_in(sentence) and values.of_kind(
            "number", sentence, self.source.letter.mail
        ):
            return False
        if own:
            is_accessory = kind in _OF_A_THING and self._leads_with_another(sentence, own, news)
            return not is_accessory and not self._names_another(sentence, own, news)
        # "It costs 40 euros" takes its topic from what came before, and "Clay is 5 euros" has its own.
        return bool(self.question.aspects - {"start"}) or not self._news(sentence.partition(found[0])[0], found)

    def _news(self, text: str, found: list[str]) -> set[str]:
        """Return the words that are neither the question's, nor a value, nor the usual way to give one."""
        for value in found:
            text = text.replace(value, " ")
        tables = (f"{table}.{name}" for table in ("asked", "named", "aspects") for name in names_in(table))
        text = plain(text)
        for key in ("light", *tables):
            text = pattern(key, self.source.language).sub(" ", text)
        words = [word for word in content_words(text) if not word.common]
        return {word.text for word in words} - {word.text for word in shared(words, self.question.topic)}

    def _leads_with_another(self, sentence: str, own: list[ContentWord], news: set[str]) -> bool:
        """Detect "the chairs for the table" for "the table"."""
        words = split_words(plain(sentence))
        first = next((place for place, word in enumerate(words) if self.shared(own, word)), 0)
        return any(word in news and not pattern("shown.count").match(word) for word in words[:first])

    def _names_another(self, sentence: str, own: list[ContentWord], news: set[str]) -> bool:
        """Detect "the green bowl" for "the blue bowl": another word stands where the question has one of its own."""
        if self.translations:
            return len(own) < len(self.question.topic)
        for side in (1, -1):
            lacking = [
                word for word, beside in pairwise(self.question.topic[::side]) if word in own and beside not in own
            ]
            for word, beside in pairwise(split_words(plain(sentence))[::side]):
                if beside in news and shared(lacking, content_words(word)):
                    return True
        return False


def _aspects(text: str) -> frozenset[str]:
    return frozenset(name for name in names_in("aspects") if pattern(f"aspects.{name}").search(plain(text)))
