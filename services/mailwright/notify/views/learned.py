"""Draws corrections, and all that has been learned."""

from mailwright.notify.views import stats
from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import BREAK, Block, View
from mailwright_core.actions.correcting import UndoCorrection
from mailwright_core.actions.remembering import ForgetEverything
from mailwright_core.learning import corrections
from mailwright_core.learning.corrections import Correction
from mailwright_core.workflows import correction_effects, memory

_MAX_PAGES = 5


def correction(screen: Screen) -> list[View]:
    found, words = corrections.get(screen.tx, screen.owner.id, screen.subject), screen.words
    if found.state != "applied":
        return screen.post([Block(words("undone.done"))], purpose="notice")
    undo = UndoCorrection(correction=found.id).button(words)
    return screen.post([Block(_understood(screen, found))], [[undo]], "notice")


def everything(screen: Screen) -> list[View]:
    words, known = screen.words, memory.of_owner(screen.tx, screen.owner.id, screen.words)
    if not (lines := [words("memory.entry", text=one.text, id=one.id) for one in known]):
        return screen.post([Block(words("memory.empty"))], purpose="notice")
    blocks = [Block(words("memory.title"), "bold"), *map(Block, lines), BREAK, Block(words("memory.how"))]
    if len(pages := screen.paged(View(screen.key, blocks, silent=True))) <= _MAX_PAGES:
        return pages
    as_file = View(f"{screen.key} file", document=("memory.txt", "\n".join(lines).encode()))
    return [*screen.post([Block(words("memory.how"))]), as_file]


def export(screen: Screen) -> list[View]:
    content = memory.export(screen.tx, screen.config.vault, screen.owner)
    return [View(screen.key, document=(f"mailwright-{screen.words.preferences.today()}.json", content))]


def forgetting(screen: Screen) -> list[View]:
    """Ask whether to forget everything or, with a count as its subject, say that it is done."""
    words = screen.words
    if screen.subject:
        return screen.post([Block(words("memory.forgotten", count=screen.subject))], purpose="notice")
    return screen.post([Block(words("memory.sure"))], [[ForgetEverything().button(words)]], "notice")


def statistics(screen: Screen) -> list[View]:
    return screen.post(stats.blocks(screen.tx, screen.owner.id, screen.words), purpose="notice")


def _understood(screen: Screen, found: Correction) -> str:
    words, naming = screen.words, correction_effects.naming(screen.tx, found)
    if found.kind == "genuine":
        return words("understood.genuine", **naming)
    if found.kind == "shorter":
        return words("understood.shorter" if screen.config.has_writer else "understood.shorter_later", **naming)
    if found.priority:
        return words("understood.priority", priority=words(f"priority.{found.priority}"), **naming)
    return words("done.outdated")
