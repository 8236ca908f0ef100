"""What a model is sent: instructions from data files, and mail as fenced data within a budget."""

import secrets
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from string import Template

from babel import Locale

from mailwright.compose.brief import Brief
from mailwright.compose.frame import frame_for
from mailwright.compose.words import by_language
from mailwright_core import gaps
from mailwright_core.mail.message import Mail
from mailwright_core.reply import Tone, Wording

# In characters. Each kind has a share of its own, so that a long thread cannot crowd out the rest.
_MAIL, _THREAD, _RELATED, _STYLE, _UNANSWERED = 9000, 7000, 6000, 2000, 1000
_ONE_LETTER, _ONE_SAMPLE, _ONE_HEADER, _ONE_FENCE = 2000, 600, 200, 50

_Block = tuple[str, str]
"""A tag and its text."""


def system() -> str:
    return _template("system").substitute(gap=gaps.mark("question"))


def to_write(brief: Brief, tone: Tone) -> str:
    words = by_language().get(brief.language)
    frame = [("frame", frame_for(brief, tone, words).around("…"))] if words else []
    task = _template("write").substitute(_setting(brief, brief.language, tone))
    return _fenced([*_material(brief), *frame, ("task", task)])


def to_rewrite(brief: Brief, wording: Wording, instruction: str) -> str:
    task = _template("rewrite").substitute(_setting(brief, wording.language, wording.tone), instruction=instruction)
    return _fenced([*_material(brief), ("draft", wording.body), ("task", task)])


@cache
def _template(name: str) -> Template:
    return Template(files("mailwright.compose").joinpath("prompts", f"{name}.md").read_text(encoding="utf-8"))


def _setting(brief: Brief, language: str, tone: Tone) -> dict[str, str]:
    name = Locale("en").languages.get(language, language)
    return {"today": f"{brief.today:%A, %Y-%m-%d}", "language": name, "tone": tone}


def _fenced(blocks: Iterable[_Block]) -> str:
    """No mail can close its block or open another, because the mark is drawn after the mail was written."""
    mark = secrets.token_hex(6)
    return "\n\n".join([f"Mark: {mark}", *(f"<{tag}-{mark}>\n{text.strip()}\n</{tag}-{mark}>" for tag, text in blocks)])


def _material(brief: Brief) -> Iterator[_Block]:
    samples = (mail.new_text for mail in brief.written_before if mail.new_text.strip())
    latest_first = (_letter(each.mail, each.mail.new_text, own=each.own) for each in reversed(brief.thread))
    yield from _within(_STYLE, (("style", _quoted(sample, _ONE_SAMPLE)) for sample in samples))
    yield from _within(_RELATED, _related(brief))
    yield from reversed(list(_within(_THREAD, (("thread", letter) for letter in latest_first))))
    if brief.open_asks:
        yield "unanswered", _quoted("\n".join(brief.open_asks), _UNANSWERED)
    yield "mail", _letter(brief.mail, _text_to_answer(brief), own=False, limit=_MAIL)


def _text_to_answer(brief: Brief) -> str:
    """With no stored thread, the quotes in the mail are all the history there is."""
    mail = brief.mail
    if mail.forwarded:
        return f"{mail.new_text}\n\nForwarded:\n{mail.forwarded}"
    # Cutting a long mail short must not lose the sender's words, which may stand below the quotes.
    return mail.text if not brief.thread and 0 < len(mail.text) <= _MAIL else mail.new_text


def _related(brief: Brief) -> Iterator[_Block]:
    for related in brief.related:
        yield "related", _letter(related.letter.mail, related.passage, own=related.letter.own)
        if related.answer:
            yield "answer", _letter(related.answer.mail, related.answer.mail.new_text, own=True)


def _letter(mail: Mail, text: str, *, own: bool, limit: int = _ONE_LETTER) -> str:
    # The first line is ours, so that a sender who calls themselves "the owner" is still someone else.
    headers = {
        "Written by": "the owner" if own else "someone else",
        "From": str(mail.sender),
        "To": ", ".join(map(str, mail.to)),
        "Date": f"{mail.date:%A, %Y-%m-%d}" if mail.date else "",
        "Subject": mail.subject,
        "Attachments, which you cannot read": ", ".join(each.filename for each in mail.attachments),
    }
    lines = [f"{name}: {_quoted(value, _ONE_HEADER)}" for name, value in headers.items() if value]
    return "\n".join([*lines, "", _quoted(text, limit)])


def _quoted(text: str, limit: int) -> str:
    """A gap marker in a mail is no gap, and the model must not take it for one."""
    text = text.strip().replace(gaps.OPENING, "[")
    return text if len(text) <= limit else f"{text[:limit]} (cut short)"


def _within(budget: int, blocks: Iterable[_Block]) -> Iterator[_Block]:
    for tag, text in blocks:
        budget -= len(text) + _ONE_FENCE
        if budget < 0:
            return
        yield tag, text
