"""Tells what kind of document a text is, by its headings and the words that are typical of each kind."""

import re
from collections.abc import Sequence

from mailwright.enrich.documents import numbers, words
from mailwright_core.languages import LANGUAGES
from mailwright_core.mail.document import Document, Kind
from mailwright_core.text.page_columns import GAP

_LINES_OF_A_HEAD = 20
_WORDS_OF_A_HEADING = 9
_OPENING = 6000
_HEADING, _ENOUGH = 3, 3
_BLANK = re.compile(r"_{4,}|\.{8,}|[☐□]")
_ITEM = re.compile(r"[-–•*·]|\d\d?[.)] (?!mahnung)", re.IGNORECASE)
_CENTS = re.compile(r"\d[.,]\d\d(?![.,/]?\d)")
_DAY = re.compile(r"\d{4}|\d\d[./]\d\d[./]\d\d")
_DATE = re.compile(r"\b\d\d?[./ -]\w{1,9}[./ -]\d{4}\b|\b\d{4}[./-]\d\d[./-]\d\d\b")
_SUM = re.compile(r"\d[., ]\d{2,3}(?![.,/]?\d)")
_LINES_OF_A_PART, _LINES_BETWEEN_TRIES = 30, 10
# By its looks alone, since OCR seldom gets all of it right.
_MACHINE_ZONE = re.compile(r"[A-Z\d]{2}<<[A-Z\d<]*<<<")
_LONGEST_CARD = 1500
# Of two that fit as well, the earlier. What may be private goes first.
_KINDS: tuple[Kind, ...] = ("payslip", "id", "invoice", "official-letter", "form")


def of(text: str, filename: str = "") -> Kind:
    if numbers.in_machine_zone(text) or _MACHINE_ZONE.search(text.replace(" ", "")):
        return "id"
    scores = {kind: _score(kind, text[:_OPENING]) for kind in _KINDS}
    if len(text) > _OPENING and max(scores.values()) < _ENOUGH:  # A long invoice has its sums at the end.
        scores["invoice"] = _score("invoice", f"{text[: _OPENING // 2]}\n{text[-_OPENING // 2 :]}")
    best = max(scores, key=scores.__getitem__)
    if scores[best] < _ENOUGH:
        return _by_name(filename, text)
    # An offer has all the words of an invoice, and a CV those of an identity document.
    is_other = best in ("invoice", "id") and _is_titled("other", text) and not _is_titled("invoice", text)
    return "other" if is_other else best


def start_of_private(lines: Sequence[str]) -> int | None:
    """Return the line at which a payslip or an identity document begins, by its title or by its labels."""
    marks = [words.word(table, kind) for table in ("titles", "signs") for kind in ("payslip", "id")]
    tried = -_LINES_BETWEEN_TRIES
    for place, line in enumerate(lines):
        is_title = any(map(marks[0].match, headings(line))) or any(map(marks[1].fullmatch, headings(line)))
        is_label = place - tried >= _LINES_BETWEEN_TRIES and any(mark.search(line) for mark in marks[2:])
        if is_label or (is_title and place - tried >= _LINES_BETWEEN_TRIES / 2):
            tried, part = place, "\n".join(lines[place : place + _LINES_OF_A_PART])[:_LONGEST_CARD]
            # A contract speaks of pay, and a list of enclosures names a passport, but neither has the figures.
            has_figures = {"payslip": len(_SUM.findall(part)) > 1, "id": bool(_DATE.search(part))}
            if any(has_figures.values()) and _is_tabular(part) and has_figures.get(of(part)):
                return place
    return None


def may_be_private(document: Document) -> bool:
    """Judge a document in an unknown language by its shape: a table of sums, or a card with dates."""
    if document.kind != "other" or document.language in (None, *LANGUAGES) or not _is_tabular(document.text):
        return False
    if any(map(words.word("titles", "bill").match, headings(document.text))):
        return False
    is_card = len(document.text) <= _LONGEST_CARD and _DATE.search(document.text)
    return bool(is_card) or len(_SUM.findall(document.text)) > _ENOUGH


def _is_tabular(text: str) -> bool:
    """Check whether most lines are short, or in columns."""
    lines = [line for line in text.splitlines() if line]
    return 2 * sum(GAP in line or len(line.split()) <= _WORDS_OF_A_HEADING for line in lines) > len(lines)


def headings(text: str) -> list[str]:
    """Return the short pieces near the top that are neither sentences nor items of a list."""
    lines = [line for line in text.splitlines() if line][:_LINES_OF_A_HEAD]
    pieces = (piece.strip() for line in lines if not _ITEM.match(line) for piece in re.split(rf"{GAP}| [/|·•] ", line))
    return [one for one in pieces if 0 < len(one.split()) <= _WORDS_OF_A_HEADING and not re.search(r"\w{5}[.?,]$", one)]


def _by_name(filename: str, text: str) -> Kind:
    """Guess the kind from the file's name, which may be all that tells of a photo that is hard to read."""
    name = re.sub(r"[_.-]+", " ", filename)
    if words.word("titles", "payslip").search(name):
        return "payslip"
    return "id" if words.word("titles", "id").search(name) and len(text) <= _LONGEST_CARD else "other"


def _is_titled(kind: Kind, text: str) -> bool:
    title = words.word("titles", kind)
    if kind != "id":
        return any(map(title.match, headings(text)))
    # "Passport" with anything beside it is a label on some other document, unless it is printed as a card's title is.
    unlabelled = (one for one in headings(text) if ":" not in one and not words.word("labels", "id_number").search(one))
    in_capitals = any(found[0].isupper() for one in unlabelled for found in title.finditer(one))
    return (in_capitals and len(text) <= _LONGEST_CARD) or any(map(title.fullmatch, headings(text)))


def _score(kind: Kind, text: str) -> int:
    signs = sum(bool(sign.search(text)) for sign in words.each("signs", kind))
    has_heading, blanks = _is_titled(kind, text), len(_BLANK.findall(text))
    match kind:
        case "form":  # It asks for all that an identity document states.
            signs += min(blanks, 5) if blanks > 1 else 0
        case "id" if blanks > 2:
            return 0
        case "id" | "official-letter" if not has_heading:  # A CV has a date of birth, and any letter a greeting.
            signs -= 1
        case "payslip" if not _CENTS.search(text) and _is_titled("official-letter", text):  # It only asks for one.
            signs = 0
        case "payslip" if signs > _ENOUGH and len(_CENTS.findall(text)) > _ENOUGH:  # Whoever's letterhead it bears.
            signs *= 3
        case "invoice" | "payslip" if has_heading:  # An authority sends both, under its own letterhead.
            signs += bool(signs)
    is_borne_out = signs > 0 or kind in ("invoice", "payslip") or (kind == "id" and _DAY.search(text))
    return signs + _HEADING if has_heading and is_borne_out else signs
