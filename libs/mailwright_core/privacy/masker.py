"""Swaps personal numbers and the owner's address for placeholders, and back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from mailwright_core import gaps
from mailwright_core.privacy import numbers, phones, placeholders, readable
from mailwright_core.privacy.address import PostalAddress
from mailwright_core.privacy.found import Found, Kind

MASK_INSTRUCTION = (
    "Placeholders such as [PHONE_1], [IBAN_1] or [ADDRESS_1] stand for real values that are hidden from you: "
    "where you need one, copy it exactly, and never make one up."
)


class Masker:
    """For one exchange with a model: it restores only what it has masked itself."""

    def __init__(self, postal_address: str) -> None:
        self._address = PostalAddress(postal_address)
        self._placeholders: dict[str, str] = {}
        self._originals: dict[tuple[Kind, int], str] = {}
        self._kinds: dict[str, Kind] = {}
        self._counts: Counter[Kind] = Counter()

    def mask(self, text: str) -> str:
        pieces, position = [], 0
        for found in sorted(self._find(text)):
            pieces += [text[position : found.start], self._placeholder(found, text[found.start : found.end])]
            position = found.end
        return "".join(pieces) + text[position:]

    def restore(self, text: str) -> str:
        """A value that was spelt in several ways comes back in the first of them."""
        return placeholders.PLACEHOLDER.sub(self._original, text)

    def _find(self, text: str) -> Iterator[Found]:
        """The surest signs go first, and each finder sees only what those before it have left."""
        sure = (placeholders.imitations, numbers.ibans, numbers.labelled, self._address.find, phones.labelled)
        by_shape = (numbers.cards, numbers.ids_by_shape, phones.by_shape, numbers.ids_by_checksum, self._seen_before)
        for finder in (*sure, *by_shape):
            if finder is by_shape[0]:
                text = _blanked(text, readable.spans(text))
            finds = list(finder(text))
            self._kinds |= {found.value: found.kind for found in finds if found.value not in self._kinds}
            text = _blanked(text, ((found.start, found.end) for found in finds))
            yield from finds

    def _seen_before(self, text: str) -> Iterator[Found]:
        """A number that a label gave away once may come again without it."""
        for match in numbers.ANY_NUMBER.finditer(text):
            if kind := self._kinds.get(value := numbers.compact(match[0])):
                yield Found(*match.span(), kind, value)

    def _placeholder(self, found: Found, original: str) -> str:
        if found.value not in self._placeholders:
            self._counts[found.kind] += 1
            self._originals[found.kind, self._counts[found.kind]] = original
            self._placeholders[found.value] = placeholders.written(found.kind, self._counts[found.kind])
        return self._placeholders[found.value]

    def _original(self, match: re.Match[str]) -> str:
        kind, number = placeholders.read(match[0])
        return self._originals.get((kind, number)) or gaps.mark(kind)


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "\0" * (end - start)]
        position = end
    return "".join(pieces) + text[position:]
