"""The agent alone, against each vendor's stand-in: what it sends, and what it makes of a model's calls."""

from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import date

import httpx
import pytest

from mailwright.app import assistant_wiring, searchable
from mailwright.assistant.agent.agent import MAX_REQUESTS
from mailwright.cli.model_tasks.mailbox import TaskMailbox
from mailwright.cli.model_tasks.tasks import ModelTask
from mailwright_core.actions import registry
from mailwright_core.actions.asking import Ask
from mailwright_core.actions.explaining import ListOpen
from mailwright_core.actions.inbox import Close
from mailwright_core.llm import ModelFailed, spending
from tests.standins.tool_use import call, script

READ = call("read_mail")
EACH_VENDOR = pytest.mark.parametrize("api", ["anthropic_api", "gemini_api", "openai_api"], indirect=True)


@pytest.fixture
def api(request):
    api = request.getfixturevalue(getattr(request, "param", "openai_api"))
    yield api
    assert api.refusals == []


@pytest.fixture
def settings(api):
    chosen = {"middle_models": "openai:qwen3"} if "openai_url" in api.settings else {}
    return api.settings | chosen | {"openai_own_server": False}


@pytest.fixture
def mailbox(home):
    return TaskMailbox.stored_in(home)


@pytest.fixture
async def say(home, mailbox):
    async with AsyncExitStack() as stack:
        agent = assistant_wiring.agent(home, stack)

        async def say(text, on="meeting", **turn):
            conversation = mailbox.conversation(ModelTask(name="", language="en", says=text, on=on))
            return await agent.interpret(replace(conversation, turn=replace(conversation.turn, **turn)))

        yield say


@EACH_VENDOR
async def test_calls_become_actions_on_the_card_with_times_read_by_code(api, say, mailbox, home):
    api.think(script([call("snooze", when="Friday at 3"), call("forward_to", to="Tom", note="", mail="")], "Sent!"))
    for _ in range(2):
        meant = await say("pass it to Tom and bring it back Friday at 3")
    assert [(one.name, one.message) for one in meant.do] == [
        (name, mailbox.mail["meeting"]) for name in ("snooze", "forward_to")
    ]
    assert (meant.meant, meant.when.isoformat()) == ("snooze", "2027-03-12T15:00:00+01:00")
    assert (meant.offer, meant.model_text, meant.answer) == ([], "", "")
    assert (await home.db.read(spending.total, mailbox.owner)).calls == 4


@EACH_VENDOR
async def test_a_hosted_model_reads_masked_mail_and_its_answer_is_restored(api, say, mailbox):
    api.think(lambda chat: f"It says: {chat.results[0]}" if chat.step else READ)
    meant = await say("what does she want?")
    assert [word for word in ("Berg", "anna@", "olga@") if word in str(api.requests)] == []
    assert "go through the floor plan" in api.tool_chats[-1].results[0]
    assert "Anna Berg <anna@berg-design.example>" in meant.model_text
    assert (meant.meant, meant.drawn_on) == ("explain", [mailbox.mail["meeting"]])


@EACH_VENDOR
async def test_wrong_calls_are_explained_to_the_model_which_may_mend_them(api, say):
    api.think(script([call("snooze", when="some day"), call("send")], call("snooze", when="2027-04-02 09:15")))
    assert (await say("put it off")).when.isoformat() == "2027-04-02T09:15:00+02:00"


@EACH_VENDOR
async def test_calls_that_were_cut_off_do_not_count(api, say):
    api.think(script(call("close")), api.cut_off)
    with pytest.raises(ModelFailed, match="cut off"):
        await say("done")


async def test_the_first_request_holds_nothing_of_the_mail_and_no_tool_approves(api, say, mailbox):
    api.think(script("Hello."))
    meant = await say("hello")
    first = str(api.requests[0])
    assert [word for word in ("Anna", "floor", "[NAME", "[EMAIL", *mailbox.mail.values()) if word in first] == []
    actions = [registry.actions()[name] for name in api.tool_chats[0].tools if name in registry.actions()]
    assert actions == registry.tools()
    assert [one for one in actions if one.needs_tap or one.effect not in ("read", "local")] == []
    assert (meant.meant, meant.model_text, meant.answer) == ("none", "Hello.", "I have changed and sent nothing.")


