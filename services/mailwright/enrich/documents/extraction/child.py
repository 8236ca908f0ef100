"""The child process: a file on standard input, a line of JSON for each page, and a last one that names the problem."""

import json
import os
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import islice

from mailwright.enrich.documents.extraction.page import ExtractedPage, FileRefused

MAX_PAGES = 30
MAX_CHARACTERS = 100_000
MAX_MEMORY = 2**30

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# White space, and the bytes of a byte order mark in UTF-8 or UTF-16.
_BEFORE_XML = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"


def main(seconds: int) -> None:
    """Set the limits, which Tesseract inherits, and print the pages. The time limit matters if the parent dies."""
    os.nice(5)
    for kind, most in ((resource.RLIMIT_AS, MAX_MEMORY), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError):  # macOS has no limit on memory.
            resource.setrlimit(kind, (most, most))
    problem, room = None, MAX_CHARACTERS
    try:
        for page in islice(_pages(sys.stdin.buffer.read()), MAX_PAGES):
            print(json.dumps(asdict(replace(page, text=page.text[:room]))), flush=True)
            if (room := room - len(page.text)) < 0:
                raise FileRefused("too_long")
    except FileRefused as refusal:
        problem = str(refusal)
    except ModuleNotFoundError:
        problem = "no_extra"
    except MemoryError:
        problem = "too_heavy"
    except Exception:
        problem = "broken"
    print(json.dumps({"problem": problem}), flush=True)


def _pages(content: bytes) -> Iterator[ExtractedPage]:
    """Read a file by its first bytes, since senders get the type wrong."""
    if content.startswith(_COMPOUND_FILE):  # [MS-OFFCRYPTO] 2.3.4.4: a DOCX with a password is no ZIP file.
        raise FileRefused("locked" if "EncryptedPackage".encode("utf-16-le") in content else "broken")
    if content.startswith(b"PK"):
        from mailwright.enrich.documents.extraction import word

        return word.pages(content)
    if b"%PDF-" in content[:1024]:
        from mailwright.enrich.documents.extraction import pdf

        return pdf.pages(content)
    if content[:1024].lstrip(_BEFORE_XML).startswith(b"<"):
        from mailwright.enrich.documents.extraction import invoice_xml

        return invoice_xml.pages(content)
    from mailwright.enrich.documents.extraction import pictures

    return pictures.pages(content)


if __name__ == "__main__":
    main(int(sys.argv[1]))
