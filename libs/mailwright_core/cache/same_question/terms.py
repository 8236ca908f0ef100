"""Splits a question into its terms: the words that count, each with its kind."""

import re
from dataclasses import dataclass, replace
from functools import cache

from mailwright_core.cache.same_question.lexicon import VerbForm
from mailwright_core.cache.same_question.words import Vocabulary

_LETTERS = r"[^\W_]"
# An id, an amount, an address or a file's name is one token, with its sign. So is any symbol.
_TOKEN = re.compile(rf"(?:(?<!\w)[-.](?=\d))?{_LETTERS}+(?:(?:[-_./@'\"]|(?<=\d)[:,](?=\d)){_LETTERS}+)*|\S")
_SCRIPT_RUN = re.compile("[ぁ-ゟ]+|[ァ-ヺー]+|[々㐀-鿿]+|[、。「」]")
_PUNCTUATION = set(".;:?!\"'。「」")
_COMMAS = set(",、")


@dataclass(frozen=True)
class Term:
    written: str
    key: str
    """Equal for synonyms, and for the forms of a verb."""
    kind: str
    form: VerbForm | None = None
    """The verb of which it may be a form."""
    capital: bool = False
    article: str | None = None
    """The article before it."""
    governor: str | None = None
    """The word that sets its case."""
    plurals: frozenset[str] = frozenset()
    """The plurals that may stand in for it."""
    particular: bool = False
    """Whether it refers to certain things, so that singular and plural differ."""


def terms_of(text: str, words: Vocabulary) -> list[Term]:
    tokens = _tokens(text, words)
    # Capitals say nothing in a question that is shouted or written as a title.
    cased = any(token.islower() for token in tokens)
    terms: list[Term] = []
    for token in tokens:
        before = terms[-1] if terms else None
        capital = cased and bool(terms) and token[0].isupper()
        term = _term(token, words, capital=capital, after=before.kind if before else None)
        article = before.key if before and before.kind == "article" else None
        governor = _governor(before, words) if before else None
        terms.append(replace(term, capital=capital, article=article, governor=governor))
    return _without_fillers(_with_plurals(terms, words), words) if words.known else terms


def _governor(before: Term, words: Vocabulary) -> str | None:
    if before.kind in ("link", "direction") or words.among("governing", before.key):
        return before.written.lower()
    return before.governor if before.kind == "article" or words.among("adjectives", before.key) else None


def _tokens(text: str, words: Vocabulary) -> list[str]:
    if words.unspaced:
        text = _SCRIPT_RUN.sub(r" \g<0> ", _listed(words).sub(r" \g<0> ", text))
    return [
        piece
        for token in _TOKEN.findall(text)
        for piece in (token.split("-") if words.known and token.replace("-", "").isalpha() else [token])
    ]


@cache
def _listed(words: Vocabulary) -> re.Pattern[str]:
    return re.compile(words.listed())


def _term(token: str, words: Vocabulary, *, capital: bool, after: str | None) -> Term:
    word = token.lower()
    key = words.synonyms.get(word, word)
    kind = words.kind(key)
    if "@" in word[1:]:
        return Term(token, word, "name")
    if not kind and any(map(str.isdigit, key)):
        return Term(token, key, "number")
    # Will, Bill and plan A are names, however much they look like other words.
    if capital and not words.capital_nouns and kind in (None, "article"):
        return Term(token, word, "name")
    # Where every noun has a capital, a name is one that comes without an article or an adjective.
    if capital and not kind and after in ("auxiliary", "verb", "direction", "link", "person", "name"):
        return Term(token, key, "name")
    if not kind and not capital:
        # In "the will" and "the signed contract" there is no verb.
        free = words.verbs_move or after not in ("article", "possessive")
        if free and (form := words.auxiliaries.get(word)):
            return Term(token, words.synonyms.get(form.lemma, form.lemma), "auxiliary", form)
        if free and (form := words.verbs.get(word)):
            return Term(token, key, "word", form)
        if words.verb_shape.fullmatch(key) and after not in ("link", "direction"):
            return Term(token, key, "verb")
    return Term(token, key, kind or "word")


def _with_plurals(terms: list[Term], words: Vocabulary) -> list[Term]:
    """Allow plurals where any one of a kind will do: "write a proposal", but not "when is the meeting"."""
    particular = any(words.among("particular_questions", term.written) for term in terms)
    general = any(words.among("general_questions", term.written) for term in terms)
    found, determiner = [], None
    for term in terms:
        if term.kind == "word" and (particular or (determiner and not words.among("indefinite", determiner.key))):
            term = replace(term, particular=True)
        # Outside advice, a bare noun has no plural, since "robert" may be a name and "roberts" another.
        elif term.kind == "word" and (determiner or general):
            plurals = {ending.sub(plural, term.key, count=1) for ending, plural in words.plurals}
            term = replace(term, plurals=frozenset(one for one in plurals if not words.among("false_plurals", one)))
        if term.kind in ("article", "possessive"):
            determiner = term
        elif term.kind not in ("word", "name"):
            determiner = None
        found.append(term)
    return found


def _without_fillers(terms: list[Term], words: Vocabulary) -> list[Term]:
    """Drop filler words. Beside a negation more stay: "not any" is not "not some", and a comma ends its reach."""
    fillers = words.fillers | _PUNCTUATION
    if not any(term.kind == "negation" for term in terms):
        fillers |= words.fillers_unless_negated | _COMMAS
    return [
        term
        for term, following in zip(terms, [*terms[1:], None], strict=False)
        if (term.key not in fillers and not words.among("silent_articles", term.key))
        or (term.capital and term.kind in ("name", "word"))
        or (term.kind == "article" and not _is_noun(following))
    ]


def _is_noun(term: Term | None) -> bool:
    # Before anything else, an "a" is no article: "is plan a in the budget".
    return term is not None and term.kind not in ("link", "direction", "conjunction", "article")
