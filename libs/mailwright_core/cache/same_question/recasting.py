"""Checks whether one question is the other in another grammatical frame.

"When are the bins collected" is "when is the collection of the bins". Every noun, name, number, time and modifier needs
its partner, in the same role. Only a light verb and the speaker may be left over.
"""

from collections.abc import Iterator
from dataclasses import replace

from mailwright_core.cache.same_question.alignment import alike
from mailwright_core.cache.same_question.derivation import as_active, names_action, split_compounds
from mailwright_core.cache.same_question.outline import OutlinePart, QuestionOutline, outline
from mailwright_core.cache.same_question.question_terms import QuestionTerms
from mailwright_core.cache.same_question.roles import same_roles
from mailwright_core.cache.same_question.words import Vocabulary


def recast(a: QuestionTerms, b: QuestionTerms, words: Vocabulary) -> bool:
    first, second = outline(a, words), outline(b, words)
    if not (first and second and first.tenses & second.tenses):
        return False
    persons = [{term.key for term in one.of_kind("person")} for one in (a, b)]
    # "Was the meeting today cancelled" is not "was the meeting cancelled today".
    free_days = [any(term.kind == "day" for term in one.movable) for one in (a, b)]
    if (all(persons) and persons[0] != persons[1]) or (first.verb and second.verb and free_days[0] != free_days[1]):
        return False
    first, second = (
        replace(one, parts=split_compounds(one.parts, other.parts, words))
        for one, other in ((first, second), (second, first))
    )
    return _ask_alike(first, second, words) and (_becomes(first, second, words) or _becomes(second, first, words))


def _ask_alike(a: QuestionOutline, b: QuestionOutline, words: Vocabulary) -> bool:
    if not (a.asks and b.asks):
        return a.asks is b.asks and a.auxiliaries == b.auxiliaries and a.loose_links == b.loose_links
    same_word = alike(a.asks, b.asks, words) or all(words.among("which", one.key) for one in (a.asks, b.asks))
    links = a.loose_links ^ b.loose_links
    return (
        same_word
        and all(words.among("place_links", link) for link in links)
        and (not links or bool(a.verb or b.verb))
        and all(
            _adds_nothing(key, one, other, words)
            for one, other in ((a, b), (b, a))
            for key in one.auxiliaries - other.auxiliaries
        )
    )


def _adds_nothing(auxiliary: str, one: QuestionOutline, other: QuestionOutline, words: Vocabulary) -> bool:
    """Whether one question may lack it. "Where do I send it" asks where I must, but Anna may pay before she must."""
    if words.among("copulas", auxiliary):
        return not (one.verb and other.verb)
    light = one.asks is not None and words.among(f"light_{one.asks.kind}", auxiliary)
    if not words.among("modals", auxiliary):
        return light and not one.verb and _has_speaker(one, words)
    rival = any(words.among("modals", key) for key in other.auxiliaries)
    impersonal = words.among("impersonal_modals", auxiliary) or _has_speaker(one, words)
    return light and impersonal and bool(one.verb) and not rival and "past" not in one.tenses


def _becomes(a: QuestionOutline, b: QuestionOutline, words: Vocabulary) -> bool:
    if active := as_active(a, b, words):
        return same_roles(active.parts, b.parts, words, "voice")
    if a.verb and b.verb:
        return alike(a.verb, b.verb, words) and _same_verb(a, b, words)
    if b.verb:
        return False
    if not a.verb and a.auxiliaries == b.auxiliaries:
        # In "is the meeting in the office", the last phrase is what is asked.
        return bool(a.asks or words.verbs_move) and same_roles(a.parts, b.parts, words, "same")
    doing = _without_speaker(a, words).parts
    return any(same_roles(doing, parts, words, "noun") for parts in _without_action(b, a, words))


def _same_verb(a: QuestionOutline, b: QuestionOutline, words: Vocabulary) -> bool:
    """Compare the parts. In "where must it be sent", the one who must is the speaker."""
    if words.verbs_move:
        return same_roles(a.parts, b.parts, words, "same")
    if any(words.among("modals", key) for key in a.auxiliaries) and a.asks and a.asks.kind != "who":
        a, b = _without_speaker(a, words), _without_speaker(b, words)
    subjects = [sum(not part.after_verb for part in one.parts) for one in (a, b)]
    return subjects[0] == subjects[1] and same_roles(a.parts, b.parts, words, "same")


def _without_action(
    nominal: QuestionOutline, verbal: QuestionOutline, words: Vocabulary
) -> Iterator[list[OutlinePart]]:
    """Yield the parts without the noun that says what the other's verb does, and all of them if that verb is light."""
    if not verbal.asks:
        return
    verb, kind = verbal.verb, verbal.asks.kind
    verbs = {verb.key} if verb else verbal.auxiliaries
    if _has_speaker(verbal, words) and any(words.among(f"light_{kind}", key) for key in verbs):
        yield nominal.parts
    # Not any verb will do: the hotel booking is not when I booked the hotel.
    # Nor any voice: "die Prüfung des Lehrers" need not be "der Lehrer prüft".
    passive = words.grammar.get("passive")
    undergoes = not passive or passive in verbal.auxiliaries or _has_speaker(verbal, words)
    if verb and undergoes and words.among(f"actions_{kind}", verb.key):
        for part in nominal.parts:
            if (not part.link or words.among("weak_links", part.link)) and names_action(part.term, verb, words):
                yield [other for other in nominal.parts if other is not part]


def _has_speaker(one: QuestionOutline, words: Vocabulary) -> bool:
    return _without_speaker(one, words) != one


def _without_speaker(one: QuestionOutline, words: Vocabulary) -> QuestionOutline:
    """Drop the "I" that acts, or the "someone" of a passive."""
    acting = (part for part in one.parts if not (part.link or (part.after_verb and one.verb)))
    speaker = next((part for part in acting if words.among("speakers", part.term.written)), None)
    return replace(one, parts=[part for part in one.parts if part is not speaker])
