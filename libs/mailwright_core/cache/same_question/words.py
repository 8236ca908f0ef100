"""Loads each language's words for comparing questions. en/same_question.toml explains the keys."""

import re
from functools import cache, cached_property
from typing import Any

from mailwright_core.cache.same_question import lexicon
from mailwright_core.languages import traits, words_in

QUESTION_WORDS = ("when", "where", "who", "why", "amount", "what")

_NOTHING = "(?!)"


class Vocabulary:
    def __init__(self, data: dict[str, Any], *, capital_nouns: bool) -> None:
        self.known = bool(data)
        self.unspaced: bool = data.get("unspaced", False)
        self.capital_nouns = capital_nouns
        self.case_endings: bool = data.get("case_endings", False)
        self.verbs_move: bool = data.get("verbs_move", False)
        self.script = re.compile(data.get("script", _NOTHING))
        self.verb_shape = re.compile(data.get("verb_shape", _NOTHING))
        self.noun_ending: re.Pattern[str] = re.compile(data.get("noun_ending", _NOTHING))

        self.fillers = set(data.get("fillers", "").split())
        self.fillers_unless_negated = set(data.get("fillers_unless_negated", "").split())
        self.stand_ins = {frozenset(pair.split()) for pair in data.get("stand_ins", [])}
        self.stands_for = {pair.split()[1]: pair.split()[0] for pair in data.get("stand_ins", [])}
        self.two_meanings = set(data.get("two_meanings", "").split())
        self.plurals = [(re.compile(ending), plural) for ending, plural in data.get("plurals", [])]
        self.agents = [(re.compile(ending), plain) for ending, plain in data.get("agents", [])]
        self.grammar: dict[str, str] = data.get("grammar", {})

        self._data = data
        self._kinds = {kind: "|".join(words.split()) for kind, words in data.get("kinds", {}).items()}
        self._classes = {name: "|".join(words.split()) for name, words in data.get("classes", {}).items()}
        self._kind = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in self._kinds.items()) or _NOTHING)

    # These are made on first use, since most processes meet one or two languages.
    @cached_property
    def courtesy(self) -> list[re.Pattern[str]]:
        return [self._pattern(pattern) for pattern in self._data.get("courtesy", [])]

    @cached_property
    def rewrites(self) -> list[tuple[re.Pattern[str], str]]:
        return [(self._pattern(pattern), plain) for pattern, plain in self._data.get("rewrites", [])]

    @cached_property
    def synonyms(self) -> dict[str, str]:
        return lexicon.synonyms_in(self._data)

    @cached_property
    def meanings(self) -> dict[str, str]:
        return lexicon.meanings_in(self._data)

    @cached_property
    def verbs(self) -> dict[str, lexicon.VerbForm]:
        return lexicon.verbs_in(self._data)

    @cached_property
    def auxiliaries(self) -> dict[str, lexicon.VerbForm]:
        return lexicon.auxiliaries_in(self._data)

    @cached_property
    def _members(self) -> dict[str, re.Pattern[str]]:
        return {name: self._pattern(words) for name, words in self._classes.items()}

    def kind(self, word: str) -> str | None:
        found = self._kind.fullmatch(word)
        return found.lastgroup if found else None

    def among(self, name: str, word: str) -> bool:
        """Whether the word is in the class of that name."""
        return name in self._members and bool(self._members[name].fullmatch(word))

    def listed(self) -> str:
        """Return a pattern for the words that have a kind or a synonym, longest first."""
        words = {*self.synonyms, *self.fillers, *(word for kind in self._kinds.values() for word in kind.split("|"))}
        return "|".join(sorted(words, key=lambda word: (-len(word), word)))

    def _pattern(self, pattern: str) -> re.Pattern[str]:
        return re.compile(self._expanded(pattern), re.IGNORECASE)

    def _expanded(self, pattern: str) -> str:
        """Replace each name such as `{when}` with the words of that kind or class."""
        named = self._kinds | self._classes
        return re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{self._expanded(named[name[1]])})", pattern)


@cache
def languages() -> list[str]:
    return list(words_in("same_question"))


@cache
def vocabulary(language: str | None) -> Vocabulary:
    """Return a language's vocabulary. It is empty if there is no file, and then every word and its place count."""
    return Vocabulary(words_in("same_question").get(language or "", {}), capital_nouns=traits(language).capital_nouns)
