"""Reads weekdays, words such as "tomorrow", holidays, and periods with their parts."""

from mailwright_core.text.dates.date_rules import CUES, YEAR
from mailwright_core.text.dates.parts import ASIDE, SHIFTS, SURE, WEAK, DatePiece
from mailwright_core.text.dates.rules import Reader, RuleMatch

_PERIODS = ("week", "weekend", "month", "quarter", "year")


def _month(match: RuleMatch) -> DatePiece | None:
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
    is_cued = match.follows("during", "since") or (match.follows(*CUES, "of") and not passage.has(place, "name"))
    return match.piece(SURE if is_cued or "shift" in match else WEAK, **parts)


def _month_in_digits(match: RuleMatch) -> DatePiece:
    month, year = match["month_year"]
    return match.piece(SURE if match.follows(*CUES, "during") else WEAK, month=month, year=year)


def _weekday(match: RuleMatch) -> DatePiece | None:
    shift, is_clear = match["shift"], not match.is_weak("weekday")
    if shift == "next" and not match.passage.lexicon.next_skips_this_week:
        shift = "coming"
    if match.follows("every"):
        return match.piece(WEAK, weekday=match["weekday"], is_repeated=True) if is_clear or match.is_closed else None
    weight = SURE if is_clear or (shift and match.is_closed) else _weight_of_weak_weekday(match)
    return None if weight is None else match.piece(weight, weekday=match["weekday"], shift=shift)


def _weight_of_weak_weekday(match: RuleMatch) -> int | None:
    """Judge "sat", "so", "среды" or "שני"."""
    passage, place = match.passage, match.places["weekday"]
    if passage.is_labelled(match.start) or (
        passage.lexicon.prefixes and match.follows("the")
    ):  # "השני" is "the second"
        return None
    is_set_off = match.follows(":") and not passage.word(match.end)[:1].isalpha()
    is_cued = is_set_off or match.follows(*CUES)
    is_limit = match.follows("by") and not passage.has(place, "count") and not passage.traits.month_first
    is_a_noun = passage.is_capital(place) or is_set_off or not passage.traits.capital_nouns
    if is_a_noun and (is_limit or (is_cued and match.is_closed)):
        return SURE
    is_dated = passage.word(passage.skip(passage.skip(match.end, ","), "the"))[:1].isdigit()
    stands_out = len(passage.words) == 1 or (passage.is_capital(place) and not passage.starts_sentence(place))
    return WEAK if is_dated or is_cued or stands_out or not passage.word(place).isascii() else None


def _offset(match: RuleMatch) -> DatePiece | None:
    is_morning = match.passage.value(match.start, "daypart") and match["offset"] == 1
    if is_morning and match.passage.is_capital(match.start) and match.follows("the", "every", "shift", "one", "during"):
        return None
    is_morning = is_morning and match.passage.word(match.start - 1) == "am"
    return None if is_morning else match.piece(SURE, offset=match["offset"])


def _shifted(match: RuleMatch) -> DatePiece | None:
    unit, shift = match["unit"], match["shift"]
    if unit not in _PERIODS or match.follows("every"):
        return None
    if match.follows("the") and match.passage.has(match.end, "counted_of"):  # "The last week of the holidays"
        return None
    if match.places["shift"] > match.start and match.passage.has(match.places["shift"], "recent"):
        return None  # "השבוע האחרון" is the last seven days.
    count = 0 if (unit, shift) == ("weekend", "coming") else SHIFTS[shift]
    return match.piece(SURE, **{f"{unit}s": count})


def _period(match: RuleMatch) -> DatePiece:
    unit, count, *edge = match["period"].split()
    return match.piece(SURE, edge=next(iter(edge), None), **{f"{unit}s": int(count)})


def _edge_of_this(match: RuleMatch) -> DatePiece | None:
    unit = match["unit"]
    return match.piece(SURE, edge=match["edge"], **{f"{unit}s": 0}) if unit in _PERIODS else None


def _nth(match: RuleMatch) -> DatePiece | None:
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


def _last_of_this(match: RuleMatch) -> DatePiece | None:
    piece = _nth(match)
    if piece is None or match["unit"] not in ("month", "quarter", "year"):
        return None
    return match.piece(SURE, nth=piece.parts.nth, **{f"{match['unit']}s": 0})


def _quarter(match: RuleMatch) -> DatePiece | None:
    if match["quarter"] > 4 or match["unit"] not in (None, "quarter"):
        return None
    is_cued = "year" in match or match.follows(*CUES, "during")
    return match.piece(SURE if is_cued else WEAK, quarter=match["quarter"], year=match["year"])


def _week(match: RuleMatch) -> DatePiece | None:
    if not 1 <= match["count"] <= 53 or not match.is_in_digits("count") or match.passage.has(match.end, "month"):
        return None
    is_clear = not match.passage.has(match.places["week_number"], "unit") or match.follows("by", "during")
    return match.piece(SURE, week=int(match["count"]), year=match["year"]) if is_clear else None


def _year(match: RuleMatch) -> DatePiece | None:
    if not (match.is_closed or "year_word" in match) or match.passage.is_labelled(match.start):
        return None
    return match.piece(SURE if match.follows("during", "since", "from", "edge") else ASIDE, year=match["year"])


def _holiday(match: RuleMatch) -> DatePiece:
    is_cued = match.follows(*CUES, "at", ":") or match.passage.has(match.start, *CUES) or match.end - match.start > 1
    return match.piece(
        SURE if is_cued and match.is_closed else WEAK,
        holiday=match["holiday"],
        year=match["year"],
        shift=match["shift"],
    )


_NTH = (
    "nth final? what=weekday|unit",
    "final what=weekday|unit",
    "what=weekday|unit the nth",
    "what=weekday|unit final",
)

RULES: dict[str, Reader] = {
    "shift? month": _month,
    "month shift=shift_after": _month,
    "unit of? month year?": _month,
    f"month {YEAR}": _month,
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
