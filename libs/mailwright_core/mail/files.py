"""Mail as people save it: .eml files, mboxes, Maildirs, and folders of these."""

import codecs
import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BufferedReader, FileIO
from pathlib import Path

from imapclient import imap_utf7

from mailwright_core.errors import PermanentError
from mailwright_core.mail import mbox
from mailwright_core.mail.folders import is_discarded, is_sent
from mailwright_core.mail.headers import Headers
from mailwright_core.mail.limits import MAX_BYTES, MAX_HEADER_BYTES, TOO_LARGE, Unreadable
from mailwright_core.mail.tree import as_sent, looks_like_mail, read_header

_MAILDIR_DISCARDED = re.compile(r"[:;!]2,[A-Z]*[DT][A-Za-z]*$")  # the Draft and Trashed flags
_MAILBOX_SUFFIX = re.compile(r"\.(?:mbox|mbx|sbd)$", re.IGNORECASE)
_SNIFFED_BYTES = 1 << 16


@dataclass(frozen=True)
class Saved:
    origin: str
    """The file and, in an mbox, the message's position."""
    raw: bytes | None
    error: str | None = None
    """Why there is no `raw`."""
    sent: bool = False
    discarded: bool = False
    """In Trash, Spam or Drafts."""
    labels: tuple[str, ...] = ()
    """Its Takeout labels, or else the names of its folders below the given path."""
    saved_at: datetime | None = None


@dataclass(frozen=True)
class Skipped:
    """A file in a folder that is not mail."""

    path: Path


@dataclass(frozen=True)
class _Place:
    given: tuple[str, ...]
    """The name of the folder that was asked for: no label, but it may be "Sent"."""
    below: tuple[str, ...] = ()

    def inside(self, name: str) -> "_Place":
        return _Place(self.given, self.below + _folder_names(name))


def read_paths(paths: Sequence[Path]) -> Iterator[Saved | Skipped]:
    """Every message under the paths, one at a time, in their order and then by file name."""
    for path in paths:
        try:
            path.stat()
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else "Not a valid path"
            raise PermanentError(f"{path}: {cause}. Give an .eml file, an mbox, a Maildir or a folder.") from None
    return (found for path in paths for found in _given(path))


def _given(path: Path) -> Iterator[Saved | Skipped]:
    if path.is_dir():
        return _folder(path, _Place(_folder_names(path.resolve().name)), seen=set())
    return _file(path, _Place(_folder_names(path.resolve().parent.name)), named=True)


def _folder(folder: Path, place: _Place, seen: set[Path]) -> Iterator[Saved | Skipped]:
    if folder.resolve() in seen:  # a link that leads back up
        return
    seen.add(folder.resolve())
    try:
        children = sorted(folder.iterdir())
        folders = {child.name for child in children if child.is_dir()}
    except OSError as error:
        yield Saved(str(folder), None, f"the folder cannot be opened: {error.strerror}")
        return
    maildir = "cur" in folders or {"new", "tmp"} <= folders
    for child in children:
        if child.name not in folders:
            stray = child.name.startswith("._") or not child.is_file()  # macOS leaves a "._" twin of each file
            yield from [Skipped(child)] if stray else _file(child, place, named=False)
        elif not maildir or child.name not in ("cur", "new", "tmp"):
            yield from _folder(child, place.inside(child.name), seen)
        elif child.name != "tmp":  # which holds deliveries that are not complete
            yield from _folder(child, place, seen)


def _file(path: Path, place: _Place, *, named: bool) -> Iterator[Saved | Skipped]:
    is_eml = path.suffix.lower() == ".eml"
    try:
        with BufferedReader(FileIO(path), _SNIFFED_BYTES) as file:
            head = file.peek()
            start = head.removeprefix(codecs.BOM_UTF8).lstrip()
            if not is_eml and mbox.starts_mbox(start):
                file.read(len(head) - len(start))
                place = _Place(_folder_names(path.name)) if named else place.inside(path.name)
                for number, entry in enumerate(mbox.entries(file), 1):
                    yield _saved(f"{path}, message {number}", entry.raw, place, entry.saved_at)
            elif is_eml or named or looks_like_mail(as_sent(head)):
                status = path.stat()
                raw = None if status.st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
                yield _saved(str(path), raw, place, datetime.fromtimestamp(status.st_mtime, UTC))
            else:
                yield Skipped(path)
    except OSError as error:
        yield Saved(str(path), None, f"the file cannot be opened: {error.strerror}")


def _saved(origin: str, raw: bytes | None, place: _Place, saved_at: datetime | None) -> Saved:
    takeout = _takeout_labels(raw or b"")
    names = takeout or place.given + place.below
    return Saved(
        origin=origin.encode(errors="replace").decode(),
        raw=raw,
        error=TOO_LARGE if raw is None else None,
        sent=is_sent(names),
        discarded=is_discarded(names) or bool(_MAILDIR_DISCARDED.search(origin)),
        labels=takeout or place.below,
        saved_at=saved_at,
    )


def _takeout_labels(raw: bytes) -> tuple[str, ...]:
    if b"x-gmail-labels" not in as_sent(raw[:MAX_HEADER_BYTES]).lower():
        return ()
    try:
        field = Headers(read_header(raw)).text("X-Gmail-Labels")
    except Unreadable:  # which parsing will report
        return ()
    labels = next(csv.reader([field[:10_000]], skipinitialspace=True), [])
    return tuple(label for label in labels if label)


def _folder_names(name: str) -> tuple[str, ...]:
    """Maildir++ keeps the folder Work/Plans as ".Work.Plans", in IMAP's modified UTF-7."""
    name = name.encode(errors="replace").decode()
    if re.search(r"&[\w+,]{3,}-", name):
        with suppress(ValueError):
            name = imap_utf7.decode(name.encode("ascii"))
    name = _MAILBOX_SUFFIX.sub("", unicodedata.normalize("NFC", name))
    if name == "mbox":  # Apple Mail exports a folder as Name.mbox/mbox
        return ()
    return tuple(filter(None, name.split(".") if name.startswith((".", "INBOX.")) else [name]))
