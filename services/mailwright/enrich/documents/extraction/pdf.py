"""Reads a PDF: the text that a page holds or, for a scan, that OCR finds on it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_double
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from mailwright.enrich.documents.extraction import invoice_xml, ocr
from mailwright.enrich.documents.extraction.page import ExtractedPage, FileRefused, InvoiceData
from mailwright_core.text import page_lines
from mailwright_core.text.page_lines import Glyph

_SCALE = 300 / 72
# A scanner or a fax service stamps a line of real text on its picture.
_LETTERS_OF_A_STAMP = 100
_MAX_GLYPHS = 50_000
_MAX_EMBEDDED = 20


def pages(content: bytes) -> Iterator[ExtractedPage]:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise FileRefused("locked" if locked else "broken") from None
    document.init_forms()
    for number in range(len(document)):
        page = _flattened(document, number)
        found = ExtractedPage(_text(page.get_textpage()))
        if _is_scan(page, found.text):
            scanned = ocr.read(page.render(min(_SCALE, ocr.LONGEST_SIDE / max(page.get_size()))).to_pil())
            found = scanned if len(scanned.text) > len(found.text) else replace(scanned, text=found.text, unsure=[])
        yield replace(found, of=len(document), invoice=None if number else _invoice(document))
        is_cut = page.get_textpage().count_chars() > _MAX_GLYPHS
        page.close()
        if is_cut:
            raise FileRefused("too_long")


def _invoice(document: pypdfium2.PdfDocument) -> InvoiceData | None:
    """Return the first embedded XML that is an invoice. Without one, the pages still tell what they can."""
    for number in range(min(document.count_attachments(), _MAX_EMBEDDED)):
        with suppress(FileRefused, pypdfium2.PdfiumError):
            if (file := document.get_attachment(number)).get_name().lower().endswith(".xml"):
                return invoice_xml.read(bytes(file.get_data()))
    return None


def _flattened(document: pypdfium2.PdfDocument, number: int) -> pypdfium2.PdfPage:
    """Return a page with what was typed into its fields, or added as a note, as a part of its text."""
    page = document[number]
    if raw.FPDFPage_GetAnnotCount(page) and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        return document[number]
    return page


def _is_scan(page: pypdfium2.PdfPage, text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    if not letters:
        return any(page.get_objects())  # Its letters may be drawn as curves.
    pictures = (one.get_bounds() for one in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return letters < _LETTERS_OF_A_STAMP and bool(covered > math.prod(page.get_size()) / 5)


def _text(page: pypdfium2.PdfTextPage) -> str:
    """Read a page by where the letters stand. The file's order parts a label from its value, and jumbles Hebrew."""
    glyphs, turned, x, y = [], 0, c_double(), c_double()
    for index in range(min(page.count_chars(), _MAX_GLYPHS)):
        letter = chr(raw.FPDFText_GetUnicode(page, index))
        letter = "-" if letter == "\x02" else letter  # PDFium's mark for a hyphen at the end of a line
        if letter.isspace() or not letter.isprintable():
            continue
        if abs(math.sin(raw.FPDFText_GetCharAngle(page, index) / 2)) > 0.3:
            turned += 1  # Mostly a note up the margin.
            continue
        left, bottom, right, top = page.get_charbox(index, loose=True)
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        glyphs.append(Glyph(letter, left, right, y.value, top - bottom))
    return str(page.get_text_bounded()).replace("\r\n", "\n") if turned > len(glyphs) else page_lines.as_text(glyphs)
