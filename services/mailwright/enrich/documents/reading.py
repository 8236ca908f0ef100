"""Reads the attachments of a message, within a time that they all share."""

import asyncio
import base64
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from mailwright.enrich.documents import e_invoices
from mailwright.enrich.documents.extraction.page import ExtractedPage, InvoiceData
from mailwright.enrich.documents.extraction.parent import extract
from mailwright_core.errors import PermanentError
from mailwright_core.llm import ModelFailed
from mailwright_core.mail.body import Enclosure
from mailwright_core.mail.document import Document, Problem
from mailwright_core.mail.message import Attachment
from mailwright_core.mail.readable import MAX_BYTES, MAX_FILES, has_extra, is_readable

SECONDS = 120

Transcriber: TypeAlias = Callable[[bytes], Awaitable[str]]
"""From a JPEG to its text. Raises `ModelFailed`."""

_PAGES_FOR_A_MODEL = 3


async def read_all(
    enclosures: Sequence[Enclosure], seconds: float = SECONDS, transcribe: Transcriber | None = None
) -> list[Document]:
    """Return a document for each readable file, in order. Pictures are read last: they are slow, and often logos."""
    files, end = [one for one in enclosures if is_readable(one.attachment)], time.monotonic() + seconds
    read: dict[int, Document] = {}
    for place, file in sorted(enumerate(files), key=lambda pair: _is_picture(pair[1].attachment)):
        name = file.attachment.filename or file.attachment.content_type
        if file.attachment.size > MAX_BYTES:
            read[place] = Document(filename=name, problem="too_large")
        elif len(read) >= MAX_FILES:
            read[place] = Document(filename=name, problem="too_many")
        else:
            read[place] = await _read(name, file, end, transcribe)
    return [read[place] for place in sorted(read)]


def check() -> str:
    """Raise if a library or a program for reading attachments is missing."""
    if not has_extra():
        raise PermanentError("Reading attachments needs an extra: install Mailwright with [documents].")
    from mailwright.enrich.documents.extraction import ocr

    ocr.installed.cache_clear()
    if missing := sorted({one for languages in ocr.scripts().values() for one in languages} - ocr.installed()):
        packages = " ".join(f"tesseract-ocr-{language}" for language in missing)
        raise PermanentError(f"Scans need Tesseract with five languages. On Debian: apt install {packages}")
    return "PDF, DOCX, e-invoices, and scans in five languages"


async def _read(name: str, file: Enclosure, end: float, transcribe: Transcriber | None) -> Document:
    pages, problem = await extract(file.content or b"", end - time.monotonic())
    if pages and pages[0].invoice:
        document = await asyncio.to_thread(_e_invoice, name, pages, pages[0].invoice)
        return document.model_copy(update={"problem": problem})
    whole, pages = pages, await asyncio.to_thread(_without_private, pages)
    problem = problem or ("private_part" if pages != whole else None)
    document = await asyncio.to_thread(_understood, name, pages)
    # A picture cannot be masked, so one that is known to be private stays here.
    if transcribe and not document.is_private and not _may_be_private(document):
        seen, failure = await _transcribed(pages, end, transcribe)
        if seen != pages:
            seen = await asyncio.to_thread(_without_private, seen)
            document = (await asyncio.to_thread(_understood, name, seen)).model_copy(update={"seen_by_model": True})
        pages, problem = seen, problem or failure
    if whole and len(whole) < whole[0].of:  # What is owed may stand on a later page.
        document = _with_doubtful_amount(document)
    problem = problem or ("foreign" if _may_be_private(document) else _shortfall(file.attachment, pages, document))
    return document.model_copy(update={"problem": problem})


async def _transcribed(
    pages: Sequence[ExtractedPage], end: float, transcribe: Transcriber
) -> tuple[list[ExtractedPage], Problem | None]:
    seen = list(pages)
    for place, page in [(place, page) for place, page in enumerate(pages) if page.picture][:_PAGES_FOR_A_MODEL]:
        try:
            text = await asyncio.wait_for(transcribe(base64.b64decode(page.picture)), end - time.monotonic())
        except (ModelFailed, TimeoutError):
            return seen, "no_model"
        if text.strip():  # A model does not say which digits it had to guess.
            seen[place] = replace(page, text=text, unsure=text.split(), lacks_ocr=False)
    return seen, None


def _without_private(pages: list[ExtractedPage]) -> list[ExtractedPage]:
    """Drop a payslip or a passport that is a page of something else, or the end of a page."""
    from mailwright.enrich.documents.fields import is_private, public_part  # Its patterns take a while to compile.

    if is_private("\n\n".join(page.text for page in pages)):
        return pages
    return [replace(page, text=public_part(page.text)) for page in pages if not is_private(page.text)]


def _may_be_private(document: Document) -> bool:
    from mailwright.enrich.documents.kinds import may_be_private

    return may_be_private(document)


def _understood(name: str, pages: Sequence[ExtractedPage]) -> Document:
    from mailwright.enrich.documents.fields import understand

    if not pages:
        return Document(filename=name)
    unsure = {word for page in pages for word in page.unsure}
    document = understand(name, "\n\n".join(page.text for page in pages), unsure)
    return document.model_copy(update={"pages": pages[0].of, "pages_read": len(pages)})


def _with_doubtful_amount(document: Document) -> Document:
    fields = {name: value for name, value in document.fields.items() if name not in ("amount", "payment")}
    amount = {name: value for name, value in document.fields.items() if name == "amount"}
    return document.model_copy(update={"fields": fields, "doubtful": document.doubtful | amount})


def _e_invoice(name: str, pages: list[ExtractedPage], invoice: InvoiceData) -> Document:
    """Read an e-invoice. Its text is that of its pages or, failing those, its data laid out as one."""
    document = _understood(name, _without_private(pages))
    if not document.text or document.is_private:
        document = _understood(name, [ExtractedPage(e_invoices.as_text(invoice))])
    return e_invoices.merged(document, invoice)


def _shortfall(attachment: Attachment, pages: Sequence[ExtractedPage], document: Document) -> Problem | None:
    """Say why a file was not read whole. A small picture without words is fine; a large one may be handwriting."""
    if any(page.lacks_ocr for page in pages):
        return "no_ocr"
    if not document.text:
        is_page = any(page.picture for page in pages)
        return None if _is_picture(attachment) and not is_page else "no_text"
    return "illegible" if any(page.picture for page in pages) and not document.seen_by_model else None


def _is_picture(attachment: Attachment) -> bool:
    return attachment.content_type.startswith("image/")
