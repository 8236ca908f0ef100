"""Asks for counts and sums in a small invented mailbox, and prints the answers that are not as expected.

python -m benchmarks.totals benchmarks/totals/first.toml [--all]
"""

import asyncio
import re
import sys
import tomllib
from contextlib import AsyncExitStack
from datetime import UTC, datetime, time
from decimal import Decimal
from email.message import EmailMessage
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from mailwright.app.home import Home, opened
from mailwright.app.question_wiring import QuestionPipeline
from mailwright.ingest import intake
from mailwright_core import clock
from mailwright_core.mail.parse import parse
from mailwright_core.owners import owners
from mailwright_core.questions import questions
from mailwright_core.settings import Settings
from mailwright_core.text import money

ME = "olga@example.org"


def store(home: Home, owner: str, day: str, sender: str, subject: str, text: str) -> None:
    """Store a mail as history. A sender such as "me>anna@example.net" makes it the owner's own."""
    message = EmailMessage()
    message["From"], message["To"] = (ME, sender[3:]) if sender.startswith("me>") else (sender, ME)
    message["Subject"], message["Date"] = subject, (sent := datetime.fromisoformat(f"{day}T12:00Z"))
    message.set_content(text)
    with home.db.writing() as tx:
        intake.add(tx, owners.get(tx, owner), intake.Incoming(parse(bytes(message)), bytes(message), sent))


def is_right(answer: str, expected: dict[str, str] | int | str) -> bool:
    """Judge an answer by its first line, as a reader would."""
    first = answer.partition("\n")[0]
    if isinstance(expected, str):
        return expected in first and not money.find(answer)
    if isinstance(expected, int):
        return bool(re.fullmatch(rf"\D+: {expected}", first))
    return {one.currency: one.value for one in money.find(first)} == {k: Decimal(v) for k, v in expected.items()}


async def score(home: Home, cases: dict[str, Any], *, show_all: bool) -> int:
    owner, right = home.owner("olga", create=True).id, 0
    await home.db.write(owners.add_address, owner, ME)
    for mail in cases["mail"]:
        store(home, owner, *mail)
    async with AsyncExitStack() as stack:
        pipeline = QuestionPipeline(home, stack)
        for case in cases["questions"]:
            asked = None
            for text in case["ask"]:
                asked = await home.db.write(questions.ask, owner, text, follows=asked, origin="terminal")
                answer = (await pipeline.answer(owner, asked)).text
            right += (is_good := is_right(answer, case["expect"]))
            if show_all or not is_good:
                print(f"{'RIGHT' if is_good else 'WRONG'}: {' → '.join(case['ask'])} {case['expect']}\n{answer}\n")
    return right


def main(path: Path, *, show_all: bool) -> None:
    cases = tomllib.loads(path.read_text(encoding="utf-8"))
    today = patch.object(clock, "now", lambda: datetime.combine(cases["today"], time(12), UTC))
    with today, TemporaryDirectory() as folder, opened(Path(folder), Settings.model_construct()) as home:
        print(f"{asyncio.run(score(home, cases, show_all=show_all))} of {len(cases['questions'])} right")


if __name__ == "__main__":
    main(Path(sys.argv[1]), show_all="--all" in sys.argv)
