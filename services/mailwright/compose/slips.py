"""What small models do in the place of answering: they repeat the question, or the start of another letter."""

import re

from mailwright.compose.brief import Brief
from mailwright.compose.layout import layout
from mailwright_core import gaps
from mailwright_core.reply import Caution

_WORD = re.compile(r"\w+")
# "Are you coming?" may well be asked back.
_WORDS_OF_AN_ECHO = 5
_DETAIL_WIDTH = 200


def find(body: str, brief: Brief) -> list[Caution]:
    found = [*_greeting_for_another(body, brief), *_echoes(body, brief)]
    return [Caution(kind="leftover", detail=" ".join(found)[:_DETAIL_WIDTH])] if found else []


def _echoes(body: str, brief: Brief) -> list[str]:
    for gap in gaps.find(body):
        body = body.replace(gap, "")
    said = " ".join(line for line in body.splitlines() if not line.startswith(">"))
    questions = (ask for ask in brief.mail.asks if ask.endswith("?") and len(ask.split()) >= _WORDS_OF_AN_ECHO)
    return [question for question in questions if question.casefold() in said.casefold()]


def _greeting_for_another(body: str, brief: Brief) -> list[str]:
    mail = brief.mail
    context = (*brief.written_before, *(related.letter.mail for related in brief.related))
    others = {word for one in context for person in (one.sender, *one.to) for word in _WORD.findall(person.name)}
    greeting = layout(mail.model_copy(update={"new_text": body, "to": (mail.sender,)})).greeting
    theirs = f"{mail.sender} {' '.join(map(str, mail.reply_to))} {layout(mail).signed}".casefold()
    strangers = (word for word in _WORD.findall(greeting)[1:] if word in others and word.istitle())
    return [greeting] if any(len(word) > 2 and word.casefold() not in theirs for word in strangers) else []
