"""Writes a reply: by the model where there is one, and as an outline otherwise."""

import asyncio
import re

from pydantic import BaseModel

from mailwright.compose import prompt
from mailwright.compose.brief import Brief
from mailwright.compose.outline import outline
from mailwright_core.models import Model, ModelFailed
from mailwright_core.reply import Caution, Wording

_LONGEST_GIST = 300
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class Written(BaseModel):
    gist: str
    body: str


async def write(brief: Brief, model: Model | None) -> tuple[Wording, tuple[Caution, ...]]:
    outlined, cautions = await asyncio.to_thread(outline, brief)
    if model is None:
        return outlined, cautions
    try:
        return await _ask(model, await asyncio.to_thread(prompt.to_write, brief, outlined.tone), outlined), ()
    except ModelFailed as failure:
        return outlined, (Caution(kind="model_failed", detail=str(failure)), *cautions)


async def rewrite(brief: Brief, wording: Wording, instruction: str, model: Model) -> Wording:
    """Raises `ModelFailed`: an outline is no answer to "shorter"."""
    return await _ask(model, prompt.to_rewrite(brief, wording, instruction), wording)


async def _ask(model: Model, request: str, wording: Wording) -> Wording:
    written = await model.answer(prompt.system(), request, Written)
    body = _CONTROL_CHARACTERS.sub("", written.body).strip()
    if not body:
        raise ModelFailed("the model wrote an empty reply")
    gist = " ".join(_CONTROL_CHARACTERS.sub("", written.gist).split())[:_LONGEST_GIST]
    return wording.model_copy(update={"body": body, "author": "model", "gist": gist or wording.gist})
