import pytest

from tests.integration.models.asking import ask, cause_of_failure


async def test_model_is_shown_the_schema(openai_api, hire):
    await ask(hire(openai_api))
    assert '"required": ["gist", "body"]' in openai_api.systems[0]


async def test_thoughts_and_fences_around_the_answer_are_dropped(openai_api, hire):
    openai_api.answer('<think>A {greeting}.</think>\n```json\n{"gist": "g", "body": "Hi"}\n```\n')
    assert await ask(hire(openai_api)) == "Hi"


async def test_address_without_a_path_gets_the_usual_one(openai_api, hire):
    assert await ask(hire(openai_url=f"{openai_api.url}/")) == "Thank you, that suits me."


async def test_wrong_path_names_the_setting(openai_api, hire):
    model = hire(openai_url=f"{openai_api.url}/api", middle_models="openai:qwen3")
    assert (await cause_of_failure(model)).endswith("check MAILWRIGHT_OPENAI_URL")


async def test_one_of_several_models_is_not_guessed(openai_api, hire):
    openai_api.models = ("qwen3:8b", "gemma3:4b")
    assert "MAILWRIGHT_MIDDLE_MODELS=openai:NAME" in await cause_of_failure(hire(openai_api))
    await ask(hire(openai_api, middle_models="openai:gemma3:4b"))
    assert [request["model"] for request in openai_api.requests] == ["gemma3:4b"]


async def test_relayed_model_is_not_taken_for_the_servers_own(openai_api, hire):
    openai_api.models = ("gpt-oss:120b-cloud",)
    await cause_of_failure(hire(openai_api))
    assert openai_api.requests == []


async def test_new_name_for_the_limit_is_learnt_once(openai_api, hire):
    openai_api.limit = "max_completion_tokens"
    model = hire(openai_api)
    assert await ask(model) == await ask(model) == "Thank you, that suits me."
    assert len(openai_api.refusals) == 1


async def test_refusal_in_words_counts_as_declining(openai_api, hire):
    openai_api.refuse_in_words()
    assert await cause_of_failure(hire(openai_api)) == "the model declined to answer"


@pytest.mark.parametrize(
    ("status", "code", "cause"), [(400, "context_length_exceeded", "too long"), (429, "insufficient_quota", "billing")]
)
async def test_error_code_tells_more_than_the_status(openai_api, hire, status, code, cause):
    openai_api.fail(status, error_code=code)
    assert cause in await cause_of_failure(hire(openai_api))
    assert len(openai_api.requests) == 1


async def test_own_server_is_reached_without_the_environments_proxy_or_key(openai_api, gemini_api, hire, monkeypatch):
    monkeypatch.setenv("http_proxy", gemini_api.url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("OPENAI_API_KEY", "of-another-program")
    assert await ask(hire(openai_api)) == "Thank you, that suits me."
