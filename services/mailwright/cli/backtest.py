"""`mailwright backtest`."""

import asyncio
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Annotated

import typer

from mailwright.app.home import Home, opened
from mailwright.cli import indexing
from mailwright.cli.backtesting import cases, past, trial
from mailwright.cli.backtesting.cases import BacktestCase
from mailwright.cli.backtesting.trial import Totals, Trial
from mailwright.cli.options import AsJson, OwnerName
from mailwright.cli.output import emit, say
from mailwright_core.chat import labels
from mailwright_core.errors import PermanentError
from mailwright_core.owners import owners


def backtest(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many of your latest replies.")] = 20,
    outlines: Annotated[bool, typer.Option("--outlines", help="Ask no model, even if one is set up.")] = False,
    owner: OwnerName = owners.DEFAULT,
    as_json: AsJson = False,
) -> None:
    """Draft replies to mail that you have answered, knowing only what came before, and compare them with yours."""
    with opened() as home:
        whose = home.owner(owner)
        with home.db.reading() as tx:
            answered = cases.latest(tx, whose.id, limit)
        if not answered:
            raise PermanentError("No stored mail has a reply of yours. `mailwright import` your inbox and sent mail.")
        indexing.warn_if_behind(home, whose.id)
        totals = asyncio.run(_try_all(home, whose.id, answered, _emit if as_json else _show, use_model=not outlines))
    if as_json:
        emit({"totals": asdict(totals)})
    else:
        _show_totals(totals)


async def _try_all(
    home: Home, owner: str, answered: Sequence[BacktestCase], report: Callable[[Trial], None], *, use_model: bool
) -> Totals:
    models, trials = home.models(), []
    try:
        with past.opened(home.db, owner, home.folder) as then:
            for case in answered:
                trials.append(await trial.run(case, then, home, models, use_model=use_model))
                report(trials[-1])
    finally:
        await models.close()
    return trial.add_up(trials)


def _emit(tried: Trial) -> None:
    mail, wording = tried.case.message.mail, tried.reply.wording
    drafted = wording.model_dump(include={"author", "language", "tone", "gist", "body"})
    emit(
        {"message_id": mail.message_id, "subject": mail.subject, **drafted, "real": tried.case.reply.mail.new_text}
        | asdict(tried.measures)
        | {"gaps": tried.reply.questions, "warnings": tried.warnings}
        | {"tokens": tried.tokens, "dollars": tried.dollars, "seconds": tried.seconds}
    )


def _show(tried: Trial) -> None:
    mail, wording = tried.case.message.mail, tried.reply.wording
    say(f"{labels.name(mail.sender)}: {labels.subject(mail)}")
    say(f"Draft ({wording.author}, {wording.language}, {wording.tone}), similarity {tried.measures.similarity:.2f}:")
    say(_quoted(wording.body))
    for warning in tried.warnings:
        say(f"⚠️ {warning}")
    say(f"You wrote:\n{_quoted(tried.case.reply.mail.new_text)}\n")


def _show_totals(totals: Totals) -> None:
    rows = {
        "Written by a model": totals.written_by_model,
        "In your language": totals.language,
        "In your tone": totals.tone,
        "Your facts in the context": totals.facts_in_context,
        "Similarity": f"{totals.similarity:.2f}",
        "With gaps": totals.with_gaps,
        "Warnings": ", ".join(f"{kind} {count}" for kind, count in totals.warnings.items()) or "none",
        "Cost": f"${totals.dollars:.4f} for {totals.tokens:,} tokens",
        "Time": f"{totals.seconds_a_draft:g} s a draft",
    }
    for name, value in rows.items():
        say(f"{name:<27}{value}")


def _quoted(text: str) -> str:
    return textwrap.indent(text.strip(), "  │ ", lambda _: True)
