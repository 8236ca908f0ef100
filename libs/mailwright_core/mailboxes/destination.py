"""Works out the folder that mail is filed in, and refuses those where it must never go."""

import unicodedata
from collections.abc import Collection

from mailwright_core.errors import PermanentError
from mailwright_core.mail.folders import is_discarded, is_sent
from mailwright_core.mailboxes.folder_choice import is_among, is_within
from mailwright_core.mailboxes.interface import Connection

_LONGEST_NAME = 200


class ReservedFolder(PermanentError):
    def __init__(self) -> None:
        super().__init__("Mail is never filed in the inbox, Sent, Drafts, Spam or Trash. Choose another folder.")


def destination(
    name: str, connection: Connection, existing: Collection[str], separator: str = "/", prefix: str = ""
) -> str:
    """Return the server's name for "Outer/Inner", spelt like existing folders. `prefix` is its namespace's."""

    def known(path: str) -> str | None:
        return path if path in existing else next((one for one in existing if is_among(one, [path], separator)), None)

    levels = _levels(name)
    path = known(separator.join(levels))
    if path is None:
        if is_among(levels[0], [prefix], separator):
            del levels[0]
        path = prefix.removesuffix(separator)
        for level in levels:
            # Where dots separate the levels, "shop.example" would become two folders.
            path = f"{path}{separator if path else ''}{level.replace(separator, '_')}"
            path = known(path) or path
    if not is_ordinary(path, separator):
        raise ReservedFolder
    require_not_excluded(path, connection, separator)
    return path


def require_not_excluded(path: str, connection: Connection, separator: str = "/") -> None:
    if is_within(path, connection.excluded_folders, separator):
        raise PermanentError("That folder is excluded, so the mail would be forgotten there. Choose another one.")


def is_ordinary(path: str, separator: str = "/") -> bool:
    """Return whether a name is neither the inbox nor within Sent, Drafts, Spam or Trash."""
    levels = path.split(separator)
    top = levels[1:2] if levels[0].upper() == "INBOX" else levels[:1]
    return bool(top) and not is_discarded(top) and not is_sent(top)


def _levels(name: str) -> list[str]:
    levels = [level.strip() for level in unicodedata.normalize("NFC", name).strip().strip("/").split("/")]
    unwritable = any(unicodedata.category(letter) in ("Cc", "Cs") or letter == "\\" for letter in "".join(levels))
    if unwritable or len(name) > _LONGEST_NAME or any(not level or level.startswith(".") for level in levels):
        raise PermanentError(
            f"A folder needs a name of up to {_LONGEST_NAME} characters on one line, with no backslash and no dot in "
            'front. Write a folder within another as "Outer/Inner".'
        )
    return levels
