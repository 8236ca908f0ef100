"""Runs Whisper on CTranslate2. faster-whisper does the same, but needs an older `tokenizers` than search does."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mailwright.assistant.voice.audio import PIECE_SECONDS, RATE, Samples
from mailwright.assistant.voice.files import TOKENIZER
from mailwright.assistant.voice.transcriber import Transcript
from mailwright_core.languages import LANGUAGES

_WINDOW, _HOP = 400, 160
# Another language has to be this many times as likely as the owner's.
_PREFERENCE = 3
# Whisper's own signs of a failure: a low mean log probability, and text that repeats itself.
_SURE_FROM, _REPEATS_FROM = -1.0, 2.4


def transcribe(folder: Path, pieces: Sequence[Samples], preferred: str) -> Transcript:
    """Write down speech, in the one of our languages that its first piece is in."""
    model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
    tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
    texts, language, is_sure = [], "", True
    for piece in pieces:
        encoded = model.encode(ctranslate2.StorageView.from_array(_spectrogram(piece, model.n_mels)))
        if not language:
            chances = dict(model.detect_language(encoded)[0])
            language = max(LANGUAGES, key=lambda one: chances[f"<|{one}|>"] * (_PREFERENCE if one == preferred else 1))
        prompt = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        [found] = model.generate(encoded, [prompt], beam_size=5, return_scores=True)
        texts.append(text := tokenizer.decode(found.sequences_ids[0]).strip())
        repeats = len(text.encode()) > _REPEATS_FROM * len(zlib.compress(text.encode()))
        is_sure = is_sure and found.scores[0] >= _SURE_FROM and not repeats
    return Transcript(" ".join(texts).strip(), language, is_sure)


def _spectrogram(samples: Samples, bands: int) -> NDArray[np.float32]:
    """Compute the log-mel spectrogram that Whisper was trained on, as a batch of one."""
    padded = np.pad(np.pad(samples, (0, PIECE_SECONDS * RATE - len(samples))), _WINDOW // 2, "reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW + 1)[:-1])) ** 2
    logs = np.log10(np.maximum(_mel_filters(bands) @ power.T, 1e-10))
    return np.ascontiguousarray([(np.maximum(logs, logs.max() - 8) + 4) / 4], np.float32)


def _mel_filters(bands: int) -> NDArray[np.float64]:
    """Return triangles of equal area on Slaney's scale, which is linear up to 15 mel, or 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    corners = (edges[at : at + 3] for at in range(bands))
    return np.array([np.interp(hertz, one, [0, 2 / (one[2] - one[0]), 0]) for one in corners])
