"""What the services need from a language model."""

from typing import Protocol, TypeVar

from pydantic import BaseModel

from mailwright_core.errors import MailwrightError

Shape = TypeVar("Shape", bound=BaseModel)


class ModelFailed(MailwrightError):
    """The model gave no usable answer. The text is a short cause for the owner, and never the vendor's own words."""


class Model(Protocol):
    async def answer(self, system: str, user: str, shape: type[Shape]) -> Shape:
        """Return the model's answer as a `shape`, or raise `ModelFailed`, within a bounded time."""
