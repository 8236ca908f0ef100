"""Decoding recordings and finding the speech in them."""

import numpy as np
import pytest

from mailwright.assistant.voice import audio
from mailwright_core.chat.translator import NotPossible
from tests.servers.process import require
from tests.support.speech import RATE, recorded, silence, spoken

TIME = np.arange(4 * RATE) / RATE


@pytest.mark.parametrize(
    ("container", "codec"), [("ogg", "libopus"), ("mp4", "aac"), ("wav", "pcm_s16le"), ("mp3", "mp3")]
)
def test_the_usual_formats_are_read(container, codec):
    samples = audio.decode(recorded(0.5 * np.sin(2 * np.pi * 440 * TIME), container=container, codec=codec))
    pitch = np.abs(np.fft.rfft(samples)).argmax() * audio.RATE / len(samples)
    assert (len(samples) / audio.RATE, pitch) == (pytest.approx(4, abs=0.1), pytest.approx(440, abs=2))


@pytest.mark.parametrize("content", [b"", b"OggS and then nothing", b"Dear Anna,\n" * 500])
def test_what_is_no_recording_is_refused(content):
    with pytest.raises(NotPossible) as refused:
        audio.decode(content)
    assert refused.value.key == "voice.unreadable"


def test_a_recording_is_held_to_the_limit_whatever_its_sender_says():
    with pytest.raises(NotPossible) as refused:
        audio.decode(recorded(silence(125), container="flac", codec="flac"))
    assert refused.value.key == "voice.too_long"


@pytest.mark.parametrize(
    "sound",
    [silence(0.01), silence(4), np.random.default_rng(1).normal(0, 0.1, len(TIME)), np.sin(2 * np.pi * 100 * TIME) / 3],
    ids=["click", "silence", "hiss", "hum"],
)
def test_silence_and_noise_hold_no_speech(sound):
    assert audio.speech_in(audio.decode(recorded(sound))) == []


def test_one_short_word_is_speech():
    require("espeak-ng")
    assert len(audio.speech_in(audio.decode(recorded(silence(1), spoken("no"), silence(1))))) == 1


def test_long_speech_loses_only_its_pauses_and_comes_in_pieces_that_whisper_takes():
    require("espeak-ng")
    speech = np.tile(spoken("Tell her that Thursday works for me and that I will bring the floor plan"), 8)
    pieces = audio.speech_in(audio.decode(recorded(silence(10), speech, silence(10), container="flac", codec="flac")))
    seconds = [len(piece) / audio.RATE for piece in pieces]
    assert max(seconds) <= 30 < sum(seconds) == pytest.approx(len(speech) / RATE, abs=2)
