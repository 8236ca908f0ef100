"""Works out where the stored mail falls short of a question."""

from datetime import date, timedelta

from mailwright.retrieve.questions import identifiers, periods
from mailwright_core import clock
from mailwright_core.db.database import Tx
from mailwright_core.messages import accounts, indexing
from mailwright_core.messages.messages import IndexLevel
from mailwright_core.owners.preferences import Preferences
from mailwright_core.questions import search_filter, words
from mailwright_core.questions.answer import Coverage


def of(tx: Tx, owner: str, question: str, chosen: Preferences, searchable: IndexLevel) -> Coverage:
    """Return what the mail covers. `searchable` is the level at which a message counts as indexed."""
    since, is_cut, is_fetching = _stored(tx, owner, chosen)
    behind = is_fetching or indexing.below(tx, searchable, owner) > 0
    reach = periods.first_day(question, chosen.today())
    total = words.has("totals.always", question)
    maybe_total = words.has("totals.perhaps", question)
    if any(one.distinctive for one in identifiers.named_in(question)):
        total = maybe_total = False  # "The total of invoice 4711" stands in one mail.
    total = total or (maybe_total and reach is not None)
    too_far = since is not None and (reach or (date.min if total else date.max)) < since
    return Coverage(
        since=since if too_far or is_cut else None,
        too_far=too_far,
        total="yes" if total else "perhaps" if maybe_total else "no",
        behind=behind,
    )


def of_tally(tx: Tx, owner: str, days: periods.Days | None, chosen: Preferences) -> Coverage:
    """Return what the mail covers of a period. A tally needs no index."""
    since, _, is_fetching = _stored(tx, owner, chosen)
    too_far = since is not None and (days[0] if days else date.min) < since
    return Coverage(since=since if too_far else None, too_far=too_far, behind=is_fetching)


def _stored(tx: Tx, owner: str, chosen: Preferences) -> tuple[date | None, bool, bool]:
    """Return the first day of the stored mail, whether older mail was left out, and whether some is still to come."""
    connected = accounts.of_owner(tx, owner)
    cuts = [one.history_since for one in connected if one.history_since]
    start = max(cuts, default=None)
    if start or not connected:
        # Files may go back further than a mailbox was read. What they held before that is not known.
        oldest = search_filter.oldest(tx, owner, imported=bool(connected))
        start = min(filter(None, [start, oldest]), default=None)
    if chosen.keep_mail_days:
        cuts.append(kept_from := clock.now() - timedelta(days=chosen.keep_mail_days))
        start = max(kept_from, start or kept_from)

    since = start.astimezone(chosen.zone).date() if start else None
    return since, bool(cuts), not all(one.history_done for one in connected)
