import pytest

from mailwright.enrich.research import pages
from mailwright_core.research.lookalikes import Lookalikes

SITE = "https://site.example/"


@pytest.mark.parametrize(
    ("body", "kind", "status", "trouble", "text"),
    [
        ("Часы работы: с 9 до 17".encode("cp1251"), "text/plain; charset=windows-1251", 200, None, "Часы работы"),
        ("<html><body><p>Open on Mondays.\x00</p></body></html>", "text/html", 200, None, "Open on Mondays."),
        ("<html><body><script>draw()</script></body></html>", "text/html", 200, "no_text", ""),
        ("%PDF-1.7", "application/pdf", 200, "no_text", ""),
        ("<html><body><p>Gone for good.</p></body></html>", "text/html", 410, "status", ""),
    ],
)
async def test_a_page_gives_its_text_or_the_reason_for_none(internet, body, kind, status, trouble, text):
    internet.serve(SITE, body, status, {"Content-Type": kind})

    reading = await pages.read(internet.guard(), SITE, Lookalikes([]))

    assert (reading.trouble, reading.status, bool(reading.text)) == (trouble, status, bool(text))
    assert reading.text.startswith(text)
