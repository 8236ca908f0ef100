"""Reads what a question changes in the one that it follows: "and last year?", "and Telekom?"."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from mailwright.retrieve.questions import periods, terms
from mailwright.retrieve.questions.terms import Known, NamesAndTopics
from mailwright_core.questions import words
from mailwright_core.questions.answer import SearchFilter

_MAX_BARE_WORDS = 4


@dataclass(frozen=True)
class FollowUp:
    terms: NamesAndTopics
    days: periods.Days | None
    """The period that it names, or else the earlier question's."""
    leans: bool
    """Whether it takes for granted what it leaves out."""
    is_fragment: bool
    """Whether it only puts another name, topic or period into the earlier question."""
    narrows: bool
    """Whether it asks about what was found, as "how many of those" does."""


def read(question: str, earlier: SearchFilter, today: date, known: Known) -> FollowUp:
    question, steps_back = _without("follow_up.previous", question) if earlier.days else (question, False)
    period = periods.covered(question, today, near=earlier.days)
    found = terms.find(period.rest, known)
    days = period.days or (_before(earlier.days) if steps_back and earlier.days else earlier.days)
    opens, narrows = words.has("follow_up.opening", question), words.has("follow_up.those", period.rest)
    is_bare = len(period.rest.split()) <= _MAX_BARE_WORDS and not (found.topics or found.unknown)
    is_new = bool(found or period.days or steps_back)
    is_fragment = is_new and (opens or is_bare) and not words.has("follow_up.asking", period.rest)
    return FollowUp(found, days, opens or narrows or is_fragment or not is_new, is_fragment, narrows)


def _without(key: str, question: str) -> tuple[str, bool]:
    rest = question
    for pattern in words.patterns(key):
        rest = re.sub(pattern, " ", rest)
    return rest, rest != question


def _before(days: periods.Days) -> periods.Days:
    """Return the year or the month before one, or else as many days."""
    first, last = days
    if first == date.min:
        return days
    end = first - timedelta(days=1)
    if first.day == 1 and (first.year, first.month) == (last.year, last.month):
        return end.replace(day=1), end
    if (first.month, first.day, first.year) == (1, 1, last.year):
        return end.replace(month=1, day=1), end
    return end - (last - first), end
