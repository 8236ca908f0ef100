"""Downloads an embedding model and converts it, once for all processes."""

import hashlib
import os
import re
import shutil
from pathlib import Path

from mailwright_core.index.errors import EncoderUnavailable

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
GRAPH = "encoder.onnx"
PIECES = "pieces.model"
WORD_VECTORS = "words.npy"

_SOURCES = (CONFIG, TOKENIZER, WEIGHTS)
# Raise this when the built files change, so that old ones are not loaded.
_BUILD = 2
_HUB_SECONDS = 10


def built_folder(cache: Path, model: str) -> Path:
    """Return the folder of a converted model. It appears by one rename, so it is whole if it exists."""
    name = re.sub(r"[^\w.-]", "-", Path(model).name)
    digest = hashlib.sha256(f"{_BUILD} {model}".encode()).hexdigest()[:8]
    return cache / "encoders" / f"{name}-{digest}"


def build_once(cache: Path, model: str) -> None:
    """Fetch and convert the model, or wait for the process that is doing so."""
    from filelock import FileLock

    target = built_folder(cache, model)
    work = target.with_name(f"{target.name}.partial")
    local = None if target.is_dir() else _local(model)  # Before the lock, so that a wrong path leaves no file behind.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{target.name}.lock")):
            if target.is_dir():
                return
            source = local or _download(model, work / "download")
            _convert(model, source, work / "built")
            (work / "built").rename(target)
            shutil.rmtree(work)
    except OSError as error:
        raise EncoderUnavailable(
            f"The embedding model cannot be saved in {cache} ({error.strerror}). It needs 700 MB there."
        ) from error


def is_folder(model: str) -> bool:
    """Tell a folder's path from a hub id."""
    folder = Path(model).expanduser()
    return folder.is_absolute() or folder.is_dir() or model.startswith(".")


def _local(model: str) -> Path | None:
    if not is_folder(model):
        return None
    folder = Path(model).expanduser()
    if missing := [name for name in _SOURCES if not (folder / name).is_file()]:
        raise EncoderUnavailable(f"The embedding model's folder {folder} lacks {', '.join(missing)}. Copy them there.")
    return folder


def _download(model: str, folder: Path) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # A download retries for a long time; this asks once, so that being offline is known at once.
        get_hf_file_metadata(hf_hub_url(model, CONFIG), timeout=_HUB_SECONDS)
        for name in _SOURCES:
            hf_hub_download(model, name, local_dir=folder)
    except Exception as error:  # The hub's errors and those of its HTTP clients share no base.
        raise EncoderUnavailable(
            f"The embedding model {model} could not be downloaded ({type(error).__name__}). Check its name, "
            "the free disk space and the connection to huggingface.co, or name a folder that holds the model."
        ) from error
    return folder


def _convert(model: str, source: Path, target: Path) -> None:
    from safetensors import SafetensorError

    from mailwright_core.index.encoder import graph, tokens

    target.mkdir(parents=True, exist_ok=True)
    try:
        graph.convert(source, target)
        tokens.convert(source, target)
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise EncoderUnavailable(
            f"The embedding model {model} is damaged or is not a BERT model ({type(error).__name__}). "
            f"Choose one that is, such as {DEFAULT_MODEL}."
        ) from error
    for path in target.iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())
