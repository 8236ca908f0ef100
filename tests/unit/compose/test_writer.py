import pytest

from mailwright.compose.writer import rewrite, write
from mailwright_core import gaps
from mailwright_core.models import DEFAULT_WRITER, ModelFailed
from mailwright_core.models.claude import Claude
from mailwright_core.reply import Caution
from tests.unit.compose.letters import brief, mail

BRIEF = brief(mail("Hi Mira,\n\nAre you coming?"))


@pytest.fixture
async def claude(anthropic_api):
    claude = Claude(anthropic_api.key, DEFAULT_WRITER, anthropic_api.url, 60)
    yield claude
    await claude.close()


async def test_without_a_model_the_draft_is_an_outline():
    wording, cautions = await write(BRIEF, None)
    assert (wording.author, wording.gist, cautions) == ("outline", "The gist.", ())
    assert gaps.find(wording.body) == ["Are you coming?"]


async def test_model_writes_the_body_and_the_gist(anthropic_api, claude):
    anthropic_api.write("Hi Tom,\r\n\r\nI will be there at [✎ what time?].\0\n", gist="Tom asks\nif you come.")
    wording, cautions = await write(BRIEF, claude)
    assert wording.body == "Hi Tom,\n\nI will be there at [✎ what time?]."
    assert (wording.author, wording.gist, wording.tone, cautions) == ("model", "Tom asks if you come.", "casual", ())
    assert wording.short_answers["no"] == "Hi Tom,\n\nNo, sorry.\n\nBest,\nMira"
    assert "Are you coming?" not in anthropic_api.requests[0]["system"]


async def test_model_writes_languages_that_have_no_words_file(anthropic_api, claude):
    wording, cautions = await write(brief(mail("Vous venez ?", language="fr")), claude)
    assert (wording.language, wording.short_answers, cautions) == ("fr", {}, ())
    assert "in French" in anthropic_api.prompts[0]


async def test_failure_gives_the_outline_and_the_cause(anthropic_api, claude):
    anthropic_api.answer(None, "refusal")
    outlined, _ = await write(BRIEF, None)
    assert await write(BRIEF, claude) == (outlined, (Caution(kind="model_failed", detail="Claude declined to answer"),))


async def test_blank_body_is_a_failure(anthropic_api, claude):
    anthropic_api.write(" \n")
    wording, cautions = await write(BRIEF, claude)
    assert (wording.author, [caution.kind for caution in cautions]) == ("outline", ["model_failed"])


async def test_rewrite_shows_the_model_the_draft_and_the_wish(anthropic_api, claude):
    outlined, _ = await write(BRIEF, None)
    anthropic_api.write("Yes!", gist="")
    rewritten = await rewrite(BRIEF, outlined, "say yes, for $5", claude)
    assert rewritten == outlined.model_copy(update={"body": "Yes!", "author": "model"})
    assert outlined.body in anthropic_api.prompts[0]
    assert "The owner asks: say yes, for $5" in anthropic_api.prompts[0]


async def test_failed_rewrite_raises(anthropic_api, claude):
    outlined, _ = await write(BRIEF, None)
    anthropic_api.reach_spend_cap()
    with pytest.raises(ModelFailed, match="spend limit"):
        await rewrite(BRIEF, outlined, "shorter", claude)
