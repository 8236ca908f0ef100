"""What went wrong with a call to Claude, in words for the owner, and whether to try again.

The API's own messages are never passed on: they can quote the request.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anthropic import APIError

BAD_KEY = "Anthropic does not accept the key; check ANTHROPIC_API_KEY"
NOT_THE_API = "the server does not answer like Anthropic's API; check ANTHROPIC_BASE_URL"
EMPTY = "Claude's answer was empty"
MALFORMED = "Claude's answer was not in the form asked for"
UNFINISHED = "Claude stopped before it had finished"
_TOO_LONG = "the mail is too long for Claude"

STOPPED: dict[str | None, str] = {
    "max_tokens": "Claude's answer was cut off",
    "refusal": "Claude declined to answer",
    "model_context_window_exceeded": _TOO_LONG,
    "schema_enforcement_failed": MALFORMED,
}

_BY_STATUS = {
    400: "Anthropic refused the request; a spend limit set in its console may have been reached",
    401: BAD_KEY,
    402: "Anthropic reports a billing problem; check the credit in its console",
    403: "the Anthropic key may not use {model}",
    404: "Anthropic has no model named {model}",
    413: _TOO_LONG,
    429: "Anthropic's rate limit was reached",
    529: "Claude is overloaded",
}
_ATTEMPTS = 3
_FIRST_PAUSE = 0.5
# An outline now is worth more than a draft after a long wait.
_LONGEST_PAUSE = 5.0


def cause(error: "APIError", model: str) -> str:
    from anthropic import APIStatusError

    if not isinstance(error, APIStatusError):
        return "Anthropic could not be reached"
    if _is_spend_cap(error.error_code):
        return "the Anthropic spend limit was reached; raise it in Anthropic's console"
    return _BY_STATUS.get(error.status_code, "Anthropic failed with HTTP {status}").format(
        model=model, status=error.status_code
    )


def pause_before_retry(error: "APIError", attempts: int) -> float | None:
    """Seconds to wait, or None where another attempt is pointless."""
    from anthropic import APIStatusError

    if attempts >= _ATTEMPTS:
        return None
    backoff = _FIRST_PAUSE * attempts
    if not isinstance(error, APIStatusError):
        return backoff
    headers = error.response.headers
    passing = error.status_code in (408, 409, 429) or error.status_code >= 500
    if not passing or _is_spend_cap(error.error_code) or headers.get("x-should-retry") == "false":
        return None
    try:
        pause = float(headers.get("retry-after", backoff))
    except ValueError:
        return None
    return pause if 0 <= pause <= _LONGEST_PAUSE else None


def _is_spend_cap(error_code: str | None) -> bool:
    """It arrives as a 429 like any rate limit, but lasts until the end of the month."""
    return (error_code or "").endswith("spend_limit_reached")
