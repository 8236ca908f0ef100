"""A draft for each mail that needs one, and a new revision for each instruction of the owner's."""

from functools import partial

from mailwright.compose.proposal import brief_for, propose
from mailwright.compose.writer import rewrite
from mailwright_core.bus import Handlers, Outcome
from mailwright_core.contracts import ContextRetrieved, RewriteRequested
from mailwright_core.conversation import revisions
from mailwright_core.conversation.sequel import Thread
from mailwright_core.models import Model, ModelFailed
from mailwright_core.store import contexts, drafts, instructions, messages, verdicts
from mailwright_core.store.database import Database, Tx


def handlers(db: Database, model: Model | None) -> Handlers:
    return {
        "compose.drafts": {ContextRetrieved: partial(compose_draft, db=db, model=model)},
        "compose.rewrites": {RewriteRequested: partial(rewrite_draft, db=db, model=model)},
    }


async def compose_draft(event: ContextRetrieved, db: Database, model: Model | None) -> Outcome:
    message = await db.read(messages.get, event.owner, event.message)
    thread = await db.read(Thread.around, message)
    if thread.line(message) or thread.after(message).answered:
        return None
    verdict, context = await db.read(verdicts.find, message), await db.read(contexts.get, message)
    overtaken = thread.after(message).again is not None  # It will not be shown, so it is not worth a model's price.
    reply = await propose(message, context, verdict.gist if verdict else "", db, None if overtaken else model)
    return lambda tx: revisions.propose(tx, messages.get(tx, event.owner, event.message), reply)


async def rewrite_draft(event: RewriteRequested, db: Database, model: Model | None) -> Outcome:
    draft = await db.read(drafts.get, event.owner, event.draft)
    message = await db.read(messages.get, event.owner, event.message)
    instruction = await db.read(instructions.get, event.owner, event.instruction)
    brief = await db.read(lambda tx: brief_for(tx, message, contexts.get(tx, message), draft.reply.wording.gist))
    try:
        if model is None:
            raise ModelFailed("no model is set up")
        wording = await rewrite(brief, draft.reply.wording, instruction.text, model)
    except ModelFailed as error:
        return partial(instructions.fail, draft=draft, instruction=instruction.id, problem=str(error))

    def record(tx: Tx) -> None:
        # Whatever the owner has done with the draft meanwhile counts for more than the model's late answer.
        if drafts.get(tx, event.owner, event.draft).state in drafts.AWAITING_OWNER:
            revisions.revise(tx, message, draft.reply.with_body(wording.body, "model"))
        else:
            instructions.fail(tx, draft, instruction.id, "")

    return record
