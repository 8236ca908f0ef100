import pytest

from mailwright_core.llm import ModelFailed
from tests.integration.compose.studio import warnings

QUESTION = "Hi Mira,\n\nIs the large bowl safe for the oven?"
ANSWER = "Yes, the large bowl is safe for the oven."
IN_GERMAN = "Ja, die große Schüssel darf auch in den Ofen."


@pytest.fixture
def message(studio):
    return studio.receive(QUESTION)


@pytest.fixture
async def outline(studio, message):
    return await studio.propose(message)


async def test_rewrite_changes_only_the_words_and_trusts_the_owners_figures(studio, message, outline):
    written = "Yes, the large bowl is safe for the oven up to 240 degrees."
    writer = studio.model(written)
    reply = await studio.composer.rewrite(message, studio.owner, outline, "say yes, up to 240 degrees")
    assert reply == outline.with_body(written, "model")
    assert outline.wording.body in writer.requests[0]


async def test_rewrite_does_not_launder_an_invention(studio, message):
    studio.model("Yes, the large bowl is safe for the oven up to 240 degrees.", "The oven is safe up to 240 degrees.")
    reply = await studio.composer.rewrite(message, studio.owner, await studio.propose(message), "shorter")
    assert "240" in warnings(reply)["unsupported"]


@pytest.mark.parametrize(
    ("instruction", "language"), [("in German please", "de"), ("по-немецки", "de"), ("shorter", "en")]
)
async def test_rewrite_changes_the_language_only_when_asked_to(studio, message, outline, instruction, language):
    studio.model(IN_GERMAN)
    reply = await studio.composer.rewrite(message, studio.owner, outline, instruction)
    assert (reply.wording.language, reply.warns_of("wrong_language")) == (language, language == "en")


async def test_new_mail_is_rewritten_without_context(studio, outline):
    writer = studio.model("The kiln is free at 14:30.")
    typed = outline.with_body("kiln free 14:30", "owner")
    reply = await studio.composer.rewrite(None, studio.owner, typed, "in full sentences")
    assert (reply.wording.body, reply.cautions) == ("The kiln is free at 14:30.", ())
    assert "bowl" not in writer.requests[0]


@pytest.mark.parametrize("has_model", [False, True])
async def test_switches_rebuild_an_outline_and_its_short_answers(studio, message, outline, has_model):
    if has_model:
        studio.model(ModelFailed("down"))
    formal = await studio.composer.restyle(message, outline, tone="formal")
    german = await studio.composer.restyle(message, formal, language="de")
    assert formal.wording.body.startswith("Dear Tom Baker,")
    assert (german.wording.language, german.wording.tone, german.questions, german.typed) == (
        "de",
        "formal",
        outline.questions,
        False,
    )
    for body in (german.wording.body, german.wording.short_answers["no"]):
        assert body.endswith("Mit freundlichen Grüßen\nMira Adler")


async def test_chosen_short_answer_is_switched_without_a_model(studio, message, outline):
    chosen = outline.with_body(outline.wording.short_answers["no"], "owner")
    reply = await studio.composer.restyle(message, chosen, language="de")
    assert reply.wording.body == "Hallo Tom,\n\nnein, leider nicht.\n\nViele Grüße\nMira"


async def test_model_restyles_what_the_owner_typed(studio, message, outline):
    writer = studio.model(IN_GERMAN)
    reply = await studio.composer.restyle(message, outline.with_body(ANSWER, "owner"), language="de")
    assert (reply.wording.body, reply.wording.language, reply.typed, reply.cautions) == (IN_GERMAN, "de", True, ())
    assert ANSWER in writer.requests[0]


@pytest.mark.parametrize("has_model", [False, True])
async def test_typed_text_never_gives_way_to_an_outline(studio, message, outline, has_model):
    if has_model:
        studio.model(ModelFailed("down"))
    typed, composer = outline.with_body(ANSWER, "owner"), studio.composer
    for change in (
        composer.restyle(message, typed, tone="formal"),
        composer.rewrite(message, studio.owner, typed, "shorter"),
        composer.translate_reply(studio.owner, typed),
    ):
        with pytest.raises(ModelFailed):
            await change


async def test_typed_text_is_translated_with_its_gaps(studio, outline):
    typed = outline.with_body(f"{IN_GERMAN} [✎ Wie heiß?]", "owner")
    studio.model(f"{ANSWER} [✎ How hot?]", ANSWER)
    reply = await studio.composer.translate_reply(studio.owner, typed)
    assert (reply.gaps, reply.envelope, reply.cautions) == (["How hot?"], outline.envelope, ())
    with pytest.raises(ModelFailed, match="gaps"):
        await studio.composer.translate_reply(studio.owner, typed)


async def test_translation_that_changes_a_number_is_flagged(studio, outline):
    studio.model("The large bowl is safe for the oven up to 420 degrees.")
    typed = outline.with_body("Die große Schüssel verträgt 240 Grad.", "owner")
    assert "420" in warnings(await studio.composer.translate_reply(studio.owner, typed))["unsupported"]


async def test_translation_for_reading_must_be_in_the_language_asked_for(studio):
    studio.model(IN_GERMAN, ANSWER, IN_GERMAN)
    assert await studio.composer.translate(studio.owner, IN_GERMAN, "en") == ANSWER
    with pytest.raises(ModelFailed, match="another language"):
        await studio.composer.translate(studio.owner, IN_GERMAN, "en")
