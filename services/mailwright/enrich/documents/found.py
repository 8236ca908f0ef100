"""A value as it was found in a document."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal


@dataclass(frozen=True)
class FoundValue:
    value: str
    source: str
    """As it is written."""
    sure: bool = True
    proven: bool = False
    """Whether check digits or a sum rule out that it was misread."""
    row: int = 0
    """For an amount, the place of its line among those that are not empty."""

    @property
    def number(self) -> Decimal:
        return Decimal(self.value)

    def doubted(self) -> "FoundValue":
        return replace(self, sure=False)

    def holds(self, unsure_words: Iterable[str]) -> bool:
        digits = set(re.findall(r"\d[\d.,/-]*\d|\d", self.source))
        misread = any(digits & set(re.findall(r"\d[\d.,/-]*\d|\d", word)) for word in unsure_words)
        return self.sure and (self.proven or not misread)


def only(candidates: Iterable[FoundValue]) -> FoundValue | None:
    """Return the first candidate, as doubtful if the others say something else."""
    every = list(candidates)
    if not every:
        return None
    return every[0] if len({one.value for one in every}) == 1 else every[0].doubted()
