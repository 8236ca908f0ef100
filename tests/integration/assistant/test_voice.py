"""Voice notes in Telegram. Only one test runs Whisper; for the others, a recording is the text that it says."""

import asyncio
import sys

import pytest
from sqlalchemy import select

from mailwright.assistant.interpretation import Conversation
from mailwright.assistant.voice.transcriber import Transcriber, Transcript
from mailwright_core.chat import turns
from mailwright_core.chat.translator import NotPossible
from mailwright_core.db import schema
from mailwright_core.forms import profiles
from tests.servers.process import require
from tests.support.speech import recorded, silence, spoken
from tests.support.waiting import eventually


@pytest.fixture
def settings():
    return {"voice_model": "openai/whisper-tiny", "undo_seconds": 600}


@pytest.fixture
def read_aloud(monkeypatch):
    """A recording that ends in an ellipsis is mumbled. Returns a list, and nothing is heard while that has an item."""
    held = []

    async def transcribe(self, recording, language):
        while held:  # noqa: ASYNC110 - the test is on another thread
            await asyncio.sleep(0.02)
        if not (text := recording.decode().strip()):
            raise NotPossible("voice.silent")
        return Transcript(text, language, is_sure=not text.endswith("…"))

    monkeypatch.setattr(Transcriber, "transcribe", transcribe)
    monkeypatch.setattr(Transcriber, "must_fetch", lambda self: False)
    return held


def stored_turns(desk):
    return desk.read(lambda tx: tx.execute(select(schema.turns).order_by(schema.turns.c.id)).all())


def latest(desk):
    return max(desk.drafts(), key=lambda draft: draft.id)


def test_whisper_takes_a_dictated_reply_and_invents_nothing_for_silence(desk):
    require("espeak-ng")
    desk.receive()
    desk.phone.prompted(desk.card(), "Edit")
    desk.phone.user.send_voice(recorded(silence(3)))
    desk.phone.sees("I heard no words", seconds=200)
    desk.phone.user.send_voice(recorded(spoken("Thank you very much. I will call you tomorrow morning.")))
    assert "tomorrow morning" in desk.phone.sees("🎤 “", seconds=90).text
    desk.phone.sees("tomorrow morning", "Send")


def test_a_note_is_shown_as_heard_and_acts_on_the_card_that_it_replies_to(either_database, read_aloud, desk):
    desk.receive()
    card = desk.card()
    desk.receive("Could you bring the keys?", sender="Tom <tom@example.net>", subject="Keys")
    desk.card("keys")
    read_aloud.append("busy")
    desk.phone.user.send_voice(b"Remind me about this tomorrow at 3.", card)
    shown = desk.phone.sees("🎤 Listening")
    read_aloud.clear()
    assert desk.phone.sees("🎤 “Remind me about this tomorrow at 3.”", "Undo") is shown
    [turn] = stored_turns(desk)
    assert ("15:00" in shown.text, turn.message, turn.voice) == (True, desk.stored()[0].id, None)


def test_notes_fill_the_gaps_in_turn_and_none_sends(read_aloud, desk):
    desk.receive("Hello Olga,\n\nWhen do you move in? Can we park there?\n\nAnna")
    desk.phone.prompted(desk.card("move in"), "Fill in")
    desk.phone.user.send_voice(b"On 3 March.")
    desk.phone.sees("Can we park there?\n\nYour")
    desk.drain()
    desk.phone.user.send_voice(b"Yes, in the yard.", kind="video_note")
    card = desk.phone.sees("Yes, in the yard.", "Send")
    desk.phone.sees("🎤 “On 3 March.”")
    desk.phone.user.send_voice(b"Send it.", card)
    desk.phone.sees("never send a mail")
    assert ("On 3 March." in card.text, latest(desk).state) == (True, "pending")


def test_a_second_note_does_not_replace_what_the_first_has_dictated(read_aloud, desk):
    desk.receive()
    desk.phone.prompted(desk.card(), "Edit")
    desk.drain()
    desk.stop()
    desk.phone.user.send_voice(b"Here it is.")
    desk.phone.user.send_voice(b"Is anything urgent?")
    desk.start()
    desk.phone.sees("🎤 “Is anything urgent?”")
    desk.drain()
    assert latest(desk).reply.wording.body == "Here it is."


def test_a_spoken_id_number_is_not_stored_in_the_clear_or_kept_for_a_model(read_aloud, desk):
    desk.prefer(forms="on")
    desk.phone.user.say("/profile")
    desk.phone.prompted(desk.phone.sees("Your profile"), "ID number")
    desk.drain()
    desk.phone.user.send_voice(b"039337424.")
    assert "🎤 “039337424.”" in desk.phone.sees("check digit").text
    desk.drain()
    desk.phone.user.send_voice(b"039337423.")
    eventually(lambda: desk.read(profiles.of_owner, desk.home.vault, desk.owner) == {"id_number": "039337423"})
    desk.phone.user.say("anything urgent?")
    rows = eventually(lambda: len(found := stored_turns(desk)) == 3 and found)
    assert "3933742" not in repr(rows)
    assert desk.read(Conversation.of, desk.read(turns.get, desk.owner, rows[-1].id)).earlier == []


def test_what_is_mumbled_is_shown_and_not_done_and_holds_a_mail_back(read_aloud, desk):
    card = desk.ready_card()
    desk.phone.tap(card, "Send")
    desk.phone.user.send_voice("Archive this…".encode(), card)
    shown = desk.phone.sees("not sure that I heard that right").text
    assert ("🎤 “Archive this…”" in shown, "held back" in shown, latest(desk).state) == (True, True, "pending")


def test_a_long_note_is_refused_unfetched_and_an_audio_file_stays_a_file(desk, telegram):
    desk.phone.user.send_voice(b"a lecture", seconds=121)
    desk.phone.sees("up to 120 seconds")
    assert telegram.files.downloads == {}
    desk.phone.user.send_voice(b"a song", desk.ready_card(), kind="audio")
    desk.phone.sees("song.mp3", "Send")
    assert stored_turns(desk) == []


def test_a_missing_extra_is_named(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    desk.phone.user.send_voice(b"a note")
    desk.phone.sees("pip install 'mailwright[voice]'")
    assert [turn.voice for turn in stored_turns(desk)] == [None]


def test_a_model_that_cannot_be_fetched_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(NotPossible) as refused:
        asyncio.run(Transcriber(tmp_path, "openai/whisper-small").transcribe(b"a note", "en"))
    assert "openai/whisper-small could not be downloaded" in refused.value.values["problem"]
