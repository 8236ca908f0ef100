"""What Telegram demands of `reply_markup`."""

from tests.standins.telegram.refusal import bad_request

_MAX_CALLBACK_BYTES = 64
_MAX_PLACEHOLDER = 64


def checked(reply_markup: dict | None) -> dict:
    """The markup as it is kept with a message, where a keyboard without buttons is no keyboard."""
    reply_markup = reply_markup or {}
    if len(reply_markup.get("input_field_placeholder", "")) > _MAX_PLACEHOLDER:
        raise bad_request("input field placeholder is too long")
    for button in buttons(reply_markup):
        _check_button(button)
    return {} if "inline_keyboard" in reply_markup and not buttons(reply_markup) else reply_markup


def buttons(reply_markup: dict) -> list[dict]:
    return [button for row in reply_markup.get("inline_keyboard", []) for button in row]


def is_inline_or_absent(reply_markup: dict) -> bool:
    return not reply_markup or "inline_keyboard" in reply_markup


def _check_button(button: dict) -> None:
    if not button.get("text"):
        raise bad_request("can't parse inline keyboard button: the button has no text")
    if not any(action for name, action in button.items() if name not in {"text", "style"}):
        raise bad_request("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
    if len(button.get("callback_data", "").encode()) > _MAX_CALLBACK_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
