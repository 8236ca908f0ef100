"""Reads the page behind a link. No script runs, and nothing that the page refers to is fetched."""

import asyncio
import re
from importlib.util import find_spec

from mailwright_core.mail.charsets import clean, decode
from mailwright_core.observability.logs import describe, log
from mailwright_core.research.lookalikes import Lookalikes
from mailwright_core.research.report import LinkContent
from mailwright_core.web.failures import WebError
from mailwright_core.web.guard import Guard, WebPage

_HTML = ("text/html", "application/xhtml+xml")
_PASSWORD_FIELD = re.compile(r"""<input\s[^<>]{0,1000}?\btype\s*+=\s*+["']?password""", re.IGNORECASE)
_PARSED = 500_000
_LONGEST_TEXT = 2500
_LONGEST_TITLE = 200


async def read(guard: Guard, url: str, lookalikes: Lookalikes) -> LinkContent:
    if find_spec("trafilatura") is None:
        return LinkContent(trouble="no_extra")
    try:
        page = await guard.get(url)
    except WebError as error:
        return LinkContent(trouble=error.reason)
    return await asyncio.to_thread(_reading, page, lookalikes)


def _reading(page: WebPage, lookalikes: Lookalikes) -> LinkContent:
    answered = 200 <= page.status < 300
    source = decode(page.content[:_PARSED], page.charset) if page.content_type in (*_HTML, "text/plain") else ""
    title, text = _main_text(source) if page.content_type in _HTML else ("", source)
    return LinkContent(
        trouble="status" if not answered else None if title or text.strip() else "no_text",
        status=page.status,
        host=page.host,
        suspicion=lookalikes.of_host(page.host),
        wants_password=bool(_PASSWORD_FIELD.search(source)),
        title=clean(title[:_LONGEST_TITLE]) if answered else "",
        text=clean(text.strip()[:_LONGEST_TEXT]) if answered else "",
    )


def _main_text(html: str) -> tuple[str, str]:
    import trafilatura

    try:
        if (tree := trafilatura.load_html(html)) is not None:
            return tree.findtext(".//title") or "", trafilatura.extract(tree, fast=True, include_comments=False) or ""
    except Exception as error:  # Anyone can serve a page on which a library trips, and a retry would open it again.
        log.warning("a page could not be read", error=describe(error))
    return "", ""
