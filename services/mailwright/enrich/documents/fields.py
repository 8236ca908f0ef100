"""Turns a text into a document: its kind, the fields that apply to that kind, and which of them are sure."""

import re
import unicodedata
from collections.abc import Collection

from mailwright.enrich.documents import deadlines, kinds, labels, letters, money, numbers, words
from mailwright.enrich.documents.found import FoundValue
from mailwright_core.mail.charsets import clean
from mailwright_core.mail.document import Document, Kind
from mailwright_core.text.language import detect
from mailwright_core.text.page_columns import GAP

_PLAIN = str.maketrans(
    "“”„״’‘׳־\u2010\u2011\u00a0\u202f\u2009", '""""\'\'\'---   ', "\u00ad\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
)
_SPACED_OUT = re.compile(r"(?<!\S)(?:[A-ZÄÖÜА-ЯІЇЄ] ){5,40}[A-ZÄÖÜА-ЯІЇЄ](?!\S)")
_LONGEST_LINE = 2000
_LINES_OF_A_LETTERHEAD = 8
_LONGEST_ISSUER = 80


def understand(filename: str, text: str, unsure_words: Collection[str] = ()) -> Document:
    text = _tidy(text)
    kind, language = kinds.of(text, filename), _language(text)
    found = {name: one for name, one in _fields(text, kind, language).items() if one}
    sure = {name: one.value for name, one in found.items() if one.holds(unsure_words)}
    return Document(
        filename=filename,
        kind=kind,
        text=text,
        language=language,
        fields=sure,
        doubtful={name: one.value for name, one in found.items() if name not in sure},
        letter=letters.read(text) if kind == "official-letter" else None,
    )


def is_private(text: str) -> bool:
    return Document(filename="", kind=kinds.of(_tidy(text))).is_private


def public_part(text: str) -> str:
    """Cut a text where a payslip or an identity document begins within it. Nothing tells where that one ends."""
    lines = _tidy(text).splitlines()
    start = kinds.start_of_private(lines)
    return text if start is None else "\n".join(lines[:start])


def _fields(text: str, kind: Kind, language: str | None) -> dict[str, FoundValue | None]:
    if kind == "id":
        return {"id_number": numbers.id_number(text)}
    found = {"iban": numbers.iban(text)}
    if kind != "invoice":  # There it is the seller's tax number as often as not.
        found["id_number"] = numbers.id_number(text)
    if kind != "payslip":
        found["due_date"] = deadlines.due(text, letters.demands(text), language)
    if kind in ("invoice", "official-letter"):
        found["number"] = numbers.invoice_number(text) if kind == "invoice" else numbers.reference(text)
    if kind in ("invoice", "payslip", "official-letter"):
        found |= money.fields(text, kind) | {"issuer": _issuer(text, kind)}
    return found


def _issuer(text: str, kind: Kind) -> FoundValue | None:
    """Find the issuer by its label, or in the letterhead. Below its first line, a name may be the addressee's."""
    company, authority = words.word("labels", "organisation"), words.word("titles", "official-letter")
    comma = re.compile(rf", (?!{company.pattern}\.?(?:$|,|{GAP}))|\*", re.MULTILINE)
    labelled = [
        label.beside or label.below
        for label in labels.find(text, "labels", "issuer")
        if not label.before and (label.after[:1] == ":" or (label.after[:2] == GAP and company.search(label.beside)))
    ]
    head = "\n".join([line for line in text.splitlines() if line][:_LINES_OF_A_LETTERHEAD])
    if addressee := words.word("labels", "addressee").search(head):
        head = head[: addressee.start()]
    no_names = words.word("titles", "invoice").match, words.word("labels", "notice").search, company.fullmatch
    pieces = [one for one in kinds.headings(comma.sub(GAP, head)) if not any(is_so(one) for is_so in no_names)]
    named = [one for one in pieces if company.search(one) or (kind != "payslip" and authority.match(one))]
    name = next((comma.split(one)[0] for one in (*labelled, *named) if one), "")
    sure = any(labelled) or name in head.partition("\n")[0] or (kind == "official-letter" and authority.match(name))
    return FoundValue(name, "", sure=bool(sure)) if 0 < len(name) <= _LONGEST_ISSUER else None


def _language(text: str) -> str | None:
    """Detect the language by the longest lines, since a letterhead is mostly names."""
    return detect(" ".join(sorted(text.splitlines(), key=lambda line: -sum(map(str.isalpha, line)))))[0]


def _tidy(text: str) -> str:
    """Normalise a text, and cut up endless words and lines, over which patterns take far too long."""
    plain = unicodedata.normalize("NFC", clean(text)).translate(_PLAIN).replace("''", '"')
    plain = re.sub("[\ufb00-\ufb4f]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), plain)
    plain = _SPACED_OUT.sub(lambda title: title[0].replace(" ", ""), plain)
    plain = re.sub(r"\S{100}(?=\S)", r"\g<0> ", plain)
    lines = (re.sub(r"\s{2,}|\t", GAP, line.strip()) for line in plain.splitlines())
    wrapped = (line[at : at + _LONGEST_LINE] for line in lines for at in range(0, len(line) or 1, _LONGEST_LINE))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(wrapped)).strip()
