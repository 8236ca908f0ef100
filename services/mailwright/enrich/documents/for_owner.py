"""Reads a message's attachments for its owner."""

import asyncio
import time
from dataclasses import dataclass
from functools import partial

from mailwright.enrich.documents import model_calls, personal, reading
from mailwright_core.db.database import Database
from mailwright_core.languages import DEFAULT_LANGUAGE
from mailwright_core.llm import Models, attachment_sharing
from mailwright_core.mail.document import Document
from mailwright_core.mail.parse import enclosures
from mailwright_core.owners import owners, preferences


@dataclass(frozen=True)
class ReadDocuments:
    whole: list[Document]
    public: list[Document]
    """The same without what is personal, and with letters explained."""


async def read(
    owner: str, raw: bytes, seconds: float, db: Database, models: Models, *, automatic: bool
) -> ReadDocuments:
    end = time.monotonic() + seconds
    may_share = await db.read(attachment_sharing.is_allowed, owner, automatic=automatic)
    may_look = may_share and (await db.read(preferences.of_owner, owner)).vision
    transcribe = partial(model_calls.transcribed, owner=owner, models=models) if may_look else None
    whole = await reading.read_all(await asyncio.to_thread(enclosures, raw), seconds, transcribe)
    whole = [one.model_copy(update={"automatic": automatic}) for one in whole]
    language = (await db.read(owners.get, owner)).language or DEFAULT_LANGUAGE
    model = models.of(owner, "middle") if may_share or not models.hosted else None
    public = await asyncio.to_thread(lambda: [personal.public(one) for one in whole])
    return ReadDocuments(
        whole, [await model_calls.explained(one, language, model, end - time.monotonic()) for one in public]
    )
