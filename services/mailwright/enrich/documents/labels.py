"""Finds what a label stands for: what follows it on its line, or stands under it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mailwright.enrich.documents import words
from mailwright_core.text.page_columns import GAP

_LONGEST_VALUE = 60
_REST_OF_A_LABEL = re.compile(r"\D{0,16}")
# What leads from one label to another that only explains it, as in "Total (incl. VAT)".
_REMARK = re.compile(
    rf" ?\(?{words.any_of('labels', 'including')} (?:\d\d?(?:[.,]\d\d?)? ?% )?(?:[^\W\d]{{1,12}}\.? )?"
)


@dataclass(frozen=True)
class Label:
    name: str
    row: int
    """The place of its line among those that are not empty."""
    line: str
    text: str
    before: str
    after: str
    """Up to the next label of its table."""
    below: str
    """Empty unless the label has its column to itself."""
    heads_a_list: bool
    """Whether it heads a column of items, so that `below` is that of the first item only."""

    @property
    def beside(self) -> str:
        """The first column of what follows, past a remark in brackets."""
        return re.sub(r"^ *\([^)]*\)", "", self.after).lstrip(" :.#№").partition(GAP)[0]

    def value(self, shape: re.Pattern[str]) -> str:
        match = shape.match(self.beside[:_LONGEST_VALUE]) or shape.fullmatch(self.below[:_LONGEST_VALUE])
        return match[0] if match else ""


def find(text: str, table: str, *names: str) -> Iterator[Label]:
    """Yield the labels of a table. Of two that overlap, the longer counts: "total VAT" is no total."""
    lines = [line for line in text.splitlines() if line]
    for row, line in enumerate(lines):
        following, third, *_ = (*lines[row + 1 : row + 3], "", "")
        spans = _spans(line, table, names or list(words.entries(table)))
        for (start, end, name), stop in zip(spans, [*(one[0] for one in spans[1:]), len(line)], strict=False):
            is_alone = _REST_OF_A_LABEL.fullmatch(line[end:].partition(GAP)[0])
            below, further = (_under(line, start, one) if is_alone else "" for one in (following, third))
            # An item's description may run on below it, so a heading such as "Quantity" is a sign of a list too.
            is_list = GAP in line and bool(re.search(r"\d", further) or words.word("labels", "items").search(line))
            yield Label(name, row, line, line[start:end], line[:start], line[end:stop], below, is_list)


def _under(line: str, start: int, row: str) -> str:
    return row.split(GAP)[line.count(GAP, 0, start)] if line.count(GAP) == row.count(GAP) else ""


def _spans(line: str, table: str, names: Sequence[str]) -> list[tuple[int, int, str]]:
    found = [
        (*match.span(), name)
        for name in names
        if words.word(table, name).search(line)
        for pattern in words.each(table, name)
        for match in pattern.finditer(line)
    ]
    kept: list[tuple[int, int, str]] = []
    for start, end, name in sorted(found, key=lambda span: (span[0], -span[1])):
        if kept and start < kept[-1][1] and end - start > kept[-1][1] - kept[-1][0]:
            kept.pop()
        if not kept or (start >= kept[-1][1] and not _REMARK.fullmatch(line, kept[-1][1], start)):
            kept.append((start, end, name))
    return kept
