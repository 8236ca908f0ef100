"""Reads dates that have a day of the month: "15.03.2026", "the 3rd of May", "the 12th"."""

from mailwright_core.text.dates.parts import ASIDE, SURE, WEAK, DatePiece, Parts
from mailwright_core.text.dates.rules import Reader, RuleMatch
from mailwright_core.text.dates.tokens import Numeric

CUES = ("by", "on", "from", "since")
_FRACTIONS = {"1/2", "1/3", "2/3", "1/4", "3/4", "1/8", "3/8", "5/8", "7/8"}


def _full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _iso(match: RuleMatch) -> DatePiece | None:
    year, month, day = match["iso"]
    return match.piece(SURE, year=year, month=month, day=day) if 1 <= month <= 12 and 1 <= day <= 31 else None


def _numeric(match: RuleMatch) -> DatePiece | None:
    written: Numeric = match["numeric"]
    day, month = int(written.first), int(written.second)
    if month > 12 and (written.mark != "." or len(written.year or "") == 4):
        day, month = month, day
    if not (1 <= month <= 12 and 1 <= day <= 31) or (written.year and "year" in match):
        return None
    weight = SURE if "year" in match or len(written.year or "") == 4 else _weight_of_short(match, written)
    if weight is None:
        return None
    year = _full_year(int(written.year)) if written.year else match["year"]
    is_swappable = (written.mark != "." and day <= 12 and day != month) or None
    piece = match.piece(weight, year=year, month=month, day=day, is_swappable=is_swappable)
    # Only "15.3." owns its dot. After a year it ends the sentence.
    goes_on = match.passage.word(match.end) and not match.passage.is_capital(match.end)
    is_own = written.mark == "." and not written.year and (goes_on or match.passage.has(match.end - 1, "ordinal"))
    return piece._replace(end=match.end - 1) if match.passage.word(match.end - 1) == "." and not is_own else piece


def _weight_of_short(match: RuleMatch, written: Numeric) -> int | None:
    """Judge digits that may also be a price, a version, a fraction or an hour."""
    passage, after = match.passage, match.start + 1
    if passage.is_labelled(match.start) or passage.is_measured(after):
        return None
    is_cued = match.follows(*CUES)
    is_padded = len(written.first) == len(written.second) == 2
    if written.year:
        if written.mark == "-":  # The end of a phone number looks the same.
            return SURE if is_cued or match.follows(":") else None
        return SURE if is_cued or is_padded or written.mark == "/" or not passage.traits.month_first else WEAK
    if passage.has(after, "oclock", "am", "pm") and not passage.has(after, "on"):
        return None
    if passage.has(after, "unit") and not passage.starts_line(after):
        return None
    is_set_off = match.follows(":", "(") and passage.is_closed(after)
    if written.mark == "/":
        if passage.word(match.start) in _FRACTIONS and passage.traits.month_first:
            return None if passage.has(after, "of") else SURE if is_cued and passage.is_closed(after) else WEAK
        return SURE if is_cued or is_set_off or (is_padded and "0" in (written.first[0], written.second[0])) else WEAK
    if passage.has(after, "ordinal") and passage.touches(after):
        return SURE if is_cued or not passage.starts_line(match.start) or is_padded else WEAK
    if passage.traits.month_first:
        return SURE if is_cued and is_padded and written.second[0] == "0" and written.second != "05" else WEAK
    if passage.has(match.start, "dotted") and match.follows("at") and passage.traits.decimal_comma:
        return None
    return SURE if is_cued or is_set_off or is_padded else WEAK


def _spaced_numeric(match: RuleMatch) -> DatePiece | None:
    """Read "23. 10. 2025"."""
    return (
        match.piece(SURE, year=match["year"], month=match["month"], day=match["day"]) if match["month"] <= 12 else None
    )


def _loose_numeric(match: RuleMatch) -> DatePiece | None:
    """Read "Deadline: 2-15". Without the label it would be a range."""
    month, day = sorted((match["first"], match["second"]))
    is_labelled = match.follows(":") and match.follows("by") and not match.passage.word(match.end)[:1].isalnum()
    return match.piece(SURE, month=month, day=day) if is_labelled and month <= 12 < day else None


