"""Relates the forms that one word takes when a sentence is recast: verb and noun, active and passive, compounds."""

from dataclasses import replace

from mailwright_core.cache.same_question.outline import COMPOUND, OutlinePart, QuestionOutline
from mailwright_core.cache.same_question.terms import Term
from mailwright_core.cache.same_question.words import Vocabulary

_SHORTEST = 3


def names_action(noun: Term, verb: Term, words: Vocabulary) -> bool:
    """Whether the noun is the verb's action, as "collection" is of "pick up"."""
    if noun.kind == "name" and not words.capital_nouns:
        return False
    return not _roots({noun.written.lower(), noun.key}, "action_endings", words).isdisjoint(_verb_roots(verb, words))


def action_of(noun: Term, asks: Term, words: Vocabulary) -> Term | None:
    """Return a listed verb that could stand for the noun in such a question."""
    start = noun.key[:_SHORTEST]
    lemmas = (lemma for lemma in words.meanings if any(piece[:_SHORTEST] in start for piece in lemma.split("+")))
    verbs = (Term(lemma, words.meanings[lemma], "verb") for lemma in lemmas)
    fitting = (verb for verb in verbs if words.among(f"actions_{asks.kind}", verb.key))
    return next((verb for verb in fitting if names_action(noun, verb, words)), None)


def same_root(one: Term, other: Term, words: Vocabulary) -> bool:
    return not _verb_roots(one, words).isdisjoint(_verb_roots(other, words))


def _verb_roots(verb: Term, words: Vocabulary) -> set[str]:
    forms = {verb.key, *(lemma for lemma, meaning in words.meanings.items() if meaning == verb.key)}
    if words.verbs_move:
        forms = {"".join(reversed(form.split("+"))) for form in forms} | {verb.written.lower()}
    return _roots({form.replace("+", "") for form in forms}, "verb_endings", words)


def _roots(forms: set[str], endings: str, words: Vocabulary) -> set[str]:
    cuts = ((form[:at], form[at:]) for form in forms for at in range(_SHORTEST, len(form) + 1))
    return {root for root, ending in cuts if words.among(endings, ending)}


def as_active(passive: QuestionOutline, active: QuestionOutline, words: Vocabulary) -> QuestionOutline | None:
    """Recast "договор подписан директором" with the verb of the other question, if that is its active form."""
    one, other = passive.verb, active.verb
    if not (one and other and passive.parts and words.among("passive_forms", one.key)):
        return None
    if words.among("passive_forms", other.key) or "past" not in active.tenses or not same_root(one, other, words):
        return None
    *rest, last = passive.parts
    for ending, nominative in words.agents if rest and not last.link else ():
        subject, changed = ending.subn(nominative, last.term.written.lower())
        if changed and active.parts and active.parts[0].term.written.lower() == subject:
            return replace(passive, verb=other, parts=[active.parts[0], *rest])
    by_someone = not last.link and any(ending.search(last.term.key) for ending, _ in words.agents)
    return replace(passive, verb=other) if words.among("impersonal_forms", other.key) and not by_someone else None


def split_compounds(parts: list[OutlinePart], others: list[OutlinePart], words: Vocabulary) -> list[OutlinePart]:
    """Split each word such as "Sperrmüllabholung" that begins with a noun of the other question."""
    if "joints" not in words.grammar:
        return parts
    nouns = (other.term for other in others if other.term.capital)
    known = {words.noun_ending.sub("", noun.written.lower()): noun for noun in nouns}
    whole = {other.term.key for other in others}
    joints = (*words.grammar["joints"].split(), "")
    found = []
    for part in parts:
        word = part.term.written.lower()
        splits = (
            (term, word.removeprefix(start + joint))
            for stem, term in known.items()
            for start in (term.written.lower(), stem)
            for joint in joints
            if word.startswith(start + joint) and len(word) - len(start + joint) > _SHORTEST
        )
        split = max(splits, key=lambda split: split[1] in whole, default=None)
        if part.term.key in whole or not split:
            found.append(part)
            continue
        first, head = split
        found.append(replace(part, term=replace(part.term, written=head, key=words.synonyms.get(head, head))))
        found.append(replace(part, term=first, link=COMPOUND))
    return found
