"""The interface through which services use language models."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

from pydantic import BaseModel

from mailwright_core.errors import MailwrightError

if TYPE_CHECKING:
    import pydantic_ai.models

T = TypeVar("T")
OutputT = TypeVar("OutputT", bound=BaseModel)
Role = Literal["small", "middle", "large"]
"""What a model is for: to classify, to write, or to write what is hard."""


class ModelFailed(MailwrightError):
    """The model gave no usable answer. The text is a short cause for the owner, and may quote the vendor."""

    said = ""
    """The vendor's message as it came. It may repeat the request, so it is shown only by `Vendor.quoted`."""


class TooLong(ModelFailed):
    """The prompt does not fit the model's context."""


class Model(Protocol):
    async def answer(self, system: str, user: str, output: type[OutputT]) -> OutputT:
        """Return the model's answer as an `output`, or raise `ModelFailed`, within a bounded time."""


class Models(Protocol):
    """All the models of an installation."""

    hosted: bool
    """Whether any of them is hosted. What one model wrote may reach another, so all then count as hosted."""

    def of(self, owner: str, role: Role) -> Model | None:
        """Return the model that works for this owner in a role; None if the role has none."""

    async def run(self, owner: str, work: Callable[["pydantic_ai.models.Model"], Awaitable[T]]) -> T:
        """Give `work` each model of the middle role in turn, until it raises no `ModelFailed`. It is for tools."""

    async def look(self, owner: str, picture: bytes, system: str, user: str, output: type[OutputT]) -> OutputT:
        """Like `Model.answer`, but about a JPEG.

        Nothing in a picture is masked, so the owner must have allowed this.
        """

    async def close(self) -> None: ...
