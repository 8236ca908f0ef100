"""The questions of one step of `setup`."""

from collections.abc import Sequence

import typer

from mailwright.cli import login
from mailwright.cli.output import say


class Interview:
    """When a step is tried again, it offers the last answers, so that one typo does not cost them all."""

    def __init__(self) -> None:
        self._answers: dict[tuple[str, str], str] = {}

    def ask(self, question: str, usual: str = "", *, optional: bool = False) -> str:
        offered = self._answers.get((question, usual), usual)
        default = offered if offered or optional else None
        answer = self._answers[question, usual] = typer.prompt(question, default, show_default=bool(offered)).strip()
        return str(answer)

    def pick(self, question: str, options: Sequence[str], usual: int = 1) -> int:
        """The index of the option that was picked, by its number or its text."""
        numbers = [str(number) for number in range(1, len(options) + 1)]
        for number, option in zip(numbers, options, strict=True):
            say(f"  {number}  {option}")
        while (answer := self.ask(question, str(usual))) not in (*numbers, *options):
            del self._answers[question, str(usual)]
            say(f"Give a number from 1 to {len(options)}.")
        return numbers.index(answer) if answer in numbers else options.index(answer)

    def secret(self, question: str) -> str:
        """Empty if none was given."""
        return login.ask_secret(question, optional=True).strip()
