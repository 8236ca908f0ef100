"""A server that speaks OpenAI's protocol, such as Ollama or llama.cpp: where it is, whose it is, and how it fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from mailwright_core.models.failures import Vendor
from mailwright_core.models.interface import ModelFailed
from mailwright_core.web.public import is_loopback

if TYPE_CHECKING:
    from httpx import Response

# Ollama passes models that are named so on to its makers' servers.
_RELAYED = (":cloud", "-cloud")
_TOO_LONG = ("context_length_exceeded", "exceed_context_size_error")


@dataclass(frozen=True)
class Server:
    url: str | None
    key: str | None = field(default=None, repr=False)
    own: bool | None = None
    """The owner's word on whether it is theirs."""
    vendor = Vendor("the model", "the model server", "MAILWRIGHT_OPENAI_API_KEY", "MAILWRIGHT_OPENAI_URL")

    def is_own(self, model: str) -> bool:
        """Whether text for this model stays with the owner, and costs nothing."""
        return (self.on_loopback() if self.own is None else self.own) and not model.endswith(_RELAYED)

    def on_loopback(self) -> bool:
        try:
            return is_loopback(urlsplit(self.url or "").hostname or "")
        except ValueError:
            return False

    def client_options(self) -> dict[str, Any]:
        if not self.url:
            raise ModelFailed(f"there is no model server; set {self.vendor.url_setting}")
        url = self.url.rstrip("/")
        return {
            "base_url": url if urlsplit(url).path else f"{url}/v1",
            "headers": {"Authorization": f"Bearer {self.vendor.usable_key(self.key)}"} if self.key else {},
            # Unmasked text must not take a detour through a proxy that the environment names.
            "trust_env": not (self.own or self.on_loopback()),
        }

    def body(self, response: "Response", model: str) -> Any:
        """The JSON of a good response."""
        if response.is_success:
            return response.json()
        error = error_of(response)
        kinds = (error.get("code"), error.get("type"))
        if any(kind in _TOO_LONG for kind in kinds):
            raise self.vendor.flawed("too_long")
        if "insufficient_quota" in kinds:
            raise self.vendor.refused(402, model)
        if response.is_redirect or (response.status_code == 404 and not (error and model)):
            raise self.vendor.not_the_api()
        raise self.vendor.refused(response.status_code, model or "its models", response.headers.get("retry-after"))

    @contextmanager
    def explained(self) -> Iterator[None]:
        import httpx

        try:
            yield
        except httpx.HTTPError:
            raise self.vendor.unreachable() from None
        except (ValueError, TypeError, LookupError, AttributeError, httpx.InvalidURL):
            raise self.vendor.not_the_api() from None


def error_of(response: "Response") -> dict[str, Any]:
    try:
        return dict(response.json()["error"])
    except (ValueError, TypeError, LookupError):
        return {}
