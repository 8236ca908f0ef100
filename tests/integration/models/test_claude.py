import asyncio
import subprocess
import sys
import traceback

import anthropic
import pytest
from pydantic import BaseModel, Field

from mailwright_core.models import DEFAULT_WRITER, ModelFailed
from mailwright_core.models.claude import Claude

PRIVATE = "the key is under the mat"


class Note(BaseModel):
    gist: str = Field(max_length=200)
    body: str


@pytest.fixture
async def connect(anthropic_api):
    opened = []

    def connect(key=anthropic_api.key, model=DEFAULT_WRITER, url=anthropic_api.url, seconds=60):
        opened.append(Claude(key, model, url, seconds))
        return opened[-1]

    yield connect
    for claude in opened:
        await claude.close()


async def cause_of_failure(claude):
    with pytest.raises(ModelFailed) as failure:
        await claude.answer("Be brief.", PRIVATE, Note)
    assert PRIVATE not in "".join(traceback.format_exception(failure.value))
    return str(failure.value)


@pytest.mark.parametrize("model", [DEFAULT_WRITER, "claude-haiku-4-5"])
async def test_answer_is_read_from_the_text_after_the_thinking(anthropic_api, connect, model):
    anthropic_api.write("Grüße, שלום", gist="A greeting")
    assert await connect(model=model).answer("Be brief.", "Hello", Note) == Note(gist="A greeting", body="Grüße, שלום")
    assert [request["system"] for request in anthropic_api.requests] == ["Be brief."]
    assert anthropic_api.prompts == ["Hello"]
    assert anthropic_api.refusals == []


@pytest.mark.parametrize(
    ("stop_reason", "cause"),
    [
        ("max_tokens", "cut off"),
        ("refusal", "declined"),
        ("model_context_window_exceeded", "too long"),
        ("schema_enforcement_failed", "not in the form"),
        ("stop_sequence", "before it had finished"),
        ("tool_use", "before it had finished"),
        ("pause_turn", "before it had finished"),
        ("a_reason_of_the_future", "before it had finished"),
    ],
)
async def test_unfinished_answer_is_discarded_even_if_it_parses(anthropic_api, connect, stop_reason, cause):
    anthropic_api.answer({"gist": "g", "body": "b"}, stop_reason)
    assert cause in await cause_of_failure(connect())


@pytest.mark.parametrize(
    ("text", "cause"), [(None, "empty"), (" \n", "empty"), (PRIVATE, "form"), ({"gist": PRIVATE}, "form")]
)
async def test_empty_or_malformed_answer_fails_without_quoting_it(anthropic_api, connect, text, cause):
    anthropic_api.answer(text)
    assert cause in await cause_of_failure(connect())


@pytest.mark.parametrize(
    ("status", "cause"), [(400, "refused"), (402, "billing"), (403, "may not use"), (413, "too long")]
)
async def test_lasting_error_is_not_retried(anthropic_api, connect, status, cause):
    anthropic_api.fail(status)
    assert cause in await cause_of_failure(connect())
    assert len(anthropic_api.requests) == 1


@pytest.mark.parametrize(("status", "cause"), [(429, "rate limit"), (500, "HTTP 500"), (529, "overloaded")])
async def test_passing_error_is_tried_three_times(anthropic_api, connect, status, cause):
    anthropic_api.fail(status, retry_after=0)
    assert cause in await cause_of_failure(connect())
    assert len(anthropic_api.requests) == 3


async def test_answer_arrives_after_a_dropped_connection_and_an_overload(anthropic_api, connect):
    anthropic_api.write("At last")
    anthropic_api.hang_up(times=1)
    anthropic_api.fail(529, retry_after=0, times=1)
    assert (await connect().answer("Be brief.", "Hello", Note)).body == "At last"


@pytest.mark.parametrize("retry_after", [30, 3600, "Fri, 01 Jan 2100 00:00:00 GMT"])
async def test_long_retry_after_is_not_waited_for(anthropic_api, connect, retry_after):
    anthropic_api.fail(429, retry_after=retry_after)
    assert "rate limit" in await cause_of_failure(connect())
    assert len(anthropic_api.requests) == 1


async def test_spend_cap_is_named_and_not_retried(anthropic_api, connect):
    anthropic_api.reach_spend_cap()
    assert "spend limit was reached" in await cause_of_failure(connect())
    assert len(anthropic_api.requests) == 1


async def test_silent_server_is_given_up_on(anthropic_api, connect):
    anthropic_api.stall()
    assert await cause_of_failure(connect(seconds=0.3)) == "Claude did not answer within 0.3 seconds"


async def test_cancelling_a_call_is_not_a_failure_of_the_model(anthropic_api, connect):
    anthropic_api.stall()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(connect().answer("Be brief.", "Hello", Note), 0.2)


async def test_page_in_place_of_a_message_names_the_setting(anthropic_api, connect):
    anthropic_api.serve_page("<h1>Sign in to the network</h1>")
    assert "ANTHROPIC_BASE_URL" in await cause_of_failure(connect())


async def test_malformed_url_names_the_setting(connect):
    assert "ANTHROPIC_BASE_URL" in await cause_of_failure(connect(url="http://127.0.0.1:port"))


async def test_check_asks_for_no_message(anthropic_api, connect):
    await connect().check()
    assert anthropic_api.requests == anthropic_api.refusals == []


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"key": "sk-ant-wrong"}, "ANTHROPIC_API_KEY"),
        ({"key": "sk-ant-…"}, "ANTHROPIC_API_KEY"),
        ({"key": ""}, "ANTHROPIC_API_KEY"),
        ({"model": "claude-limerick"}, "no model named claude-limerick"),
        ({"model": "claude-3-haiku-20240307"}, "retired"),
    ],
)
async def test_check_says_what_to_mend(connect, setting, cause):
    with pytest.raises(ModelFailed, match=cause):
        await connect(**setting).check()


def test_sdk_is_not_imported_before_the_first_call():
    program = "import sys, mailwright_core.models as m; m.claude.Claude('k', 'm', None, 1); print(*sys.modules)"
    assert "anthropic" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()


def schema(**keywords):
    return {"output_config": {"format": {"type": "json_schema", "schema": keywords}}}


@pytest.mark.parametrize(
    "fault",
    [
        {"temperature": 0.2},
        {"tools": [{"name": "send"}]},
        {"thinking": {"type": "enabled", "budget_tokens": 2000}},
        {"messages": [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "{"}]},
        schema(type="object", properties={}),
        schema(type="string", maxLength=5),
        schema(**{"$ref": "#/$defs/List", "$defs": {"List": {"type": "array", "items": {"$ref": "#/$defs/List"}}}}),
    ],
)
def test_stand_in_refuses_what_the_api_refuses(anthropic_api, fault):
    hello = [{"role": "user", "content": "Hello"}]
    client = anthropic.Anthropic(api_key=anthropic_api.key, base_url=anthropic_api.url)
    with client, pytest.raises(anthropic.BadRequestError):
        client.messages.create(model=DEFAULT_WRITER, max_tokens=100, messages=hello, extra_body=fault)
    assert len(anthropic_api.refusals) == 1
