"""What went wrong with a call, in words for the owner, and whether to try again.

A vendor's own messages are never passed on: they can quote the request.
"""

from dataclasses import dataclass
from typing import Literal

from mailwright_core.models.interface import ModelFailed

Flaw = Literal["cut_off", "declined", "too_long", "malformed", "empty", "unfinished"]

_FLAWS: dict[Flaw, str] = {
    "cut_off": "{writer}'s answer was cut off",
    "declined": "{writer} declined to answer",
    "too_long": "the mail is too long for {writer}",
    "malformed": "{writer}'s answer was not in the form asked for",
    "empty": "{writer}'s answer was empty",
    "unfinished": "{writer} stopped before it had finished",
}
_STATUSES = {
    400: "{host} refused the request",
    401: "{host} does not accept the key; check {key_setting}",
    402: "{host} reports a billing problem; check the credit there",
    403: "the key for {host} may not use {model}",
    404: "{host} has no model named {model}",
    413: _FLAWS["too_long"],
    429: "{host}'s rate limit was reached",
    503: "{writer} is overloaded",
    529: "{writer} is overloaded",
}
_ATTEMPTS = 3
_FIRST_PAUSE = 0.5
# The next model, or an outline, now is worth more than a draft after a long wait.
_LONGEST_PAUSE = 5.0


class Setback(ModelFailed):
    """A failure that may pass."""

    def __init__(self, cause: str, retry_after: str | None = None) -> None:
        super().__init__(cause)
        self._retry_after = retry_after

    def pause(self, attempts: int) -> float | None:
        """Seconds to wait, or None where another attempt is not worth it."""
        try:
            pause = float(self._retry_after or _FIRST_PAUSE * attempts)
        except ValueError:
            return None
        return pause if attempts < _ATTEMPTS and 0 <= pause <= _LONGEST_PAUSE else None


class TimedOut(ModelFailed):
    """The vendor may have gone on working, and may bill for that."""


@dataclass(frozen=True)
class Vendor:
    """The names by which an owner knows a provider, and the failures that all providers share."""

    writer: str
    host: str
    key_setting: str
    url_setting: str

    def flawed(self, flaw: Flaw) -> ModelFailed:
        return ModelFailed(_FLAWS[flaw].format(writer=self.writer))

    def refused(self, status: int, model: str, retry_after: str | None = None) -> ModelFailed:
        cause = _STATUSES.get(status, "{host} failed with HTTP {status}").format(
            model=model, status=status, **vars(self)
        )
        return Setback(cause, retry_after) if status in (408, 409, 429) or status >= 500 else ModelFailed(cause)

    def unreachable(self) -> Setback:
        return Setback(f"{self.host} could not be reached")

    def not_the_api(self) -> ModelFailed:
        return ModelFailed(f"what answers is not {self.host}'s API; check {self.url_setting}")

    def timed_out(self, seconds: float) -> TimedOut:
        return TimedOut(f"{self.writer} did not answer within {seconds:.3g} seconds")

    def usable_key(self, key: str | None) -> str:
        """An SDK that is given no key looks for one elsewhere, and one with odd characters fails while quoting it."""
        if not (key := (key or "").strip()):
            raise ModelFailed(f"there is no key for {self.host}; set {self.key_setting}")
        if not (key.isascii() and key.isprintable()):
            raise self.refused(401, "")
        return key
