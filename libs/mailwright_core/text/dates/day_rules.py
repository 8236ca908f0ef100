"""Reads dates, weekdays and periods."""

from dataclasses import replace

from mailwright_core.text.dates.parts import ASIDE, SURE, WEAK, Parts, Piece
from mailwright_core.text.dates.rules import Match, Reader
from mailwright_core.text.dates.tokens import Numeric

SHIFTS = {"before_last": -2, "last": -1, "this": 0, "coming": 1, "next": 1, "after_next": 2}
_PERIODS = ("week", "weekend", "month", "quarter", "year")
_CUES = ("by", "on", "from", "since")
_FRACTIONS = {"1/2", "1/3", "2/3", "1/4", "3/4", "1/8", "3/8", "5/8", "7/8"}


def _full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _iso(match: Match) -> Piece | None:
    year, month, day = match["iso"]
    return match.piece(SURE, year=year, month=month, day=day) if 1 <= month <= 12 and 1 <= day <= 31 else None


def _numeric(match: Match) -> Piece | None:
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


def _weight_of_short(match: Match, written: Numeric) -> int | None:
    """Judge digits that may also be a price, a version, a fraction or an hour."""
    passage, after = match.passage, match.start + 1
    if passage.is_labelled(match.start) or passage.is_measured(after):
        return None
    is_cued = match.follows(*_CUES)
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


def _loose_numeric(match: Match) -> Piece | None:
    """Read "Deadline: 2-15". Without the label it would be a range."""
    month, day = sorted((match["first"], match["second"]))
    is_labelled = match.follows(":") and match.follows("by") and not match.passage.word(match.end)[:1].isalnum()
    return match.piece(SURE, month=month, day=day) if is_labelled and month <= 12 < day else None


def _named(match: Match) -> Piece | None:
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
    is_doubtful = is_verb and is_plain and "year" not in match and not match.follows(*_CUES, ":")
    year = _full_year(match["year"]) if "year" in match else None
    since = Parts(day=match["first"]) if "first" in match else None
    return match.piece(
        WEAK if is_doubtful else SURE, year=year, month=match["month"] + 1, day=match["day"], since=since
    )


def _counted_day(match: Match) -> Piece | None:
    """Read a day in words that are no ordinal, as in "שלושה במרץ"."""
    return _named(match) if not match.is_in_digits("day") and not match.passage.traits.month_first else None


def _ordinal(match: Match) -> Piece | None:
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


def _weight_of_figure(match: Match) -> int | None:
    passage, is_cued = match.passage, match.follows(*_CUES)
    if passage.word(match.end - 1) == ".":  # It may be a sentence's last number, or "der 3. Versuch".
        if match.is_closed:
            return SURE if match.follows("the", "by", "from", "link") else ASIDE
        return ASIDE if match.follows("the") else None
    if match.is_closed:
        return SURE if is_cued or match.follows("the", ":") or match.end - match.start > 2 else WEAK
    is_likely = is_cued and not passage.is_name(match.end) and (match["day"] > 4 or match.follows("by"))
    return SURE if is_likely else ASIDE


def _weight_of_spelt(match: Match) -> int | None:
    passage = match.passage
    if not match.is_closed or passage.has(match.start, "weekday"):
        return None
    is_cued = match.follows("by", "link") or (match.follows("the") and match.follows(*_CUES))
    is_last_word = not passage.word(match.end)[:1].isalpha()
    return SURE if is_cued and (match["day"] > 3 or is_last_word) else ASIDE


def _bare_day(match: Match) -> Piece | None:
    """Read a number as a day: after an article, as in "עד ה-15", or before a month, as in "20 of next month"."""
    passage = match.passage
    if passage.has(match.start, "nth") or passage.is_labelled(match.start):
        return None
    if match.follows("the") and match.is_closed and not passage.has(match.end, "-", ":"):
        return match.piece(SURE if match.follows(*_CUES) else WEAK, day=match["day"])
    is_prefixed = passage.word(match.start - 1)[1:] == "-" and match.follows("on")
    if is_prefixed and match["day"] > 12 and match.is_closed and not passage.earlier(match.start, "offset", 3):
        return match.piece(SURE, day=match["day"])  # "ב-15" is more often a day than an hour.
    following = passage.skip(passage.skip(match.end, "of"), "the")
    return match.piece(ASIDE, day=match["day"]) if passage.has(following, "shift", "unit") else None


