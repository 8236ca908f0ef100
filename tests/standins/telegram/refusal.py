"""An error reply of the Bot API."""

from http import HTTPStatus


class Refusal(Exception):
    def __init__(self, status: int, description: str = "", retry_after: int | None = None) -> None:
        self.status = status
        self.description = description or HTTPStatus(status).phrase
        self.retry_after = retry_after
        super().__init__(status, self.description)

    def to_json(self) -> dict:
        reply = {"ok": False, "error_code": self.status, "description": self.description}
        if self.retry_after is not None:
            reply["parameters"] = {"retry_after": self.retry_after}
        return reply


def bad_request(reason: str) -> Refusal:
    return Refusal(400, f"Bad Request: {reason}")
