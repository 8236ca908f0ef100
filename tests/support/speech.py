"""Recordings as Telegram makes them, of espeak-ng's synthetic speech."""

import io
import subprocess
import wave

import av
import numpy as np

RATE = 22_050


def spoken(text, language="en-us"):
    command = ["espeak-ng", "-v", language, "-s", "140", "--stdout", text]
    with wave.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 2**15


def silence(seconds):
    return np.zeros(int(seconds * RATE))


def recorded(*sounds, container="ogg", codec="libopus"):
    frame = av.AudioFrame.from_ndarray(np.concatenate(sounds).astype(np.float32)[None], format="flt", layout="mono")
    frame.sample_rate, file = RATE, io.BytesIO()
    with av.open(file, "w", container) as output:
        stream = output.add_stream(codec, rate=48_000, layout="mono")
        stream.bit_rate = 32_000
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