def _month(match: Match) -> Piece | None:
    passage, place = match.passage, match.places["month"]
    if match["unit"] not in (None, "month"):
        return None
    parts = {"month": match["month"] + 1, "year": match["year"], "shift": match["shift"]}
    if "year" in match or "unit" in match:
        return match.piece(SURE, **parts)
    if match.is_weak("month") and passage.traits.month_first and not passage.is_capital(place):
        return match.piece(WEAK, **parts) if passage.follows(match.start, "edge", "of") else None
    if match.is_weak("month") and passage.traits.decimal_comma:  # These are short forms, which need a day.
        return None
    if passage.is_name(match.end) and not passage.traits.capital_nouns:
        return None
    is_cued = (
        "shift" in match
        or match.follows("during", "since", "by", "of")
        or (match.follows(*_CUES) and not match.is_weak("month"))
    )
    return match.piece(SURE if is_cued else WEAK, **parts)


def _month_in_digits(match: Match) -> Piece:
    month, year = match["month_year"]
    return match.piece(SURE if match.follows(*_CUES, "during") else WEAK, month=month, year=year)


def _weekday(match: Match) -> Piece | None:
    passage, place = match.passage, match.places["weekday"]
    shift = match["shift"]
    if shift == "next" and not passage.lexicon.next_skips_this_week:
        shift = "coming"
    if match.follows("every"):
        return (
            match.piece(WEAK, weekday=match["weekday"], is_repeated=True)
            if match.is_closed or not match.is_weak("weekday")
            else None
        )
    weight = SURE
    if match.is_weak("weekday") and not (shift and match.is_closed):
        is_cued = match.follows("by", "on", "since", "from") or (
            match.follows(":") and not passage.word(match.end)[:1].isalpha()
        )
        is_dated = passage.word(passage.skip(passage.skip(match.end, ","), "the"))[:1].isdigit()
        has_case = passage.word(place).upper() != passage.word(place)
        if passage.is_labelled(match.start) or (not has_case and match.follows("the")):
            return None
        is_limit = match.follows("by") and not passage.has(place, "count") and not passage.traits.month_first
        if (is_limit or (is_cued and match.is_closed)) and (
            passage.is_capital(place) or match.follows(":") or not passage.traits.capital_nouns
        ):
            weight = SURE
        elif (
            is_dated
            or is_cued
            or not passage.word(place).isascii()
            or (passage.is_capital(place) and not passage.starts_sentence(place))
        ):
            weight = WEAK
        else:
            return None
    return match.piece(weight, weekday=match["weekday"], shift=shift)


def _offset(match: Match) -> Piece | None:
    is_morning = match.passage.value(match.start, "daypart") and match["offset"] == 1
    if is_morning and match.passage.is_capital(match.start) and match.follows("the", "every", "shift", "one", "during"):
        return None
    is_morning = is_morning and match.passage.word(match.start - 1) == "am"
    return None if is_morning else match.piece(SURE, offset=match["offset"])


def _shifted(match: Match) -> Piece | None:
    unit, shift = match["unit"], match["shift"]
    if unit not in _PERIODS or match.follows("every"):
        return None
    if match.follows("the") and match.passage.has(match.end, "counted_of"):  # "The last week of the holidays"
        return None
    if match.places["shift"] > match.start and match.passage.has(match.places["shift"], "recent"):
        return None  # "השבוע האחרון" is the last seven days.
    count = 0 if (unit, shift) == ("weekend", "coming") else SHIFTS[shift]
    return match.piece(SURE, **{f"{unit}s": count})


def _period(match: Match) -> Piece:
    unit, count, *edge = match["period"].split()
    return match.piece(SURE, edge=next(iter(edge), None), **{f"{unit}s": int(count)})


def _edge_of_this(match: Match) -> Piece | None:
    unit = match["unit"]
    return match.piece(SURE, edge=match["edge"], **{f"{unit}s": 0}) if unit in _PERIODS else None


