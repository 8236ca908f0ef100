"""Says what an embedding model is made from, and what it is converted to."""

from pathlib import Path

from mailwright_core.hub import ModelRecipe
from mailwright_core.index.errors import EncoderUnavailable

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
GRAPH = "encoder.onnx"
PIECES = "pieces.model"
WORD_VECTORS = "words.npy"


def _convert(model: str, source: Path, target: Path) -> None:
    from safetensors import SafetensorError

    from mailwright_core.index.encoder import graph, tokens

    try:
        graph.convert(source, target)
        tokens.convert(source, target)
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise EncoderUnavailable(
            f"The embedding model {model} is damaged or is not a BERT model ({type(error).__name__}). "
            f"Choose one that is, such as {DEFAULT_MODEL}."
        ) from error


EMBEDDING = ModelRecipe(
    noun="embedding model",
    subfolder="encoders",
    version=2,
    sources=(CONFIG, TOKENIZER, WEIGHTS),
    room="700 MB",
    convert=_convert,
    failure=EncoderUnavailable,
)
