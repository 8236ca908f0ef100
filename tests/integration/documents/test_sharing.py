"""What a hosted model and a hosted embedder get of attachments."""

import json

import pytest
from PIL import Image

from mailwright.enrich.documents import for_owner
from mailwright_core.llm import attachment_sharing
from mailwright_core.messages import indexing
from mailwright_core.owners import owners, preferences
from tests.support import papers
from tests.support.letters import letter
from tests.support.waiting import eventually

REQUEST = "Sehr geehrte Frau Lind,\n\nkönnen Sie uns bitte auf das beiliegende Schreiben zum Wohngeld antworten?"
DRAFT = {"gist": "", "body": "Guten Tag,\n\nich melde mich dazu bei Ihnen, sobald ich alles gelesen habe."}


@pytest.fixture
def settings(request, openai_api):
    models = {f"{role}_models": "openai:qwen3" for role in ("small", "middle")}
    own = getattr(request, "param", False)
    return openai_api.settings | models | {"embedding_model": "openai:nomic-embed-text", "openai_own_server": own}


def chats(api):
    return [request["messages"] for request in api.requests if "messages" in request]


def answer(request):
    wanted = json.dumps(request)
    if '"found"' in wanted:
        return {"found": False, "answer": "", "sources": []}
    if "You explain" in wanted:
        return {"text": "Send your lease."}
    return DRAFT if '"body"' in wanted else None


@pytest.mark.parametrize(
    ("settings", "chosen", "is_sent"),
    [(False, "local", False), (False, "always", True), (True, "local", True)],
    ids=["hosted", "hosted-and-chosen", "own-server"],
    indirect=["settings"],
)
def test_their_text_reaches_a_hosted_provider_only_by_choice(openai_api, desk, chosen, is_sent):
    openai_api.answer(answer)
    desk.prefer(attachments=chosen)
    desk.write(owners.describe, desk.owner, language="en")
    for number in (1, 2):  # The second draft draws on the first mail.
        files, sender = {"Schreiben.docx": papers.docx(papers.LETTER)}, f"Amt <amt@town{number}.example>"
        desk.receive(f"{REQUEST} Es ist das {number}.", files=files, sender=sender, subject=f"Wohngeld {number}")
        desk.phone.sees("Official letter", "Reject")
        eventually(lambda number=number: sum(bool(one.mail.documents) for one in desk.stored()) == number)
        desk.drain()
    assert all(desk.read(indexing.has_vectors, one.id) for one in desk.stored())

    desk.phone.tap(desk.phone.sees("Official letter", "Translate"), "Translate")
    desk.drain()
    desk.phone.user.say("/ask Nachweis Mietvertrag?")
    if not is_sent:
        shown = desk.phone.sees("Amt, ")
        assert "Heizkosten" in shown.text
        desk.phone.user.say("Und bis wann?", reply_to=shown)
        eventually(lambda: "Und bis wann?" in str(chats(openai_api)))
    desk.drain()

    for received in (chats(openai_api), openai_api.embedded):
        assert "beiliegende" in str(received)
        assert ("Heizkosten" in str(received)) == is_sent
        assert is_sent or "12-345" not in str(received)


@pytest.mark.parametrize(
    ("chosen", "unasked", "asked"),
    [("local", False, False), ("always", True, True), ("ask", False, True), ("never", False, True)],
)
def test_leaving_the_default_does_not_share_what_was_read_unasked(home, chosen, unasked, asked):
    owner = home.owner(owners.DEFAULT, create=True).id
    with home.db.writing() as tx:
        preferences.change(tx, owner, attachments=chosen)
        assert [attachment_sharing.is_allowed(tx, owner, automatic=one) for one in (True, False)] == [unasked, asked]


async def test_by_default_no_picture_is_shown_and_no_letter_explained(openai_api, anthropic_api, home):
    owner = home.owner(owners.DEFAULT, create=True).id
    await home.db.write(preferences.change, owner, vision=True)
    files = {"a.docx": papers.docx(papers.LETTER), "faded.png": papers.saved(Image.new("L", (600, 600), 200), "PNG")}
    models = home.models()
    read = await for_owner.read(owner, letter(files=files), 60, home.db, models, automatic=False)
    await models.close()
    assert read.public[0].letter
    assert read.public[1].problem != "no_model"
    assert openai_api.requests == anthropic_api.requests == []