def _named(match: RuleMatch) -> DatePiece | None:
    """Read a day beside its month's name, or a range of days."""
    passage, place = match.passage, match.places["month"]
    is_plain = not passage.has(match.places["day"], "nth")
    if match["day"] > 31 or (match["first"] or 0) >= match["day"]:
        return None
    if "first" in match and (passage.is_labelled(match.places["first"]) or passage.earlier(match.start, "moved", 6)):
        return None
    if place < match.places["day"] and "year" not in match:
        is_counting = passage.is_measured(match.end) or passage.has(match.end, "unit", "oclock", "pm")
        if is_counting or (passage.starts_line(match.places["day"]) and passage.word(match.end) in (".", ")")):
            return None
        if not match.is_in_digits("day") and not match.is_closed:
            return None
    if (
        "." in match
        and passage.starts_line(match.start)
        and match.is_weak("month")
        and match.passage.traits.month_first
    ):
        return None  # "1. May I ask"
    if "of" in match and is_plain and passage.has(match.places["of"], "during") and passage.traits.month_first:
        return None  # "We sold 12 in March."
    is_verb = match.is_weak("month") and passage.traits.month_first and not passage.is_capital(place)
    is_doubtful = is_verb and is_plain and "year" not in match and not match.follows(*CUES, ":")
    year = _full_year(match["year"]) if "year" in match else None
    since = Parts(day=match["first"]) if "first" in match else None
    return match.piece(
        WEAK if is_doubtful else SURE, year=year, month=match["month"] + 1, day=match["day"], since=since
    )


def _counted_day(match: RuleMatch) -> DatePiece | None:
    """Read a day in words that are no ordinal, as in "שלושה במרץ"."""
    return _named(match) if not match.is_in_digits("day") and not match.passage.traits.month_first else None


def _ordinal(match: RuleMatch) -> DatePiece | None:
    """Read a day without its month: "the 12th", "до 15-го", "ה-12 לחודש"."""
    passage, end = match.passage, match.end
    if match["day"] > 31 or passage.is_labelled(match.start):
        return None
    if "monthly" in match:
        return match.piece(SURE, day=match["day"])
    if passage.has(end, "counted", "unit") and not passage.starts_line(end) and not passage.has(end, "offset"):
        return None
    weight = _weight_of_figure(match) if match.is_in_digits("day") else _weight_of_spelt(match)
    return None if weight is None else match.piece(weight, day=match["day"])


def _weight_of_figure(match: RuleMatch) -> int | None:
    passage, is_cued = match.passage, match.follows(*CUES)
    if passage.word(match.end - 1) == ".":  # It may be a sentence's last number, or "der 3. Versuch".
        if match.is_closed:
            return SURE if match.follows("the", "by", "from", "link") else ASIDE
        return ASIDE if match.follows("the") else None
    if match.is_closed:
        return SURE if is_cued or match.follows("the", ":") or match.end - match.start > 2 else WEAK
    is_likely = is_cued and not passage.is_name(match.end) and (match["day"] > 4 or match.follows("by"))
    return SURE if is_likely else ASIDE


def _weight_of_spelt(match: RuleMatch) -> int | None:
    passage = match.passage
    is_limit = match.follows("by") and match["day"] > 4 and passage.lexicon.bare_units
    if not (match.is_closed or is_limit) or passage.has(match.start, "weekday"):
        return None
    is_cued = match.follows("by", "link") or (match.follows("the") and match.follows(*CUES))
    is_last_word = not passage.word(match.end)[:1].isalpha()
    return SURE if is_cued and (match["day"] > 3 or is_last_word) else ASIDE


def _bare_day(match: RuleMatch) -> DatePiece | None:
    """Read a number as a day: after an article, as in "עד ה-15", or before a month, as in "20 of next month"."""
    passage = match.passage
    if passage.has(match.start, "nth") or passage.is_labelled(match.start):
        return None
    if match.follows("the") and match.is_closed and not passage.has(match.end, "-", ":"):
        return match.piece(SURE if match.follows(*CUES) else WEAK, day=match["day"])
    is_prefixed = passage.word(match.start - 1)[1:] == "-" and match.follows("on")
    if is_prefixed and match["day"] > 12 and match.is_closed and not passage.earlier(match.start, "offset", 3):
        return match.piece(SURE, day=match["day"])  # "ב-15" is more often a day than an hour.
    following = passage.skip(passage.skip(match.end, "of"), "the")
    return match.piece(ASIDE, day=match["day"]) if passage.has(following, "shift", "unit") else None


YEAR = ",|of? year year_word?"
_DAYS = "first=nth|day to|and|- the? day=nth|day"
_NAMED = ("day=nth|day .? of|-? the? month", f"{_DAYS} of? month", "month the|-? day=nth|day", f"month {_DAYS}")

RULES: dict[str, Reader] = {
    "iso": _iso,
    "numeric .?": _numeric,
    "numeric . year year_word?": _numeric,
    "numeric year_word": _numeric,
    "day . month=day . year": _spaced_numeric,
    "first=day -|/ second=day": _loose_numeric,
    **dict.fromkeys((row + year for row in _NAMED for year in ("", f" {YEAR}")), _named),
    "day -|/ month -|/ year=year|two_digits": _named,
    "day=count of month": _counted_day,
    "day=nth monthly?": _ordinal,
    "day monthly": _ordinal,
    "day": _bare_day,
}
