"""Defines what the small model returns for a mail, and keeps only what the mail's own words bear out."""

import re
from typing import Literal

from pydantic import BaseModel

from mailwright.triage.relation import SenderRelation
from mailwright_core.drafts.checks import gists
from mailwright_core.inbox.judgement import Action, Deadline, Folder, MailKind, Opinion, Priority
from mailwright_core.mail.message import Mail
from mailwright_core.text import dates, money

_MAX_GIST, _MAX_WORDS = 200, 80
_WORD = re.compile(r"[^\W_]+")


class TriageAnswer(BaseModel):
    kind_words: str
    kind: MailKind
    priority_words: str
    priority: Priority
    action_words: str
    action: Action | Literal["none"]
    deadline_words: str
    deadline: str
    amount_words: str
    folder: Folder
    gist: str
    reason: str
    sure: bool


def checked(answer: TriageAnswer, mail: Mail, relation: SenderRelation, language: str) -> Opinion | None:
    """Return the answer without what it cannot quote, or None if it cannot quote what its kind rests on."""
    text = f"{mail.subject}\n{mail.new_text}"
    if not _quoted(answer.kind_words, text):
        return None
    wants = answer.kind in ("request", "action")
    acts = wants and _quoted(answer.action_words, text)
    usual: Priority = "P2" if wants else "P3" if answer.kind == "info" else "P4"
    gist = " ".join(answer.gist.split())[:_MAX_GIST]
    return Opinion(
        kind=answer.kind,
        priority=answer.priority if _quoted(answer.priority_words, text) else usual,
        needs_reply=answer.kind == "request",
        action=answer.action if acts and answer.action != "none" else "other" if answer.kind == "action" else "none",
        deadline=_deadline(answer, text, mail, relation) if wants else None,
        amount=_amount(answer.amount_words, text) if acts and answer.action == "pay" else "",
        folder=answer.folder,
        gist=gist if gists.is_sound(gist, mail, language) else "",
        reason=answer.reason,
        sure=answer.sure,
    )


def _deadline(answer: TriageAnswer, text: str, mail: Mail, relation: SenderRelation) -> Deadline | None:
    """Read the quoted words with our own reader. The model's day only picks among those that they name."""
    if not (words := _quoted(answer.deadline_words, text)):
        return None
    country = dates.country_of(relation.date.tzinfo) if relation.date.tzinfo else None
    named = [one for one in dates.find(words, relation.date, language=mail.language, country=country) if one.day]
    chosen = named if len(named) == 1 else [one for one in named if str(one.day) == answer.deadline[:10]]
    if chosen:
        return Deadline(words=chosen[0].text, day=chosen[0].day, hour=chosen[0].time)
    return Deadline(words=words[:_MAX_WORDS])


def _amount(words: str, text: str) -> str:
    """Return the mail's sum that the words name, so that "84.10" cannot pass for a part of "1,084.10"."""
    named = {(one.value, one.currency) for one in money.find(words)}
    same = (one for one in money.find(text) if named == {(one.value, one.currency)})
    return next((" ".join(one.text.split()) for one in same), "")


def _quoted(words: str, text: str) -> str:
    """Return the words as the text has them, whatever became of their case, spaces and punctuation."""
    if not (wanted := _WORD.findall(words)):
        return ""
    in_a_row = r"[\W_]++".join(map(re.escape, wanted))
    # Hebrew joins "by" and "on" to the word that follows, and "3.4." is a date only with its last dot.
    found = re.search(rf"(?<![^\Wא-ת]){in_a_row}(?!\w)(?:(?<=\d)\.)?", text, re.IGNORECASE)
    return " ".join(found[0].split()) if found else ""