def _nth(match: Match) -> Piece | None:
    """Read "first Tuesday" or "fifth last day", which need a period after them."""
    what = match["what"]
    if isinstance(what, str) and what not in ("day", "workday", "week", "weekend"):
        return None
    if "the" in match and not match.passage.lexicon.prefixes:  # "Friday the 1st of May" is no first Friday.
        return None
    if "the" in match and match.is_in_digits("nth"):
        return None
    passage = match.passage
    following = passage.skip(passage.skip(match.end, "of"), "the")
    if "unit" not in match and not passage.has(following, "month", "shift", "unit", "period", "quarter_number"):
        return None
    place = -(match["nth"] or 1) if "final" in match else match["nth"]
    return match.piece(WEAK, nth=(place, what))


def _last_of_this(match: Match) -> Piece | None:
    piece = _nth(match)
    if piece is None or match["unit"] not in ("month", "quarter", "year"):
        return None
    return piece._replace(parts=replace(piece.parts, **{f"{match['unit']}s": 0}), weight=SURE)


def _quarter(match: Match) -> Piece | None:
    if match["quarter"] > 4 or match["unit"] not in (None, "quarter"):
        return None
    is_cued = "year" in match or match.follows(*_CUES, "during")
    return match.piece(SURE if is_cued else WEAK, quarter=match["quarter"], year=match["year"])


def _week(match: Match) -> Piece | None:
    if not 1 <= match["count"] <= 53 or not match.is_in_digits("count") or match.passage.has(match.end, "month"):
        return None
    is_clear = not match.passage.has(match.places["week_number"], "unit") or match.follows("by", "during")
    return match.piece(SURE, week=int(match["count"]), year=match["year"]) if is_clear else None


def _year(match: Match) -> Piece | None:
    if not (match.is_closed or "year_word" in match) or match.passage.is_labelled(match.start):
        return None
    return match.piece(SURE if match.follows("during", "since", "from", "edge") else ASIDE, year=match["year"])


def _holiday(match: Match) -> Piece:
    is_cued = match.follows(*_CUES, "at", ":") or match.passage.has(match.start, *_CUES) or match.end - match.start > 1
    return match.piece(
        SURE if is_cued and match.is_closed else WEAK,
        holiday=match["holiday"],
        year=match["year"],
        shift=match["shift"],
    )


_YEAR = ",|of? year year_word?"
_DAYS = "first=nth|day to|and|- the? day=nth|day"
_NAMED = ("day=nth|day .? of|-? the? month", f"{_DAYS} of? month", "month the|-? day=nth|day", f"month {_DAYS}")
_NTH = (
    "nth final? what=weekday|unit",
    "final what=weekday|unit",
    "what=weekday|unit the nth",
    "what=weekday|unit final",
)

RULES: dict[str, Reader] = {
    "iso": _iso,
    "numeric .?": _numeric,
    "numeric . year year_word?": _numeric,
    "numeric year_word": _numeric,
    "first=day -|/ second=day": _loose_numeric,
    **dict.fromkeys((row + year for row in _NAMED for year in ("", f" {_YEAR}")), _named),
    "day -|/ month -|/ year=year|two_digits": _named,
    "day=count of month": _counted_day,
    "day=nth monthly?": _ordinal,
    "day monthly": _ordinal,
    "day": _bare_day,
    "shift? month": _month,
    "month shift=shift_after": _month,
    "unit of? month year?": _month,
    f"month {_YEAR}": _month,
    "month_year": _month_in_digits,
    "shift? weekday": _weekday,
    "weekday shift=shift_after": _weekday,
    "weekdays": lambda match: match.piece(WEAK, weekday=match["weekdays"], is_repeated=True),
    "offset": _offset,
    "shift unit": _shifted,
    "unit shift=shift_after": _shifted,
    "period": _period,
    "edge": lambda match: match.piece(WEAK, edge=match["edge"]),
    "edge the? unit": _edge_of_this,
    **dict.fromkeys(_NTH, _nth),
    **dict.fromkeys((f"{row} of? the? unit" for row in _NTH), _last_of_this),
    "quarter_number quarter=day year?": _quarter,
    "quarter=nth|day unit year? year_word?": _quarter,
    "week_number count year?": _week,
    "count . week_number": _week,
    "year year_word?": _year,
    "shift? holiday year?": _holiday,
    "vague": lambda match: match.piece(SURE, is_unknown=True),
}
