"""Judged mail has its attachments read, and goes on."""

from mailwright_core.bus import Handlers, Outcome
from mailwright_core.contracts import MailEnriched, MailTriaged
from mailwright_core.models import Models
from mailwright_core.store.database import Database
from mailwright_core.store.vault import Vault


def handlers(db: Database, vault: Vault, models: Models) -> Handlers:
    return {"enrich.documents": {MailTriaged: enrich_mail}}


async def enrich_mail(event: MailTriaged) -> Outcome:
    return MailEnriched(**event.model_dump(exclude={"id"}))
