"""How each owner wants to be served."""

from datetime import time, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select
from tzlocal import get_localzone

from mailwright_core.store.database import Tx, upsert
from mailwright_core.store.tables import preferences

Mode = Literal["standard", "focus", "minimal", "digest"]


class Preferences(BaseModel):
    model_config = ConfigDict(frozen=True)

    time_zone: ZoneInfo | None = None
    mode: Mode = "standard"
    quiet_hours: tuple[time, time] | None = None
    summary_hour: int = Field(8, ge=0, le=23)
    brief: bool = False
    emoji: bool = True
    attachments: Literal["always", "ask", "never"] = "never"
    vision: bool = False
    """A hosted model may see the pictures that local OCR cannot read."""
    research: bool = False
    forms: bool = False
    form_domains: tuple[str, ...] = ()
    """Allowed besides the authorities' own."""
    keep_mail_days: int | None = Field(None, ge=1, le=36500)

    @property
    def zone(self) -> tzinfo:
        """The machine's, until the owner has named theirs."""
        return self.time_zone or get_localzone()


def of_owner(tx: Tx, owner: str) -> Preferences:
    stored = tx.scalar(select(preferences.c.chosen).where(preferences.c.owner == owner))
    return Preferences.model_validate_json(stored or "{}")


def change(tx: Tx, owner: str, **chosen: object) -> Preferences:
    changed = Preferences.model_validate(of_owner(tx, owner).model_dump(exclude_defaults=True) | chosen)
    upsert(tx, preferences, owner=owner, chosen=changed.model_dump_json(exclude_defaults=True))
    return changed
