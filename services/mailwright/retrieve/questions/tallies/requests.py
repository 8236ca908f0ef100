"""Reads what a question wants counted or added up. A follow-up keeps what it does not change."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal, get_args

from mailwright.retrieve.questions import follow_ups, identifiers, periods, terms
from mailwright.retrieve.questions.terms import Known, NamesAndTopics
from mailwright_core.questions import words
from mailwright_core.questions.answer import SearchFilter
from mailwright_core.questions.tally import Counted, TallyRequest

Measure = Literal["count", "sum"]


def read(conversation: Sequence[str], today: date, known: Known) -> TallyRequest | None:
    """Read the last question of a conversation. Returns None unless it asks for a count or a sum."""
    texts = [" ".join(one.split()) for one in conversation]
    if not any(_measure(one, today) or _bare_measure(one) for one in texts):
        return None
    request = _alone(texts[0], today, known)
    for text in texts[1:]:
        request = _after(request, text, today, known)
    return request if request.measure else None


def is_tentative(question: str, request: TallyRequest) -> bool:
    """Check for "How much did I pay for the sofa?", which search may answer where no bill has that word."""
    is_wide = request.narrowing != SearchFilter() or request.unknown or words.has("tally.in_all", question)
    return request.measure == "sum" and bool(request.topics) and not is_wide


def _alone(question: str, today: date, known: Known) -> TallyRequest:
    period, measure = periods.covered(question, today), _measure(question, today)
    narrowing = SearchFilter(own=_is_own(question, measure), days=period.days)
    request = TallyRequest(measure=measure, kind=_kind(question, measure), narrowing=narrowing)
    return _with_terms(request, terms.find(period.rest, known))


def _after(earlier: TallyRequest, question: str, today: date, known: Known) -> TallyRequest:
    change = follow_ups.read(question, earlier.narrowing, today, known)
    if not change.leans:
        return _alone(question, today, known)
    measure = _measure(question, today)
    if not (measure or _is_beyond(question, today)):
        bare = None if change.terms.unknown or (change.terms.topics and not change.narrows) else _bare_measure(question)
        # After "When is the bill due?", "How much is that?" is about that one bill.
        is_meant = earlier.measure or bare == "count" or words.has("tally.in_all", question)
        measure = (bare if is_meant else None) or (earlier.measure if change.is_fragment else None)
    own = earlier.narrowing.own if not _measure(question, today) or change.narrows else False
    own = own or _is_own(question, measure)
    people = earlier.narrowing.senders or earlier.narrowing.addressees
    # "And in all?" after a sum for one year.
    is_of_all_time = measure == earlier.measure and not change.is_fragment and words.has("tally.in_all", question)
    days = None if is_of_all_time and not change.narrows and change.days == earlier.narrowing.days else change.days
    narrowing = _with_people(SearchFilter(own=own, days=days), people)
    kind = _kind(question, measure) or earlier.kind or ("bill" if earlier.measure == "sum" else None)
    kept = earlier.model_copy(update={"measure": measure, "kind": kind, "narrowing": narrowing})
    # "And electricity?" takes the place of Vodafone, but "how many of those were for roaming?" does not.
    has_both = people and earlier.topics
    if change.terms and not (change.narrows or has_both):
        kept = kept.model_copy(update={"narrowing": _with_people(narrowing, ()), "topics": (), "unknown": ()})
    return _with_terms(kept, change.terms) if change.terms else kept


def _with_terms(request: TallyRequest, found: NamesAndTopics) -> TallyRequest:
    """Put in the names and topics. With no sender, an unknown name is looked for in the text, as in PayPal's mail."""
    narrowing = request.narrowing
    if found.people or found.unknown:
        narrowing = _with_people(narrowing, sorted(found.people))
    topics = tuple(found.topics) or request.topics
    if found.unknown and not found.people:
        topics = tuple(f"{name} {topic}".strip() for name in found.unknown for topic in topics or [""])
    return request.model_copy(update={"narrowing": narrowing, "topics": topics, "unknown": tuple(found.unknown)})


def _with_people(narrowing: SearchFilter, people: Sequence[str]) -> SearchFilter:
    whose = {"addressees" if narrowing.own else "senders": tuple(people)}
    return narrowing.model_copy(update={"senders": (), "addressees": ()} | whose)


def _measure(question: str, today: date) -> Measure | None:
    is_count, is_sum = words.has("tally.count", question), words.has("tally.sum", question)
    if not (is_count or is_sum) and words.has("tally.sum_perhaps", question):
        is_sum = bool(words.has("tally.in_all", question) or periods.covered(question, today).days)
    if not (is_count or is_sum) or _is_beyond(question, today):
        return None
    return "count" if is_count else "sum"


def _bare_measure(question: str) -> Measure | None:
    return (
        "count" if words.has("tally.how_many", question) else "sum" if words.has("tally.how_much", question) else None
    )


def _is_beyond(question: str, today: date) -> bool:
    """Check for what whole mails cannot be counted for, and for "the total of invoice 4711", which one mail states."""
    rest = periods.covered(question, today).rest
    named = (one for one in identifiers.named_in(rest) if one.distinctive and sum(map(str.isdigit, one.text)) > 2)
    return words.has("tally.beyond", rest) or any(named)


def _kind(question: str, measure: Measure | None) -> Counted | None:
    named = [kind for kind in get_args(Counted) if words.has(f"tally_kinds.{kind}", question)]
    if measure == "sum":
        return "refund" if "refund" in named else None
    # In "how many mails about the invoice", the first noun is what is counted. "Send" goes with any.
    nouns = ((match.start(), kind) for kind in named for match in _nouns(kind, question))
    return min(nouns, default=(0, named[0] if named else None))[1]


def _nouns(kind: Counted, question: str) -> list[re.Match[str]]:
    patterns = words.patterns(f"tally_kinds.{kind}")
    found = (match for pattern in patterns if (match := pattern.search(question)))
    return [match for match in found if not words.has("tally.writing", match[0])]


def _is_own(question: str, measure: Measure | None) -> bool:
    is_written = words.has("people.own", question) or words.has("tally.own_mail", question)
    return words.has("tally.own_bills", question) or (measure != "sum" and is_written)
