"""Parses a question in a language where a word's place is its role, as in English, into subject, verb and the rest.

"Was the lease signed by Marta", "has Marta signed the lease" and "did Marta sign the lease" all become "Marta sign
lease", in the past. What follows the main verb stays as it was typed.
"""

from dataclasses import replace

from mailwright_core.cache.same_question.lexicon import Tense
from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.words import QUESTION_WORDS, Vocabulary

_PREPOSITIONS = ("link", "direction")
_CALLED_FOR: dict[str | None, tuple[Tense, ...]] = {"perfect": ("past",), "progressive": ("past", "ongoing")}


def parse(terms: list[Term], words: Vocabulary) -> QuestionTerms:
    chain, verb = _verbs(terms, words)
    auxiliaries = [terms[at] for at in chain]
    modals = [term for term in auxiliaries if _use(term, words) is None]
    if verb is None:
        return _without_verb(terms, chain, words)
    start = chain[0] if chain else verb
    front, subject = terms[:start], [terms[at] for at in range(start, verb) if at not in chain]
    if chain and not subject and terms[0].kind in ("when", "where", "why"):
        # An indirect question: "tell me when the parcel was sent".
        front, subject = front[:1], front[1:]
    main, rest = _with_particle(terms[verb], terms[verb + 1 :], words)
    after_be = bool(auxiliaries) and _use(auxiliaries[-1], words) == "progressive"
    ongoing = (after_be and _is(main, "ongoing")) or any(_is(term, "ongoing") for term in auxiliaries)
    tenses = _tenses(terms, auxiliaries, main, words, ongoing=ongoing)
    if after_be and _is(main, "past"):
        return QuestionTerms(_active(front, subject, main, rest, words), modals, tenses)
    return QuestionTerms([*front, *subject, main, *rest], modals, tenses)


def _use(auxiliary: Term, words: Vocabulary) -> str | None:
    """Return what an auxiliary forms, or None for a modal verb."""
    uses = ("support", "perfect", "progressive", "future")
    return next((use for use in uses if words.grammar.get(use) == auxiliary.key), None)


def _is(term: Term, *tenses: Tense) -> bool:
    return term.form is not None and not term.form.tenses.isdisjoint(tenses)


def _verbs(terms: list[Term], words: Vocabulary) -> tuple[list[int], int | None]:
    """Return the places of the auxiliaries, and of the main verb: the first word in the form that they call for."""
    chain: list[int] = []
    for at, term in enumerate(terms):
        if chain and _opens_clause(terms, at, chain):
            break
        wanted = _wanted(terms, at, chain, words)
        if at and terms[at - 1].kind in _PREPOSITIONS:
            continue
        if term.kind == "auxiliary":
            if chain and not _is(term, *wanted):
                break
            if chain and _use(term, words) == "support":
                return chain, at
            chain.append(at)
        elif term.kind == "word" and _is(term, *wanted) and not _is_noun(terms, at, wanted, words):
            return chain, at
    return chain, None


def _opens_clause(terms: list[Term], at: int, chain: list[int]) -> bool:
    """Detect "that" and its like, the "to" of "who has to pay", and the "I" of "what is the thing I ordered"."""
    if terms[at].kind == "person":
        return at - 1 > chain[-1] and terms[at - 1].kind == "word"
    if terms[at].kind == "direction":
        return at - 1 == chain[-1] or any(term.kind == "auxiliary" for term in terms[at + 1 : at + 2])
    return at > 1 and terms[at].kind in ("clause", *QUESTION_WORDS)


def _wanted(terms: list[Term], at: int, chain: list[int], words: Vocabulary) -> tuple[Tense, ...]:
    if chain:
        return _CALLED_FOR.get(_use(terms[chain[-1]], words), ("base",))
    if at == 0:
        return ()
    if terms[at - 1].kind == "person":
        return ("base", "present", "past")
    # In "what changes did she make" and "which signed forms are missing", the verb is still to come.
    named = terms[at - 1].kind in ("who", "name")
    return ("present", "past") if named or not any(term.kind == "auxiliary" for term in terms[at:]) else ()


