"""A paper as HTML."""

from html import escape

from mailwright.notify.pdf.paper import Paper


def page(paper: Paper) -> str:
    lines = [paper.title, paper.subtitle]
    for section in paper.sections:
        lines += [section.title, *(f"{e.label} {e.who} {e.subject} {e.gist} {e.due}" for e in section.entries)]
    return "".join(f"<p>{escape(line)}</p>" for line in (*lines, *paper.footer))
