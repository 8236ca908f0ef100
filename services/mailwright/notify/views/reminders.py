"""Draws the reminders that belong to no mail."""

from datetime import date

from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import BREAK, Block, View
from mailwright_core.actions.base import Rows
from mailwright_core.actions.reminding import CancelReminder, RemindAgain
from mailwright_core.chat.labels import cut
from mailwright_core.inbox import reminders

_LISTED = 8


def due(screen: Screen) -> list[View]:
    """Draw one whose time has come. The owner chose that time, so it sounds in quiet hours too."""
    found, words = reminders.get(screen.tx, screen.owner.id, screen.subject), screen.words
    later = RemindAgain(reminder=found.id, which="later").button(words("choice.later"))
    tomorrow = RemindAgain(reminder=found.id, which="tomorrow").button(words("choice.tomorrow"))
    blocks = [Block(words("occasion.reminder"), "bold"), Block(found.text)]
    return screen.post(blocks, [[later, tomorrow]], "notice", silent=False)


def listed(screen: Screen, until: date | None = None) -> tuple[list[Block], Rows]:
    """Return the lines and the buttons of those that are set, for the foot of a list."""
    words, zone = screen.words, screen.words.preferences.zone
    every = reminders.waiting(screen.tx, screen.owner.id)
    if not (found := [one for one in every if one.due_at.astimezone(zone).date() <= (until or date.max)]):
        return [], []
    shown, rest = found[:_LISTED], len(found) - _LISTED
    lines = [Block(words("list.line", mark="•", who=words.moment(one.due_at), what=cut(one.text, 90))) for one in shown]
    rows = [[CancelReminder(reminder=one.id).button(words("reminder.cancel", text=cut(one.text, 30)))] for one in shown]
    more = Block(words("list.more", count=rest) if rest > 0 else "")
    return [BREAK, Block(words("reminder.title"), "bold"), *lines, more], rows
