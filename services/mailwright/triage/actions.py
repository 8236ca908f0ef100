"""What a mail wants done besides a reply, and where it belongs."""

from collections.abc import Sequence

from mailwright.triage.words import Signal, says
from mailwright_core.mail.message import Mail
from mailwright_core.verdict import Action, Folder

_ACTIONS: dict[Signal, Action] = {"pay": "pay", "sign": "sign", "attend": "attend", "check": "check"}
_FOLDERS: dict[Signal, Folder] = {"finance": "finance", "travel": "travel", "orders": "orders"}
_BY_SORT: dict[str, Folder] = {"newsletter": "newsletters", "list": "lists"}
_OPENING = 200


def wanted(sentences: Sequence[str]) -> tuple[Action | None, list[str]]:
    """The action, and the sentences that call for it."""
    for signal, action in _ACTIONS.items():
        if calling := [sentence for sentence in sentences if says(signal, sentence)]:
            return (None, []) if any(says("settled", sentence) for sentence in sentences) else (action, calling)
    return None, []


def is_only_an_errand(ask: str) -> bool:
    """Nobody waits for an answer to "Please pay by Friday". A signed paper has to come back."""
    return not says("confirm", ask) and (says("pay", ask) or says("attend", ask) or says("check", ask))


def folder(mail: Mail, reason: str, *, authority: bool) -> Folder:
    if reason in _BY_SORT:
        return _BY_SORT[reason]
    if authority:
        return "authorities"
    texts = (mail.subject, mail.new_text[:_OPENING]) if mail.automated else (mail.subject,)
    named = (folder for text in texts for signal, folder in _FOLDERS.items() if says(signal, text))
    return next(named, "notifications" if mail.automated else "other")
