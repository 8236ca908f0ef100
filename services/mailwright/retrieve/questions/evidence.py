"""Finds the passages that bear on a question, and no others: mail that is left out cannot make an answer stale."""

import asyncio
from collections.abc import Sequence
from datetime import date
from functools import cache

from mailwright.retrieve.questions import reading, sequels
from mailwright.retrieve.questions.reading import Reading
from mailwright_core.answer import Evidence, Narrowing, Passage
from mailwright_core.errors import MailwrightError
from mailwright_core.index import Hit, Index
from mailwright_core.store import messages, narrowing
from mailwright_core.store.database import Database, Tx
from mailwright_core.telemetry import describe, log

SEARCH_SECONDS = 20
_MOST_PASSAGES = 8
_CANDIDATES = 30
_OPENING = 480
# A passage bears on a question by its words, by its meaning, or by a fair amount of both.
_OVERLAP = 0.5
_SIMILARITY = 0.4
_SOME_OVERLAP, _SOME_SIMILARITY = 0.2, 0.3
_OVERLAP_WITHOUT_A_VECTOR = 0.15


async def gather(
    owner: str, question: str, earlier: Sequence[str], today: date, db: Database, index: Index
) -> Evidence:
    """`earlier` are the questions before it in its conversation, whose subject it may take for granted."""
    asked, *before = await db.read(_read, owner, [question, *earlier], today)
    try:
        async with asyncio.timeout(SEARCH_SECONDS):
            for attempt in (asked, *asked.wider):
                evidence = await _search(owner, attempt, before, db, index)
                if evidence.passages:
                    break
    except (TimeoutError, MailwrightError) as error:
        log.warning("cannot search for a question", error=describe(error))
        return Evidence(trouble=str(error) or "The search took too long.")
    return evidence


async def _search(owner: str, asked: Reading, before: Sequence[Reading], db: Database, index: Index) -> Evidence:
    subjects = [one for one in (asked, *before) if one.keywords]
    if not subjects:
        anything = asked.latest or asked.narrowing != Narrowing()
        newest = await db.read(narrowing.within, owner, asked.narrowing, _MOST_PASSAGES) if anything else []
        return Evidence(passages=tuple(map(_opening, newest)), narrowing=asked.narrowing)

    among = None if asked.narrowing == Narrowing() else await db.read(narrowing.within, owner, asked.narrowing)
    hits: dict[str, Hit] = {}
    for sentence, keywords in _searches(subjects):
        found = await asyncio.to_thread(index.search, owner, sentence, _CANDIDATES, among=among, words=keywords)
        hits |= {hit.message: hit for hit in found.hits if _bears(hit) and hit.message not in hits}
    passages = await db.read(_choose, owner, list(hits.values()), latest=asked.latest)
    chosen = [passage.message for passage in passages]
    later = await db.read(sequels.of, owner, chosen, asked.narrowing)
    passages += tuple(_opening(message) for message in later if message not in chosen)
    return Evidence(passages=passages, later=later, narrowing=asked.narrowing, keywords_only=bool(found.keywords_only))


def _opening(message: str) -> Passage:
    return Passage(message=message, start=0, end=_OPENING)


def _read(tx: Tx, owner: str, questions: Sequence[str], today: date) -> list[Reading]:
    known = cache(lambda: narrowing.correspondents(tx, owner))
    return [reading.read(question, today, known) for question in questions]


def _searches(subjects: Sequence[Reading]) -> list[tuple[str, str]]:
    """All subjects at once, then each alone: a reply may add to the last subject, or change it."""
    together = " ".join(one.sentence for one in subjects), " ".join(one.keywords for one in subjects)
    return list(dict.fromkeys([together, *((one.sentence, one.keywords) for one in subjects)]))


def _bears(hit: Hit) -> bool:
    if hit.similarity is None:
        return hit.overlap >= _OVERLAP_WITHOUT_A_VECTOR
    some_of_both = hit.overlap >= _SOME_OVERLAP and hit.similarity >= _SOME_SIMILARITY
    return hit.overlap >= _OVERLAP or hit.similarity >= _SIMILARITY or some_of_both


def _choose(tx: Tx, owner: str, hits: Sequence[Hit], *, latest: bool) -> tuple[Passage, ...]:
    """Search may still know deleted mail. The newest that bears on it always has a place: it may undo the rest."""
    stored = messages.get_many(tx, owner, [hit.message for hit in hits])
    present = [hit for hit in hits if hit.message in stored]
    newest_first = sorted(present, key=lambda hit: stored[hit.message].date, reverse=True)
    chosen = (newest_first if latest else present)[:_MOST_PASSAGES]
    if chosen and newest_first[0] not in chosen:
        chosen[-1] = newest_first[0]
    return tuple(Passage(message=hit.message, start=hit.start, end=hit.end) for hit in chosen)
