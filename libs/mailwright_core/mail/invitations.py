"""Calendar invitations (RFC 5545, 5546) as the few lines that a mail client shows for them."""

from datetime import date, datetime
from typing import Any

_LARGEST = 1024 * 1024
_MOST_EVENTS = 10
_HEADINGS = {"REQUEST": "Invitation", "CANCEL": "Cancelled", "REPLY": "Answer to", "COUNTER": "New time proposed"}


def describe(ics: str) -> str:
    """Empty when the calendar cannot be read: it is still listed as an attachment."""
    from icalendar import Calendar

    if len(ics) > _LARGEST:
        return ""
    try:
        # As bytes, because the library takes a string of one line for the path of a file.
        calendar = Calendar.from_ical(ics.encode())
        heading = _HEADINGS.get(str(calendar.get("METHOD", "")).upper(), "Event")
        return "\n\n".join(_event(event, heading) for event in calendar.walk("VEVENT")[:_MOST_EVENTS])
    except (ValueError, TypeError, LookupError, AttributeError, OSError):
        return ""


def _event(event: Any, heading: str) -> str:
    fields = {
        heading: event.get("SUMMARY", "(no title)"),
        "When": " to ".join(_moment(event.decoded(name)) for name in ("DTSTART", "DTEND") if name in event),
        "Where": event.get("LOCATION"),
        "Organizer": str(event.get("ORGANIZER", "")).lower().removeprefix("mailto:"),
        "Details": str(event.get("DESCRIPTION", "")).strip(),
    }
    return "\n".join(f"{label}: {value}" for label, value in fields.items() if value)


def _moment(moment: date) -> str:
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip() if isinstance(moment, datetime) else str(moment)
