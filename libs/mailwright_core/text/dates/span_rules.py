"""Reads spans such as "within 14 days", "in an hour" and "two weeks ago"."""

from mailwright_core.text.dates.parts import SURE, WEAK, Parts, Piece, Span
from mailwright_core.text.dates.rules import Match, Reader

_LEADS = "within|in|ago_before|recent"


def _span(match: Match) -> Piece | None:
    passage = match.passage
    amount = _amount(match)
    if amount is None:
        return None
    count, unit = amount
    is_back = any(kind in match for kind in ("ago", "ago_before", "recent"))
    is_led = is_back or any(kind in match for kind in ("within", "in", "hence", "limit"))
    if "shift" in match and match["shift"] not in ("next", "coming"):
        return None
    is_granted = match.follows("allowed") or passage.has(match.end, "remaining") or "shift" in match
    if not is_led and (match.follows("every") or passage.is_labelled(match.start)):
        return None
    weight = SURE if is_led or unit == "workday" or (is_granted and unit != "minute") else WEAK
    if "few" in match:
        return match.piece(weight, is_unknown=True)
    is_stretch = "recent" in match or not any(kind in match for kind in ("in", "hence", "ago", "ago_before"))
    return match.piece(weight, span=Span(-count if is_back else count, unit, is_stretch))


def _amount(match: Match) -> tuple[float, str] | None:
    if written := match["length"] or match["limit"]:
        count, unit = written.split()
        return int(count), unit
    unit, passage, place = match["unit"], match.passage, match.places["unit"]
    if (
        unit == "weekend"
        or (unit == "quarter" and "recent" not in match)
        or (match["from_count"] or 0) >= (match["count"] or 1)
    ):
        return None
    if match.places.get("count", 0) > place and not passage.lexicon.bare_units:  # "минут через 40", but "in Year 8"
        return None
    if match.is_weak("unit") and not (
        "count" in match and (passage.touches(place) or "in" in match or "within" in match)
    ):
        return None
    if not any(kind in match for kind in ("count", "one", "few")):
        is_rolling = "recent" in match and (match.start + 1 < place or not passage.has(match.start, "shift"))
        is_rolling = is_rolling and not passage.has(match.end, "counted_of")
        is_led = any(kind in match for kind in ("within", "in", "ago", "ago_before", "hence"))
        if not (is_rolling and unit != "day") and not (is_led and passage.lexicon.bare_units):
            return None
    return (match["count"] or 1) + 0.5 * ("and_a_half" in match), unit


def _weekdays(match: Match) -> Piece:
    """Read "three Fridays from now"."""
    weeks = match["count"] - 1
    base = Parts(weekday=match["weekdays"], shift="last" if "ago" in match else None)
    return match.piece(SURE, span=Span(-weeks if "ago" in match else weeks, "week"), base=base)


def _weeks_from_weekday(match: Match) -> Piece | None:
    """Read the British "a week on Friday" and "Friday week"."""
    if (
        match["unit"] != "week"
        or not match.passage.traits.month_first
        or (match.follows("in", "every", "on") and "link" in match)
    ):
        return None
    is_plain = "link" in match or (match.is_closed and not match.passage.has(match.end, "of", "shift_after"))
    base = Parts(weekday=match["weekday"])
    return match.piece(SURE, span=Span(match["count"] or 1, "week"), base=base) if is_plain else None


_AMOUNTS = (
    "count|one|few and_a_half? -? unit and_a_half?",
    "count ( again=count ) unit",
    "count ordinal unit",
    "from_count=count -|to|and count unit",
    "length",
)

RULES: dict[str, Reader] = {
    **dict.fromkeys((f"{_LEADS}? {amount} hence|ago?" for amount in _AMOUNTS), _span),
    f"{_LEADS} unit and_a_half?": _span,
    f"{_LEADS} unit count": _span,
    "unit ago|recent|hence": _span,
    "count unit recent": _span,
    "length recent": _span,
    "shift count|few unit": _span,
    "unit in count": _span,
    "limit": _span,
    "count|one unit link weekday": _weeks_from_weekday,
    "weekday unit": _weeks_from_weekday,
    "count weekdays hence|ago": _weekdays,
}