def _is_noun(terms: list[Term], at: int, wanted: tuple[Tense, ...], words: Vocabulary) -> bool:
    """Detect the "return" of "when does the tax return arrive", and the "meeting" of "when is the board meeting"."""
    if words.among("verbal_nouns", terms[at].written):
        return terms[at - 1].kind != "person" and terms[0].kind != "who"
    return terms[at - 1].kind == "word" and any(_is(term, *wanted) for term in terms[at + 1 : at + 2])


def _with_particle(verb: Term, rest: list[Term], words: Vocabulary) -> tuple[Term, list[Term]]:
    """Return the verb under its meaning, and the rest without the particle of "pick up the car" or "pick it up"."""
    lemma = verb.form.lemma if verb.form else verb.key
    last = _party(rest) - 1
    for at in (0, len(rest) - 1, max(last, 0)) if rest else ():
        apart = at > 0 and any(term.form or term.kind in _PREPOSITIONS for term in rest[: at + 1])
        if not apart and (meaning := words.meanings.get(f"{lemma}+{rest[at].key}")):
            return replace(verb, key=meaning, kind="verb"), [*rest[:at], *rest[at + 1 :]]
    return replace(verb, key=words.meanings.get(lemma, lemma), kind="verb"), rest


def _tenses(
    terms: list[Term], auxiliaries: list[Term], verb: Term | None, words: Vocabulary, *, ongoing: bool = False
) -> set[str]:
    if not auxiliaries:
        if verb and _is(verb, "past") and not _is(verb, "base"):
            return {"past"}
        return {"present", "future"} if verb and terms[0].kind == "when" else {"present"}
    uses = [_use(term, words) for term in auxiliaries]
    perfect = "perfect" in (uses if verb else uses[:-1])
    if uses[0] == "future":
        return {"future perfect" if perfect else "future"}
    if perfect or _is(auxiliaries[0], "past"):
        return {"past ongoing" if ongoing else "past"}
    return {"present", "future"} if ongoing or any(term.kind == "when" for term in terms[:2]) else {"present"}


def _without_verb(terms: list[Term], chain: list[int], words: Vocabulary) -> QuestionTerms:
    """Parse a question whose verb is "be" or "have", or is not known."""
    auxiliaries = [terms[at] for at in chain]
    tenses = _tenses(terms, auxiliaries, None, words)
    placed = [term for at, term in enumerate(terms) if at not in chain or _use(term, words) == "perfect"]
    movable = [term for term in auxiliaries if _use(term, words) not in ("support", "future", "perfect")]
    # "The door code?" asks what "what is the door code" does.
    if chain == [1] and terms[0].key == words.grammar["asks"] and _use(terms[1], words) == "progressive":
        return QuestionTerms(placed[1:], [], tenses)
    return QuestionTerms(placed, movable, tenses)


def _active(front: list[Term], subject: list[Term], verb: Term, rest: list[Term], words: Vocabulary) -> list[Term]:
    """Turn a passive round. If nobody is named as acting, someone did, unless it is a thing that "ships" or "ends"."""
    by = words.grammar["agent"]
    negation = [term for term in subject[-1:] if term.kind == "negation"]
    done = [*negation, verb, *subject[: len(subject) - len(negation)]]
    if front and front[0].key == by:
        return [*front[1:], *done, *rest]
    if front and rest and rest[-1].key == by:
        return [*front, *done, *rest[:-1]]
    for at, term in enumerate(rest):
        # In "paid by Friday" and "paid by card", nobody acts.
        agent = rest[at + 1 : at + 1 + _party(rest[at + 1 :])]
        if term.key == by and agent and (agent[0].kind != "word" or agent[0].article):
            return [*front, *agent, *done, *rest[:at], *rest[at + 1 + len(agent) :]]
    if words.among("by_themselves", verb.key):
        return [*front, *subject, verb, *rest]
    someone = words.grammar["someone"]
    return [*front, Term(someone, someone, "word"), *done, *rest]


def _party(terms: list[Term]) -> int:
    """How many of the first terms may name somebody."""
    others = (at for at, term in enumerate(terms) if term.kind not in ("word", "name", "person", "possessive"))
    return next(others, len(terms))
