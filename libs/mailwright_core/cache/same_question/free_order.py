"""Parses a question in a language whose verbs may stand anywhere, as in German, Russian, Ukrainian and Hebrew."""

from dataclasses import replace
from itertools import groupby, pairwise

from mailwright_core.cache.same_question.lexicon import Tense, VerbForm
from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.words import QUESTION_WORDS, Vocabulary


def parse(terms: list[Term], words: Vocabulary) -> QuestionTerms:
    terms = _with_verbs(terms, words)
    # A name that opens the question can look like a verb, as "Оксана" does.
    if [term.kind for term in terms].count("verb") == 2 and terms[0].kind == "verb" and not terms[0].form:
        terms[0] = replace(terms[0], kind="word")
    if _has_clauses(terms):
        # Nobody knows which clause a word belongs to, so each keeps its place and its tense.
        return QuestionTerms(terms, [], {" ".join(_tense(term) for term in terms if term.form)})
    tenses = _tenses(terms, words)
    terms = _negation_joined([term for term in terms if not _only_marks_tense(term, terms, words)])
    moves = [_may_move(term, words) for term in terms]
    return QuestionTerms(
        placed=[term for term, free in zip(terms, moves, strict=True) if not free],
        movable=[term for term, free in zip(terms, moves, strict=True) if free],
        tenses={" ".join(tenses)},
    )


def _with_verbs(terms: list[Term], words: Vocabulary) -> list[Term]:
    """Put each known verb under its meaning, with the particle that ends "wann fängt der Kurs an"."""
    helped = any(term.kind == "auxiliary" and not words.among("modals", term.key) for term in terms)
    found, end = [], len(terms)
    for at, term in enumerate(terms):
        if at < end and term.kind == "word" and term.form:
            lemma, tenses = term.form.lemma, term.form.tenses
            if f"{lemma}+{terms[-1].written}" in words.meanings:
                lemma, end = f"{lemma}+{terms[-1].written}", end - 1
            # "Bezahlt" is a participle beside an auxiliary, and otherwise the present.
            tenses = frozenset({"past"}) if helped and "past" in tenses else tenses - {"past"} or tenses
            term = replace(term, key=words.meanings.get(lemma, lemma), kind="verb", form=VerbForm(lemma, tenses))
        found.append(term)
    return found[:end]


def _tense(term: Term) -> Tense:
    tenses: tuple[Tense, ...] = ("past", "present")
    return next((tense for tense in tenses if term.form and tense in term.form.tenses), "base")


def _has_clauses(terms: list[Term]) -> bool:
    verbs = sum(term.kind == "verb" for term in terms)
    return verbs > 1 or any(term.kind in ("clause", *QUESTION_WORDS) for term in terms[2:])


def _tenses(terms: list[Term], words: Vocabulary) -> list[Tense]:
    """Return the auxiliaries' tenses and then the verb's: "hat gezahlt" and "zahlte" agree, but not "ist gezahlt"."""
    found: list[Tense] = []
    for term in sorted(terms, key=lambda term: term.kind != "auxiliary"):
        if term.key == words.grammar.get("future") and _tense(term) != "past":
            found.append("present" if _present_says_future(terms) else "future")
        elif _tense(term) != "base":
            found.append("past" if _forms_perfect(term, terms, words) else _tense(term))
    return [tense for tense, _ in groupby(found)] or ["present"]


def _present_says_future(terms: list[Term]) -> bool:
    """Detect "when is the meeting". An unlisted verb rules that out, since it may be a past participle."""
    return any(term.kind == "when" for term in terms) and all(term.form for term in terms if term.kind == "verb")


def _only_marks_tense(term: Term, terms: list[Term], words: Vocabulary) -> bool:
    """Check whether an auxiliary can be dropped. That of a passive stays, since it tells who acts."""
    if term.kind != "auxiliary":
        return False
    if term.key == words.grammar.get("future"):
        return _tense(term) != "past" and not _forms_passive(terms, words)
    return _forms_perfect(term, terms, words)


def _forms_perfect(term: Term, terms: list[Term], words: Vocabulary) -> bool:
    participle = any(other is not term and _tense(other) == "past" for other in terms)
    leads = term is next((other for other in terms if other.kind == "auxiliary"), None)
    return term.key == words.grammar.get("perfect") and leads and participle


def _forms_passive(terms: list[Term], words: Vocabulary) -> bool:
    # German has one auxiliary for "will pay" and "is being paid".
    infinitive = any(term.kind == "verb" and term.form and _tense(term) == "base" for term in terms)
    return words.grammar.get("passive") == words.grammar.get("future") and not infinitive


def _negation_joined(terms: list[Term]) -> list[Term]:
    """Join a negation to the verb after it, so that the two move as one."""
    for at, (first, second) in enumerate(pairwise(terms)):
        if first.kind == "negation" and second.kind == "verb" and not second.form:
            both = Term(f"{first.written} {second.written}", f"{first.key} {second.key}", "negated")
            return [*terms[:at], both, *terms[at + 2 :]]
    return terms


def _may_move(term: Term, words: Vocabulary) -> bool:
    # The form of "я" or "mir" tells its role wherever it stands.
    marked = words.among("marked_pronouns", term.key) and not term.governor
    return marked or term.kind in ("auxiliary", "verb", "negated")
