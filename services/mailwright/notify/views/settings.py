"""Draws /settings, and the questions that follow pairing."""

from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import Block, View
from mailwright_core.actions.base import Button
from mailwright_core.actions.registry import in_rows
from mailwright_core.actions.settings import OPTIONS, TOUR, OpenSetting, PickSetting
from mailwright_core.workflows import setting_lines

_TYPED = ("name", "time_zone", "quiet_hours", "summary_hour", "form_domains", "keep_mail_days")


def overview(screen: Screen) -> list[View]:
    words = screen.words
    blocks = [Block(words("setting.title"), "bold"), *(Block(_line(screen, name)) for name in OPTIONS)]
    buttons = [OpenSetting(setting=name).button(words(f"setting.{name}")) for name in OPTIONS]
    return screen.post(blocks, in_rows(buttons, 2), "notice")


def question(screen: Screen) -> list[View]:
    words, (name, on_tour) = screen.words, screen.subject.split()

    def button(option: int | str, label: str) -> Button:
        return PickSetting(on_tour=on_tour == "1", setting=name, option=str(option)).button(label)

    offered = [button(number, setting_lines.label(name, option, words)) for number, option in enumerate(OPTIONS[name])]
    blocks = [Block(words(f"ask.{name}")), Block(_line(screen, name), "bold")]
    rows = [*in_rows(offered, 2), [button("same", words("choice.same"))]]
    return screen.post(blocks, rows, "setting", subject=screen.subject, asking="…" if name in _TYPED else None)


def answer(screen: Screen) -> list[View]:
    last = screen.words("setting.ready") if screen.subject == TOUR[-1] else ""
    return screen.post([Block(_line(screen, screen.subject)), Block(last)], purpose="notice")


def _line(screen: Screen, name: str) -> str:
    return setting_lines.of(name, screen.owner, screen.words)
