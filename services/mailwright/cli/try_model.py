"""`mailwright try-model`."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Annotated

import typer

from mailwright.app import assistant_wiring, searchable
from mailwright.app.home import Home, opened
from mailwright.app.scratch import temporary_folder
from mailwright.cli.model_tasks import tasks
from mailwright.cli.model_tasks.mailbox import TaskMailbox
from mailwright.cli.model_tasks.tasks import ModelTask
from mailwright.cli.options import AsJson
from mailwright.cli.output import emit, say, warn
from mailwright_core.errors import PermanentError
from mailwright_core.llm import ModelFailed, choices, spending

# The invented mail must never reach the owner's real database or index.
_APART = ("secret_key", "database_url", "broker_url", "qdrant_url", "redis_url", "telegram_token")


@dataclass(frozen=True)
class TaskMark:
    task: ModelTask
    fault: str | None
    answered: bool
    seconds: float


def try_model(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[TASK]", help="Only these tasks or languages, such as de-trap or uk.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score your model as the assistant, on tasks about invented mail. None of your mail is read or changed."""
    wanted = _named(names or [])
    with opened() as real, temporary_folder(real.folder) as folder:
        if not (models := choices.of_role(settings := real.model_settings(), "middle")):
            raise PermanentError("There is no model to try. `mailwright setup` offers some.")
        # With an empty folder for a search model, nothing is downloaded, and search goes by keywords.
        (folder / "no encoder").mkdir()
        own = {"embedding_model": str(folder / "no encoder"), "middle_models": (str(models[0]),)}
        warn(f"Trying {models[0].model or 'the model on your server'}.")
        with opened(folder, settings.model_copy(update=dict.fromkeys(_APART) | own)) as home:
            mailbox = TaskMailbox.stored_in(home)
            marks = asyncio.run(_try(home, mailbox, wanted, as_json=as_json))
            with home.db.reading() as tx:
                spent = spending.total(tx, mailbox.owner)
    (warn if as_json else say)(f"{_summary(marks)} It cost about ${spent.dollars:.2f}.")


def _named(names: Sequence[str]) -> list[ModelTask]:
    every = tasks.every()
    known = dict.fromkeys([*(one.language for one in every), *(one.name for one in every)])
    if unknown := [name for name in names if name not in known]:
        raise PermanentError(f"There is no task {unknown[0]!r}. Name any of: {', '.join(known)}.")
    return [one for one in every if not names or one.name in names or one.language in names]


async def _try(home: Home, mailbox: TaskMailbox, wanted: Sequence[ModelTask], *, as_json: bool) -> list[TaskMark]:
    await searchable.catch_up(home.db, home.index, mailbox.owner)
    marks = []
    async with AsyncExitStack() as stack:
        agent = assistant_wiring.agent(home, stack)
        for task in wanted:
            started, meant = time.monotonic(), None
            try:
                meant = await agent.interpret(mailbox.conversation(task))
                fault = task.fault(meant, mailbox.mail)
            except ModelFailed as failure:
                fault = str(failure)
            marks.append(mark := TaskMark(task, fault, meant is not None, round(time.monotonic() - started, 1)))
            if as_json:
                chosen = [*meant.do, *meant.show, *meant.offer] if meant else []
                calls = [one.stored().model_dump() for one in chosen]
                emit(_record(mark) | {"calls": calls, "answer": meant.model_text if meant else ""})
            else:
                outcome = "right" if fault is None else "wrong" if meant else "failed"
                say(f"{outcome:7}{task.name:14}{mark.seconds:5.1f} s  {task.says}" + f"\n{'':7}{fault}" * bool(fault))
    return marks


def _record(mark: TaskMark) -> dict[str, object]:
    task = mark.task
    about = {"task": task.name, "language": task.language, "text": task.says, "trap": task.trap}
    fault = {"fault": mark.fault if mark.answered else None, "error": None if mark.answered else mark.fault}
    return {**about, "right": mark.fault is None, **fault, "seconds": mark.seconds}


def _summary(marks: Sequence[TaskMark]) -> str:
    def right(some: Sequence[TaskMark]) -> str:
        return f"{sum(one.fault is None for one in some)} of {len(some)}"

    languages = dict.fromkeys(one.task.language for one in marks)
    parts = [f"{code} {right([one for one in marks if one.task.language == code])}" for code in languages]
    parts += [f"traps {right(traps)}"] if (traps := [one for one in marks if one.task.trap]) else []
    failed = sum(not one.answered for one in marks)
    return f"Right: {right(marks)} ({', '.join(parts)})." + f" With no usable answer: {failed}." * bool(failed)
