"""What the child process reports."""

from dataclasses import dataclass, field
from typing import TypedDict


class InvoiceData(TypedDict):
    """An e-invoice's values, as they are written. `invoice_xml` lists their names."""

    values: dict[str, list[str]]
    items: list[dict[str, str]]


@dataclass(frozen=True)
class ExtractedPage:
    text: str
    of: int = 1
    """How many pages the file has."""
    unsure: list[str] = field(default_factory=list)
    """The words that OCR may have misread."""
    picture: str = ""
    """A JPEG in base64, if OCR could not read the page."""
    lacks_ocr: bool = False
    invoice: InvoiceData | None = None
    """On the first page of an e-invoice."""


class FileRefused(Exception):
    """A file is not read. The text is a `Problem`."""
