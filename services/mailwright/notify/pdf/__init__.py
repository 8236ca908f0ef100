"""The digest as a PDF."""

from mailwright.notify.pdf.paper import Entry, Paper, Section
from mailwright.notify.pdf.press import available, render

__all__ = ["Entry", "Paper", "Section", "available", "render"]
