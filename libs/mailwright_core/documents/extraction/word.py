"""DOCX."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZipFile

import docx
from docx.table import Table
from docx.text.paragraph import Paragraph

from mailwright_core.documents.extraction.page import GAP, Page, Refused

# lxml reports a lack of memory as bad syntax, so this is seen to beforehand.
_MOST_UNPACKED = 50 * 2**20


def pages(content: bytes) -> Iterator[Page]:
    """All as one page, since only a word processor knows where they break."""
    if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > _MOST_UNPACKED:
        raise Refused("too_heavy")
    document = docx.Document(BytesIO(content))
    parts = [document.iter_inner_content()]
    for first in document.sections[:1]:
        own = first.different_first_page_header_footer
        head, foot = (first.first_page_header, first.first_page_footer) if own else (first.header, first.footer)
        parts = [head.iter_inner_content(), *parts, foot.iter_inner_content()]
    yield Page("\n".join(line for part in parts for line in _lines(part)))


def _lines(blocks: Iterable[Paragraph | Table]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Table):
            for row in block.rows:
                cells = dict.fromkeys(row.cells)  # A merged cell comes once for each column that it spans.
                yield GAP.join("\n".join(_lines(cell.iter_inner_content())) for cell in cells)
        else:
            is_item = block._element.xpath("./w:pPr/w:numPr") or (block.style and "List" in (block.style.name or ""))
            yield ("• " if is_item else "") + block.text.replace("\t", GAP)
