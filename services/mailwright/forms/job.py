"""All that a step needs to know of a form, and what it leaves to be stored."""

from dataclasses import dataclass

from mailwright.forms.matching import Known
from mailwright_core import clock
from mailwright_core.forms import domains
from mailwright_core.forms.sheet import Sheet
from mailwright_core.store import documents, forms, messages, preferences, profiles
from mailwright_core.store.database import Tx
from mailwright_core.store.forms import Form, State
from mailwright_core.store.vault import Vault


@dataclass(frozen=True)
class Report:
    state: State
    sheet: Sheet
    reason: str = ""
    picture: bytes | None = None
    filled: bytes | None = None
    form: Form | None = None
    """As it was last seen, if the step has moved it."""


@dataclass(frozen=True)
class Job:
    vault: Vault
    form: Form
    sheet: Sheet
    known: Known
    allowed: tuple[str, ...]
    """Empty once the owner has turned forms off."""

    @classmethod
    def load(cls, tx: Tx, vault: Vault, owner: str, form_id: str) -> "Job":
        form, chosen = forms.get(tx, owner, form_id), preferences.of_owner(tx, owner)
        attached = documents.fields_of_message(tx, vault, messages.get(tx, owner, form.message))
        extracted = {
            "id_number": documents.fields_of(tx, vault, owner).get("id_number", ""),
            "amount": attached.get("amount", ""),
            "reference": attached.get("number", ""),
        }
        known = Known(profiles.of_owner(tx, vault, owner), extracted, clock.now().astimezone(chosen.zone).date())
        return cls(vault, form, form.sheet(vault), known, domains.allowed(chosen))

    def uploads(self, tx: Tx) -> dict[str, bytes]:
        allowed = (entry.file for entry in self.sheet.entries if entry.file and entry.entered)
        return {file: forms.file(tx, self.vault, self.form, file) for file in allowed}

    def store(self, tx: Tx, report: Report) -> None:
        form = report.form or self.form
        if forms.is_unchanged(tx, form):
            made = {"picture": report.picture, "filled": report.filled}
            files = {name: forms.add_file(tx, self.vault, form, content) for name, content in made.items() if content}
            forms.report(tx, self.vault, form, report.state, report.sheet.but(**files), report.reason)
