"""The first step of a question: the cache, and after a miss, search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from mailwright.retrieve.questions import evidence, periods, reading
from mailwright_core import clock
from mailwright_core.answer import Answer, Evidence, Findings
from mailwright_core.cache.cache import Cache, query_for
from mailwright_core.cache.entries import Query, digest
from mailwright_core.cache.flights import Flights
from mailwright_core.index import Index
from mailwright_core.store import cached, indexing, owners, questions, tones
from mailwright_core.store.database import Database, Tx
from mailwright_core.store.questions import Question

PURPOSE = "answer"


@dataclass(frozen=True)
class _Standing:
    """Read in one transaction, before any search."""

    settings: str
    generation: str | None
    version: int
    earlier: Sequence[Question]


class Retriever:
    def __init__(self, db: Database, index: Index, cache: Cache, recipe: object) -> None:
        """`recipe` stands for the models and the prompt that answers are made with."""
        self._db, self._index, self._cache, self._recipe = db, index, cache, recipe
        self._searches: Flights[Evidence] = Flights()

    async def step(self, question: Question) -> Callable[[Tx], None]:
        standing, today = await self._db.read(_standing, question), clock.now().astimezone().date()
        query = await self._query(question, standing, today)

        async def gather(text: str) -> Evidence:
            earlier = tuple(turn.text for turn in standing.earlier)
            search = partial(evidence.gather, question.owner, text, earlier, today, self._db, self._index)
            return await self._searches.join((question.owner, standing.version, text, earlier, today), search)

        async def basis(text: str) -> str | None:
            found = await gather(text)
            return None if found.trouble else found.basis

        if not question.fresh and (served := await self._cache.look_up(query, basis)):
            answer = Answer.from_cache(served.entry, served.layer)
            return partial(questions.note_answer, question=question, answer=answer, drawn_on=served.entry.messages)
        findings = Findings(query=query, evidence=await gather(question.text))
        return partial(questions.note_findings, question=question, findings=findings)

    async def _query(self, question: Question, standing: _Standing, today: date) -> Query:
        owner, text = question.owner, question.text
        conversation = [(turn.text, turn.answer and turn.answer.text) for turn in standing.earlier]
        day = today if periods.depends_on_the_day(text) else None
        period = periods.find(text, today).days
        return query_for(
            text,
            owner=owner,
            generation=standing.generation or await self._db.write(cached.begin_generation, owner, standing.settings),
            purpose="follow-up" if conversation else PURPOSE,
            scope=(conversation, question.language, self._recipe, standing.settings, day, period),
            kind=reading.kind(text),
            version=standing.version,
        )


def _standing(tx: Tx, question: Question) -> _Standing:
    owner = owners.get(tx, question.owner)
    style = (owner.full_name, owner.language, owner.signature, tones.of_owner(tx, owner.id))
    settings = digest(style, owner.postal_address, sorted(owner.addresses))
    generation, version = cached.generation(tx, owner.id, settings), indexing.version(tx, owner.id)
    return _Standing(settings, generation, version, questions.conversation(tx, question))
