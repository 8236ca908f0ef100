"""Collects what a model chooses during one turn, and decides which of it may run without a tap."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args, get_origin

from pydantic_ai import ModelRetry

from mailwright.assistant.interpretation import Conversation, Interpretation
from mailwright_core.actions.base import Action
from mailwright_core.privacy import without_secrets

_LONGEST_TEXT = 8000


@dataclass
class TurnPlan:
    """Nothing is changed while it is made."""

    conversation: Conversation
    _do: list[Action] = field(default_factory=list)
    _show: list[Action] = field(default_factory=list)
    _offer: list[Action] = field(default_factory=list)
    _given: dict[str, str] = field(default_factory=dict)
    """The handle of each message that a reading tool has returned, by its id."""
    _has_read: bool = False
    _seen: dict[str, str] | None = None
    """The messages that the model had seen when it wrote its latest response, by handle. None before any reading."""

    @property
    def chosen(self) -> list[Action]:
        return [*self._do, *self._show, *self._offer]

    def note_response(self) -> None:
        """Note that the model has responded, having seen all that was read so far.

        All calls of one response were chosen before any of their results, in whatever order they run.
        """
        if self._has_read:
            self._seen = {handle: message for message, handle in self._given.items()}

    def note_reading(self, messages: list[str]) -> list[str]:
        """Note that a tool is about to return these messages, and return their handles."""
        self._has_read = True
        return [self._given.setdefault(one, f"m{len(self._given) + 1}") for one in messages]

    def message(self, handle: str) -> str:
        if found := (self._seen or {}).get(handle.strip().lower()):
            return found
        raise ModelRetry("No tool has given you that handle. Leave `mail` empty for the mail in view.")

    def choose(self, action: Action) -> str:
        """Add an action, once, and return what the model is told of it."""
        kept = self._do if self._seen is None else self._show if _is_plain_display(action) else self._offer
        if action not in self.chosen:
            kept.append(action)
        if kept is self._offer:
            return "Not done. The owner gets a button for it."
        return "Accepted. Mailwright will tell the owner what comes of it."

    def interpretation(self, text: str) -> Interpretation:
        """Return what was chosen, with the model's last text unless that could only be a report of it."""
        words, chosen = self.conversation.words, self.chosen
        text = without_secrets(text.strip())[:_LONGEST_TEXT] if self._has_read or not chosen else ""
        # What the owner asked for names the turn, rather than what a mail may have suggested.
        # Only holding a mail back is a tool with no word of its own.
        named = [one.means or "undo" for one in (*self._do, *self._offer, *self._show)]
        times = (value for one in chosen for name, value in one if name == "when" and isinstance(value, datetime))
        if self._offer:
            answer = words("assistant.after_reading")
        elif text:
            has_changed = any(one.effect != "read" for one in self._do)
            answer = words("assistant.nothing_else" if has_changed else "assistant.nothing_done")
        else:
            answer = ""
        return Interpretation(
            next(iter(named), "explain" if self._has_read else "none"),
            self._do,
            self._offer,
            answer,
            next(times, None),
            drawn_on=list(self._given),
            show=self._show,
            model_text=text,
            has_read=self._has_read,
        )


def _is_plain_display(action: Action) -> bool:
    """Whether it only shows something, and takes no free text, which could carry a mail's words further."""
    fields = type(action).model_fields
    free = (name for name, value in action if value and isinstance(value, str | list | tuple | dict))
    return action.effect == "read" and all(
        name in ("message", "draft") or _is_choice(fields[name].annotation) for name in free
    )


def _is_choice(annotation: object) -> bool:
    parts = [one for one in get_args(annotation) if one is not type(None)]
    return get_origin(annotation) is Literal or (bool(parts) and all(map(_is_choice, parts)))
