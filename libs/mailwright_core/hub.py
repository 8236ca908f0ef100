"""Downloads a model from the hub, or takes it from a folder, and converts it, once for all processes."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mailwright_core.errors import MailwrightError

_HUB_SECONDS = 10


def is_folder(model: str) -> bool:
    """Tell a folder's path from a hub id."""
    folder = Path(model).expanduser()
    return folder.is_absolute() or folder.is_dir() or model.startswith(".")


@dataclass(frozen=True)
class ModelRecipe:
    """How models of one kind are fetched and built."""

    noun: str
    subfolder: str
    version: int
    """Raise it when the built files change, so that old ones are not loaded."""
    sources: tuple[str, ...]
    room: str
    """The disk space that building takes."""
    convert: Callable[[str, Path, Path], None]
    """Takes the model's name, the folder of its sources, and an empty one to fill."""
    failure: type[MailwrightError]

    def built_folder(self, cache: Path, model: str) -> Path:
        """Return the folder of a converted model. It appears by one rename, so it is whole if it exists."""
        name = re.sub(r"[^\w.-]", "-", Path(model).name)
        digest = hashlib.sha256(f"{self.version} {model}".encode()).hexdigest()[:8]
        return cache / self.subfolder / f"{name}-{digest}"

    def build_once(self, cache: Path, model: str) -> None:
        """Fetch and convert the model, or wait for the process that is doing so."""
        from filelock import FileLock

        target = self.built_folder(cache, model)
        work = target.with_name(f"{target.name}.partial")
        local = None if target.is_dir() else self.local(model)  # Before the lock, so that a wrong path leaves no file.
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(target.with_name(f"{target.name}.lock")):
                if target.is_dir():
                    return
                source = local or self._download(model, work / "download")
                (built := work / "built").mkdir(parents=True, exist_ok=True)
                self.convert(model, source, built)
                for path in built.iterdir():
                    with path.open("rb") as file:
                        os.fsync(file.fileno())
                built.rename(target)
                shutil.rmtree(work)
        except OSError as error:
            raise self.failure(
                f"The {self.noun} cannot be saved in {cache} ({error.strerror}). It needs {self.room} there."
            ) from error

    def local(self, model: str) -> Path | None:
        """Return the folder that a model's name stands for, or None for a hub id. Raises if it lacks a file."""
        if not is_folder(model):
            return None
        folder = Path(model).expanduser()
        if missing := [name for name in self.sources if not (folder / name).is_file()]:
            raise self.failure(f"The {self.noun}'s folder {folder} lacks {', '.join(missing)}. Copy them there.")
        return folder

    def _download(self, model: str, folder: Path) -> Path:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        try:
            # A download retries for a long time; this asks once, so that being offline is known at once.
            get_hf_file_metadata(hf_hub_url(model, self.sources[0]), timeout=_HUB_SECONDS)
            for name in self.sources:
                hf_hub_download(model, name, local_dir=folder)
        except Exception as error:  # The hub's errors and those of its HTTP clients share no base.
            raise self.failure(
                f"The {self.noun} {model} could not be downloaded ({type(error).__name__}). Check its name, "
                "the free disk space and the connection to huggingface.co, or name a folder that holds the model."
            ) from error
        return folder
