"""A parsed question."""

from collections.abc import Set
from dataclasses import dataclass

from mailwright_core.cache.same_question.terms import Term


@dataclass(frozen=True)
class QuestionTerms:
    placed: list[Term]
    """The terms whose order counts."""
    movable: list[Term]
    tenses: Set[str]
    """The times that it may ask about: "who is coming" asks about the present or the future."""

    @property
    def terms(self) -> list[Term]:
        return self.placed + self.movable

    def of_kind(self, *kinds: str) -> list[Term]:
        return [term for term in self.terms if term.kind in kinds]
