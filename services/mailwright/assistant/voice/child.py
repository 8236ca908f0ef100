"""The child process. It builds the speech model, or transcribes its standard input, and prints one JSON object."""

import json
import sys
from pathlib import Path

from mailwright.assistant.voice.files import WHISPER, SpeechModelUnavailable
from mailwright_core.chat.translator import NotPossible


def _build(cache: str, model: str) -> dict[str, object]:
    WHISPER.build_once(Path(cache), model)
    return {}


def _transcribe(folder: str, language: str) -> dict[str, object]:
    from mailwright.assistant.voice import audio, whisper

    if not (pieces := audio.speech_in(audio.decode(sys.stdin.buffer.read()))):
        raise NotPossible("voice.silent")
    try:
        transcript = whisper.transcribe(Path(folder), pieces, language)
    except (RuntimeError, OSError, ValueError) as error:
        raise SpeechModelUnavailable(
            f"The speech model cannot be run ({type(error).__name__}). Delete {folder}, and it is fetched again."
        ) from error
    if not any(map(str.isalnum, transcript.text)):
        raise NotPossible("voice.silent")
    return vars(transcript)


def main(job: str, *arguments: str) -> None:
    try:
        report = {"build": _build, "transcribe": _transcribe}[job](*arguments)
    except NotPossible as refusal:
        report = {"refusal": refusal.key, "values": refusal.values}
    except SpeechModelUnavailable as error:
        report = {"refusal": "voice.no_model", "values": {"problem": str(error)}}
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
