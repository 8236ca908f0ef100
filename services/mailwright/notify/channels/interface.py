"""What every channel offers. tests/integration/channels holds each one to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from mailwright.notify.views.view import View

Keys: TypeAlias = Sequence[Sequence[tuple[str, str]]]
"""A view's buttons as rows of labels, each with the data that a press brings back."""


@dataclass(frozen=True)
class Received:
    """Something that a user did, as the channel reports it. It can be stored, and read later with `Channel.read`."""

    id: int
    user: int | None
    payload: str


@dataclass(frozen=True)
class Press:
    user: int
    data: str
    """Empty for a press that must not count."""
    on: int | None
    """The number of the message whose button it is."""
    id: str = ""


@dataclass(frozen=True)
class SentFile:
    id: str
    """What `Channel.download` takes."""
    name: str
    content_type: str
    size: int
    spoken_seconds: float | None = None
    """The length of a voice note, or 0 if that is not known. None for any other file."""


@dataclass(frozen=True)
class Typed:
    """A message from a user. With neither text nor a file, it is of a kind that is of no use, such as a sticker."""

    user: int
    text: str = ""
    """The message, or the caption of its file."""
    file: SentFile | None = None
    replies_to: int | None = None
    its_buttons: Sequence[str] = ()
    """The data of the buttons on the message that it replies to."""


Input: TypeAlias = Press | Typed


class Channel(Protocol):
    """Shows views to users, and reports what they do. A failure that will pass is raised as `RetryLater`."""

    id: str
    """Tells its chats from those of any other channel or bot."""
    length: int
    """The most text that one message may hold, in UTF-16 units."""

    async def receive(self, seconds: int, stored: Sequence[Received] = ()) -> Sequence[Received]:
        """Wait for input. What is `stored` will not come again."""

    def read(self, payload: str) -> Input | None:
        """Return what a received payload means, or None if it is to be ignored."""

    async def show(self, user: int, view: View, keys: Keys, *, under: int | None = None, after: int = 0) -> int:
        """Show a new message, and return its number. `after` is the highest number known to be older."""

    async def edit(self, user: int, number: int, view: View, keys: Keys) -> None:
        """Show a view in the place of a message."""

    async def remove_buttons(self, user: int, number: int) -> None: ...

    async def answer(self, done: Input, text: str) -> None:
        """Give the short answer to an input, which may be empty. It is not kept, and a failure is not raised."""

    async def show_working(self, user: int, text: str) -> None:
        """Show that an answer is on its way, by this text if there is no sign for that. A failure is not raised."""

    async def download(self, file: SentFile) -> bytes | None:
        """Return a file's bytes, or None if the channel will not hand them over."""
