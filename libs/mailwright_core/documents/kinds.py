"""What kind of document a text is, by its headings and the words that are typical of each kind."""

import re

from mailwright_core.documents import numbers, words
from mailwright_core.documents.document import Kind
from mailwright_core.documents.extraction.page import GAP

_LINES_OF_A_HEAD = 20
_WORDS_OF_A_HEADING = 9
_OPENING = 6000
_HEADING, _ENOUGH = 3, 3
_BLANK = re.compile(r"_{4,}|\.{8,}|[☐□]")
_ITEM = re.compile(r"[-–•*·]|\d\d?[.)] (?!mahnung)", re.IGNORECASE)
# Of two that fit as well, the earlier. What may be private goes first.
_KINDS: tuple[Kind, ...] = ("payslip", "id", "invoice", "official-letter", "form")


def of(text: str) -> Kind:
    if numbers.in_machine_zone(text):
        return "id"
    scores = {kind: _score(kind, text[:_OPENING]) for kind in _KINDS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _ENOUGH else "other"


def headings(text: str) -> list[str]:
    """The short pieces near the top that are neither sentences nor items of a list."""
    lines = [line for line in text.splitlines() if line][:_LINES_OF_A_HEAD]
    pieces = (piece.strip() for line in lines if not _ITEM.match(line) for piece in re.split(rf"{GAP}| [/|·•] ", line))
    return [one for one in pieces if 0 < len(one.split()) <= _WORDS_OF_A_HEADING and not re.search(r"\w{5}[.?,]$", one)]


def _score(kind: Kind, text: str) -> int:
    signs = sum(bool(sign.search(text)) for sign in words.each("signs", kind))
    title = words.word("titles", kind)
    # "Passport" with anything after it is a label on some other document.
    has_heading = any(map(title.fullmatch if kind == "id" else title.match, headings(text)))
    blanks = len(_BLANK.findall(text))
    match kind:
        case "form":  # It asks for all that an identity document states.
            signs += min(blanks, 5) if blanks > 1 else 0
        case "id" if blanks > 2:
            return 0
        case "id" | "official-letter" if not has_heading:  # A CV has a date of birth, and any letter a greeting.
            signs -= 1
        case "invoice" | "payslip" if has_heading:  # An authority sends both, under its own letterhead.
            signs += bool(signs)
    is_borne_out = signs > 0 or kind in ("invoice", "payslip") or (kind == "id" and re.search(r"\d{4}", text))
    return signs + _HEADING if has_heading and is_borne_out else signs
