"""What the owner told the model to change. It is stored so that events need not carry it."""

from dataclasses import dataclass

from sqlalchemy import insert, select, update

from mailwright_core import clock
from mailwright_core.bus import emit
from mailwright_core.contracts import RewriteFailed, RewriteRequested
from mailwright_core.errors import Gone
from mailwright_core.store.database import Tx
from mailwright_core.store.drafts import Draft
from mailwright_core.store.tables import instructions


@dataclass(frozen=True)
class Instruction:
    id: str
    text: str
    problem: str | None
    """Why the model could not follow it; empty when the draft had moved on."""


def give(tx: Tx, draft: Draft, text: str) -> str:
    instruction = clock.new_id()
    tx.execute(insert(instructions), {"id": instruction, "owner": draft.owner, "draft": draft.id, "text": text})
    emit(tx, RewriteRequested(**draft.ids, instruction=instruction))
    return instruction


def get(tx: Tx, owner: str, instruction: str) -> Instruction:
    query = select(instructions.c.id, instructions.c.text, instructions.c.problem)
    if row := tx.execute(query.where(instructions.c.owner == owner, instructions.c.id == instruction)).first():
        return Instruction(*row)
    raise Gone("draft")


def fail(tx: Tx, draft: Draft, instruction: str, problem: str) -> None:
    tx.execute(update(instructions).where(instructions.c.id == instruction).values(problem=problem))
    emit(tx, RewriteFailed(**draft.ids, instruction=instruction))
