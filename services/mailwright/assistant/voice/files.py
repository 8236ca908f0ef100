"""Says what the speech model is made from. Only the child process builds it."""

from pathlib import Path

from mailwright_core.errors import TransientError
from mailwright_core.hub import ModelRecipe

CONFIG = "config.json"
GENERATION = "generation_config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"


class SpeechModelUnavailable(TransientError):
    """The speech model cannot be fetched, built or loaded."""


def _convert(model: str, source: Path, target: Path) -> None:
    from safetensors import SafetensorError

    from mailwright.assistant.voice import converting

    try:
        converting.convert(source, target)
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise SpeechModelUnavailable(
            f"The speech model {model} is damaged or is not a multilingual Whisper model ({type(error).__name__}). "
            "Choose one that is with MAILWRIGHT_VOICE_MODEL."
        ) from error


WHISPER = ModelRecipe(
    noun="speech model",
    subfolder="speech",
    version=1,
    sources=(CONFIG, GENERATION, TOKENIZER, WEIGHTS),
    room="1.3 GB",
    convert=_convert,
    failure=SpeechModelUnavailable,
)
