import traceback

import pytest
from pydantic import BaseModel, Field

from mailwright_core.models import ModelFailed, choices, staff
from mailwright_core.settings import Settings
from mailwright_core.store import spending

PRIVATE = "the spare is under the mat"


class Note(BaseModel):
    gist: str = Field(max_length=200)
    body: str


async def ask(model, text="Hello"):
    return (await model.answer("Be brief.", text, Note)).body


async def cause_of_failure(model):
    with pytest.raises(ModelFailed) as failure:
        await ask(model, PRIVATE)
    assert PRIVATE not in "".join(traceback.format_exception(failure.value))
    return str(failure.value)


async def check(api, **changes):
    settings = Settings(**api.settings | changes)
    provider = staff.provider(settings, choices.of_role(settings, "middle")[0])
    try:
        await provider.check()
    finally:
        await provider.close()


def spent(home, owner):
    with home.db.reading() as tx:
        return spending.today(tx, owner)
