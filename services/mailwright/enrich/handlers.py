"""Reads the attachments of judged mail, and passes it on."""

import asyncio
from dataclasses import dataclass, field
from functools import partial

from mailwright.enrich.documents import for_owner, reading, wanted
from mailwright.enrich.documents.for_owner import ReadDocuments
from mailwright_core.bus import Handlers, Outcome, emit
from mailwright_core.bus.live_mail_first import wait_for_live_mail
from mailwright_core.contracts import DocumentsFound, DocumentsRequested, MailEnriched, MailTriaged
from mailwright_core.db.database import Database, Tx
from mailwright_core.db.vault import Vault
from mailwright_core.errors import RetryLater
from mailwright_core.inbox import verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.llm import Models, attachment_sharing
from mailwright_core.mail import readable
from mailwright_core.mail.message import Mail
from mailwright_core.messages import documents, messages, paper_letters
from mailwright_core.messages.messages import Message
from mailwright_core.owners import preferences

# The rest of an urgent card's minute is for search and the draft.
URGENT_SECONDS = 25
REQUESTED_SECONDS = 300
_AT_ONCE = 2


def handlers(db: Database, vault: Vault, models: Models) -> Handlers:
    enrich = EnrichHandlers(db, vault, models)
    return {
        "enrich.documents": {MailTriaged: enrich.read_if_wanted, DocumentsRequested: enrich.read_on_request},
        "enrich.attachments": {DocumentsFound: enrich.read_after_card},
    }


@dataclass(frozen=True)
class EnrichHandlers:
    db: Database
    vault: Vault
    models: Models
    turns: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_AT_ONCE))

    async def read_if_wanted(self, event: MailTriaged) -> Outcome:
        """Pass the mail on. Only for a letter on paper, or with "always", does it wait for its attachments."""
        enriched = MailEnriched(**event.model_dump(exclude={"id"}))
        message = await self.db.read(messages.get, event.owner, event.message)
        if not readable.is_unread(message.mail):
            return enriched
        always = (await self.db.read(preferences.of_owner, event.owner)).attachments == "always"
        is_paper = paper_letters.is_paper(message)
        if not is_paper and not (always and not message.own):
            return partial(_pass_on, message=message, enriched=enriched)
        if event.priority == "P1":
            return await self._read(message, URGENT_SECONDS, enriched, automatic=not is_paper)
        return await self._read_in_turn(message, reading.SECONDS, enriched, automatic=not is_paper)

    async def read_after_card(self, event: DocumentsFound) -> Outcome:
        """Read the attachments of a mail that has been passed on. Its card is then drawn again."""
        await wait_for_live_mail(self.db)
        message = await self.db.read(messages.get, event.owner, event.message)
        if not await self.db.read(_is_wanted, message):
            return None
        raw = await self.db.read(messages.original, message)
        found = await for_owner.read(event.owner, raw, reading.SECONDS, self.db, self.models, automatic=True)

        def record(tx: Tx) -> None:
            self._record(tx, message, found)
            read, verdict = message.mail.with_documents(found.public), verdicts.find(tx, message)
            if verdict and verdict.needs_reply and self._may_change_the_draft(tx, event.owner, read):
                emit(tx, _enriched(message, verdict))

        return record

    async def read_on_request(self, event: DocumentsRequested) -> Outcome:
        """Read the attachments and pass the mail on again, so that an untouched draft is written anew."""
        message = await self.db.read(messages.get, event.owner, event.message)
        verdict = await self.db.read(verdicts.find, message)
        if verdict is None or not readable.is_worth_reading(message.mail):
            return None
        return await self._read_in_turn(message, REQUESTED_SECONDS, _enriched(message, verdict), automatic=False)

    async def _read_in_turn(self, message: Message, seconds: float, then: MailEnriched, *, automatic: bool) -> Outcome:
        if self.turns.locked():  # Waiting here would take a worker from urgent mail.
            raise RetryLater(1, "Other attachments are being read.")
        async with self.turns:
            return await self._read(message, seconds, then, automatic=automatic)

    async def _read(self, message: Message, seconds: float, then: MailEnriched, *, automatic: bool) -> Outcome:
        raw = await self.db.read(messages.original, message)
        found = await for_owner.read(message.owner, raw, seconds, self.db, self.models, automatic=automatic)

        def record(tx: Tx) -> None:
            self._record(tx, message, found)
            emit(tx, then)

        return record

    def _record(self, tx: Tx, message: Message, found: ReadDocuments) -> None:
        current = messages.get(tx, message.owner, message.id)
        if readable.is_worth_reading(current.mail):  # Another delivery may have been quicker.
            documents.keep_personal(tx, self.vault, current, found.whole)
            documents.put(tx, current, found.public)

    def _may_change_the_draft(self, tx: Tx, owner: str, mail: Mail) -> bool:
        """An outline draws only on an official letter, and a model on all that it may see."""
        shown = attachment_sharing.shown(tx, owner, mail, hosted=self.models.hosted)
        has_writer = self.models.of(owner, "middle") is not None
        return any(one.letter or (one.text and has_writer) for one in shown.documents)


def _pass_on(tx: Tx, message: Message, enriched: MailEnriched) -> None:
    emit(tx, enriched)
    if _is_wanted(tx, message):
        emit(tx, DocumentsFound(owner=message.owner, message=message.id))


def _is_wanted(tx: Tx, message: Message) -> bool:
    return wanted.unless_junk(tx, message, verdicts.find(tx, message))


def _enriched(message: Message, verdict: Verdict) -> MailEnriched:
    return MailEnriched(
        owner=message.owner, message=message.id, priority=verdict.priority, needs_reply=verdict.needs_reply
    )
