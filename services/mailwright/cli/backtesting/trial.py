"""Runs the services' own steps on one case."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from mailwright.app.home import Home
from mailwright.cli.backtesting.cases import BacktestCase
from mailwright.cli.backtesting.measures import Measures, measure
from mailwright.cli.backtesting.past import PastStore
from mailwright.compose import prompt_mail
from mailwright.compose.brief_loader import brief_for
from mailwright.compose.composer import Composer
from mailwright.notify.views import card_text
from mailwright.retrieve.context import gather
from mailwright_core.drafts.reply import Reply
from mailwright_core.llm import Models, spending


@dataclass(frozen=True)
class Trial:
    case: BacktestCase
    reply: Reply
    warnings: list[str]
    measures: Measures
    tokens: int
    dollars: float
    seconds: float


async def run(case: BacktestCase, past: PastStore, home: Home, models: Models, *, use_model: bool) -> Trial:
    message, settings = case.message, home.settings
    await asyncio.to_thread(past.advance_to, message)
    before, start = await home.db.read(spending.total, message.owner), time.monotonic()
    verdict = await past.db.read(home.assessor.assess, message)
    context = await gather(message, past.db, home.index, settings, without=past.future)
    composer = Composer(past.db, models, settings, home.index)
    reply = await composer.propose(message, context, verdict, use_model=use_model, today=message.date.date())
    seconds, after = time.monotonic() - start, await home.db.read(spending.total, message.owner)

    shown = prompt_mail.for_reply(await past.db.read(brief_for, message, context, ""), settings.context_tokens)
    measures = measure(reply, message.mail, case.reply.mail, "\n".join(text for tag, text in shown if tag != "style"))
    dollars = round(after.dollars - before.dollars, 6)
    warnings = await past.db.read(card_text.warnings, message.owner, reply)
    return Trial(case, reply, warnings, measures, after.tokens - before.tokens, dollars, round(seconds, 2))


@dataclass(frozen=True)
class Share:
    hits: int
    of: int

    @classmethod
    def among(cls, outcomes: Sequence[bool | None]) -> "Share":
        return cls(outcomes.count(True), len(outcomes) - outcomes.count(None))

    def __str__(self) -> str:
        return f"{self.hits} of {self.of}" + (f" ({self.hits / self.of:.0%})" if self.of else "")


@dataclass(frozen=True)
class Totals:
    written_by_model: Share
    language: Share
    tone: Share
    facts_in_context: Share
    similarity: float
    with_gaps: Share
    warnings: dict[str, int]
    tokens: int
    dollars: float
    seconds_a_draft: float


def add_up(trials: Sequence[Trial]) -> Totals:
    measures = [trial.measures for trial in trials]
    return Totals(
        written_by_model=Share.among([trial.reply.wording.author == "model" for trial in trials]),
        language=Share.among([each.language_agrees for each in measures]),
        tone=Share.among([each.tone_agrees for each in measures]),
        facts_in_context=Share(sum(one.facts_in_context for one in measures), sum(one.facts_used for one in measures)),
        similarity=round(fmean(each.similarity for each in measures), 3),
        with_gaps=Share.among([bool(trial.reply.gaps) for trial in trials]),
        warnings=dict(Counter(caution.kind for trial in trials for caution in trial.reply.cautions).most_common()),
        tokens=sum(trial.tokens for trial in trials),
        dollars=round(sum(trial.dollars for trial in trials), 6),
        seconds_a_draft=round(fmean(trial.seconds for trial in trials), 2),
    )