@pytest.mark.parametrize("calls", [[READ, call("close")], [call("close"), READ]])
async def test_a_call_beside_a_reading_runs_and_one_after_it_is_offered(api, say, calls):
    api.think(script(calls, call("reprioritise", kind="urgent"), "It is about a plan."))
    meant = await say("explain it and mark it done")
    assert ([one.name for one in meant.do], [one.name for one in meant.offer]) == (["close"], ["reprioritise"])


async def test_after_reading_only_a_display_with_no_free_text_needs_no_tap(api, say):
    api.think(script(READ, [call("list_open", which="due", until="2027-03-14"), call("ask", question="What now?")]))
    meant = await say("what now")
    assert meant.show == [ListOpen(which="due", until=date(2027, 3, 14))]
    assert (meant.do, meant.offer) == ([], [Ask(question="What now?")])


@pytest.mark.parametrize(
    ("finding", "name", "word"),
    [(call("search_mail", query="dentist"), "dentist", "check-up"), (call("read_open_mail"), "meeting", "floor plan")],
)
async def test_another_mail_is_named_by_its_handle(api, say, mailbox, home, finding, name, word):
    def mind(chat):
        if chat.step != 1:
            return None if chat.step else finding
        (block,) = [one for one in chat.results[0].split("Handle: ") if word in one]
        return call("close", mail=block.split()[0])

    await searchable.catch_up(home.db, home.index, mailbox.owner)
    api.think(mind)
    meant = await say("that one is done", on=None)
    assert (meant.do, meant.offer) == ([], [Close(message=mailbox.mail[name])])


async def test_a_mail_cannot_be_named_by_its_id_or_by_a_handle_not_yet_seen(api, say, mailbox):
    other = mailbox.mail["bank"]
    guesses = [call("close", mail="m1"), call("snooze", mail=other), call("explain", message=other)]
    api.think(script([call("read_open_mail"), *guesses], "I cannot."))
    meant = await say("close them")
    assert (meant.do, meant.offer, meant.show) == ([], [], [])


@pytest.mark.parametrize(
    ("made", "is_taken"),
    [
        (call("reply_in_words", words="Wednesday is fine"), True),
        (call("reply_in_words", words="I have paid the bill."), False),
        (call("forward_to", to="tom@example.net"), True),
        (call("forward_to", to="om@example.net"), False),
    ],
)
async def test_a_model_makes_up_neither_the_words_of_a_draft_nor_an_address(api, say, made, is_taken):
    api.think(script(made, "Well."))
    assert bool((await say("wednesday is fine, and pass it to tom@example.net.")).do) == is_taken


async def test_a_repeated_call_counts_once_and_a_model_that_never_ends_fails(api, say):
    api.think(script(call("close"), call("close")))
    assert len((await say("done")).do) == 1
    api.requests.clear()
    api.think(lambda _: call("close"))
    with pytest.raises(ModelFailed, match="had not finished"):
        await say("done")
    assert len(api.requests) == MAX_REQUESTS


@pytest.mark.parametrize("text", [None, '<tool_call>{"name": "close"}</tool_call>', '{"name": "close"}'])
async def test_silence_or_a_call_written_as_text_is_a_failure(api, say, text):
    api.think(script(text))
    with pytest.raises(ModelFailed):
        await say("done")


async def test_a_secret_in_the_answer_is_removed(api, say):
    api.think(script(READ, "The wifi password is hunter2!x"))
    assert "hunter2" not in (await say("what is it?")).model_text


class TestTwoModels:
    @pytest.fixture
    def settings(self, api, gemini_api):
        return api.settings | gemini_api.settings | {"middle_models": "gemini,openai:qwen3"}

    async def test_the_next_model_begins_anew_and_the_choices_of_the_first_are_dropped(self, api, gemini_api, say):
        gemini_api.think(lambda _: [call("close"), READ])
        api.think(script(call("snooze")))
        meant = await say("later")
        assert ([one.name for one in meant.do], meant.drawn_on) == (["snooze"], [])
        assert gemini_api.requests


async def test_the_stand_in_refuses_a_call_with_no_result(openai_api):
    made = {"id": "1", "type": "function", "function": {"name": "close", "arguments": "{}"}}
    tools = [{"type": "function", "function": {"name": "close", "parameters": {"type": "object"}}}]
    request = {"model": "qwen3", "tools": tools, "messages": [{"role": "assistant", "tool_calls": [made]}]}
    async with httpx.AsyncClient(trust_env=False) as http:
        assert (await http.post(f"{openai_api.url}/v1/chat/completions", json=request)).status_code == 400
    assert "tool message" in openai_api.refusals.pop()
