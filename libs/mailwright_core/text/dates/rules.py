"""Matches rules against tagged tokens.

A rule is a row of kinds from dates.toml, such as "nth|day of? month". "|" gives a choice, "?" makes a step optional,
and "name=" keeps its value under another name than the kind's.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from mailwright_core.text.dates.parts import Parts, Piece
from mailwright_core.text.dates.passage import Passage


@dataclass(frozen=True)
class Match:
    passage: Passage
    start: int
    end: int
    values: dict[str, Any]
    places: dict[str, int]

    def __getitem__(self, name: str) -> Any:
        return self.values.get(name)

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def follows(self, *kinds: str) -> bool:
        return self.passage.follows(self.start, *kinds)

    def is_weak(self, name: str) -> bool:
        return self.passage.has(self.places[name], "weak")

    def is_in_digits(self, name: str) -> bool:
        return self.passage.word(self.places[name])[0].isdigit()

    @property
    def is_closed(self) -> bool:
        return self.passage.is_closed(self.end)

    def piece(self, weight: int, **parts: Any) -> Piece:
        return Piece(self.start, self.end, Parts(**parts), weight)


Reader = Callable[[Match], Piece | None]


class _Step(NamedTuple):
    name: str
    kinds: list[str]
    is_optional: bool


class Rules:
    def __init__(self, *tables: dict[str, Reader]) -> None:
        self._by_first: dict[str, list[tuple[list[_Step], Reader]]] = {}
        for row, read in (rule for table in tables for rule in table.items()):
            steps = [_step(written) for written in row.split()]
            for step in steps:
                for kind in step.kinds:
                    self._by_first.setdefault(kind, []).append((steps, read))
                if not step.is_optional:
                    break

    def pieces(self, passage: Passage, at: int) -> list[Piece]:
        """Return all that can be read from a place on, the longest first."""
        rules = {id(rule[0]): rule for kind in passage.tags_at(at) for rule in self._by_first.get(kind, ())}
        found = []
        for steps, read in rules.values():
            for end, taken in _walk(passage, steps, 0, at):
                values, places = {name: value for name, value, _ in taken}, {name: at for name, _, at in taken}
                if piece := read(Match(passage, at, end, values, places)):
                    found.append(piece)
                    break
        return sorted(found, key=lambda piece: (-piece.end, -piece.weight))


def _step(written: str) -> _Step:
    name, _, kinds = written.rstrip("?").rpartition("=")
    return _Step(name, kinds.split("|"), written.endswith("?"))


def _walk(passage: Passage, steps: list[_Step], done: int, at: int) -> Iterator[tuple[int, list[tuple[str, Any, int]]]]:
    """Yield each way to take the remaining steps, the greediest first: its end, and the names, values and places."""
    if done == len(steps):
        yield at, []
        return
    name, kinds, is_optional = steps[done]
    tags = passage.tags_at(at)
    for kind in kinds:
        if kind in tags:
            value, length = tags[kind]
            for end, taken in _walk(passage, steps, done + 1, at + length):
                yield end, [(name or kind, value, at), *taken]
    if is_optional:
        yield from _walk(passage, steps, done + 1, at)
