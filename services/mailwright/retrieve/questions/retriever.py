"""Works out a count or a sum. Any other question it looks up in the cache and, after a miss, in the mail."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from mailwright.retrieve.questions import coverage, evidence, parsing, periods
from mailwright.retrieve.questions.evidence import Asker
from mailwright.retrieve.questions.tallies import counting, requests
from mailwright_core.cache import stored_entries
from mailwright_core.cache.cache import Cache, query_for
from mailwright_core.cache.entries import CacheQuery, digest
from mailwright_core.cache.single_flight import SingleFlight
from mailwright_core.db.database import Database, Tx
from mailwright_core.index.index import Index
from mailwright_core.learning import tones
from mailwright_core.messages import indexing
from mailwright_core.messages.messages import IndexLevel
from mailwright_core.owners import owners, preferences
from mailwright_core.questions import questions, search_filter
from mailwright_core.questions.answer import Answer, Coverage, Evidence, Findings
from mailwright_core.questions.questions import Question
from mailwright_core.questions.tally import Tally

PURPOSE = "answer"
_TURNS_OF_A_TALLY = 30


@dataclass(frozen=True)
class _Standing:
    """Read in one transaction, before any search."""

    asker: Asker
    settings: str
    generation: str | None
    version: int
    earlier: Sequence[Question]
    coverage: Coverage


class Retriever:
    def __init__(
        self, db: Database, index: Index, cache: Cache, recipe: object, catch_up: Callable[[str], Awaitable[IndexLevel]]
    ) -> None:
        """`recipe` stands for the models and the prompt that answers are made with.

        `catch_up` waits a while for an owner's mail to be indexed, and returns the level that indexing can reach.
        """
        self._db, self._index, self._cache, self._recipe, self._catch_up = db, index, cache, recipe, catch_up
        self._searches: SingleFlight[Evidence] = SingleFlight()

    async def step(self, question: Question) -> Callable[[Tx], None]:
        if tally := await self._db.read(_tally, question):
            return partial(questions.note_findings, question=question, findings=tally)
        standing = await self._db.read(_standing, question, await self._catch_up(question.owner))
        query = await self._query(question, standing)

        async def gather(text: str) -> Evidence:
            asked = standing.asker, text, tuple(turn.text for turn in standing.earlier), standing.coverage
            search = partial(evidence.gather, *asked, self._db, self._index)
            return await self._searches.join((standing.version, *asked), search)

        async def basis(text: str) -> str | None:
            found = await gather(text)
            return None if found.trouble else found.basis

        if not question.fresh and (served := await self._cache.look_up(query, basis)):
            answer = Answer.from_cache(served.entry, served.layer)
            return partial(questions.note_answer, question=question, answer=answer, drawn_on=served.entry.messages)
        findings = Findings(query=query, evidence=await gather(question.text))
        return partial(questions.note_findings, question=question, findings=findings)

    async def _query(self, question: Question, standing: _Standing) -> CacheQuery:
        owner, text, today = question.owner, question.text, standing.asker.today
        conversation = [(turn.text, turn.answer and turn.answer.text) for turn in standing.earlier]
        day = today if any(map(periods.depends_on_the_day, [text, *(turn.text for turn in standing.earlier)])) else None
        period = periods.find(text, today).days
        return query_for(
            text,
            owner=owner,
            generation=standing.generation
            or await self._db.write(stored_entries.begin_generation, owner, standing.settings),
            purpose="follow-up" if conversation else PURPOSE,
            scope=(conversation, question.language, self._recipe, standing.settings, day, period, standing.coverage),
            kind=parsing.kind(text),
            version=standing.version,
        )


def _tally(tx: Tx, question: Question) -> Tally | None:
    owner, chosen = question.owner, preferences.of_owner(tx, question.owner)
    texts = [one.text for one in (*questions.conversation(tx, question, _TURNS_OF_A_TALLY), question)]
    request = requests.read(texts, chosen.today(), cache(lambda: search_filter.correspondents(tx, owner)))
    if request is None:
        return None
    tally = counting.tally(tx, owner, request, chosen.zone)
    if not tally.items and not question.follows and requests.is_tentative(question.text, request):
        return None
    return tally.model_copy(update={"coverage": coverage.of_tally(tx, owner, request.narrowing.days, chosen)})


def _standing(tx: Tx, question: Question, searchable: IndexLevel) -> _Standing:
    owner, chosen = owners.get(tx, question.owner), preferences.of_owner(tx, question.owner)
    style = (owner.full_name, owner.language, owner.signature, tones.of_owner(tx, owner.id))
    settings = digest(style, owner.postal_address, sorted(owner.addresses), str(chosen.zone))
    generation, version = stored_entries.generation(tx, owner.id, settings), indexing.version(tx, owner.id)
    asker = Asker(owner.id, question.language, chosen.today(), chosen.zone)
    covered = coverage.of(tx, owner.id, question.text, chosen, searchable)
    return _Standing(asker, settings, generation, version, questions.conversation(tx, question), covered)
