"""Which of the waiting mail gets a card now, which goes into a summary, and when to look again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from mailwright_core.store import summaries
from mailwright_core.store.items import Item
from mailwright_core.store.preferences import Preferences

LATELY = timedelta(minutes=5)
_MOST_CARDS, _MOST_URGENT_CARDS, _MANY_MAILS = 10, 3, 20
# A mailbox is read in batches, so a flood pauses. Urgent mail must still be told within a minute.
_LULL, _LONGEST_HOLD = timedelta(seconds=3), timedelta(seconds=40)
_FRESH_ENOUGH = timedelta(hours=6)


@dataclass(frozen=True)
class Scene:
    now: datetime
    chosen: Preferences
    waiting: Sequence[Item]
    unjudged: int = 0
    cards_lately: int = 0
    flood_lately: bool = False


@dataclass(frozen=True)
class Plan:
    cards: Sequence[Item] = ()
    summary: summaries.Kind | None = None
    listed: Sequence[Item] = ()
    again_at: datetime | None = None


def make(scene: Scene) -> Plan:
    """For every mode but focus."""
    now, chosen, quiet_until = scene.now, scene.chosen, scene.chosen.quiet_until(scene.now)
    deserving = [item for item in scene.waiting if _deserves_card(item, chosen)]
    rest = [item for item in scene.waiting if not _deserves_card(item, chosen)]
    wanted = [item for item in deserving if item.urgent or not quiet_until]
    fresh = [item.since for item in scene.waiting if now - item.since < LATELY]
    if wanted and scene.unjudged + len(fresh) > _MOST_CARDS:
        pouring = scene.unjudged or now - max(fresh) < _LULL
        if pouring and now - min(item.since for item in wanted) < _LONGEST_HOLD:
            return Plan(again_at=now + _LULL)
    too_many = scene.flood_lately or len(wanted) + scene.cards_lately > _MOST_CARDS or len(fresh) > _MANY_MAILS
    if wanted and too_many:
        cards = [item for item in wanted if item.urgent][:_MOST_URGENT_CARDS]
        others = [item for item in wanted if item not in cards]
        listed = [*others, *rest] if others and chosen.mode == "standard" else others
        return Plan(cards, "flood" if listed else None, listed, now + _LULL)

    wakes = [quiet_until] if len(wanted) < len(deserving) else []
    if rest and chosen.mode != "minimal":
        summary_at = _next_morning(min(item.since for item in rest), chosen)
        if summary_at <= now:
            return Plan(wanted, "digest" if chosen.mode == "digest" else "morning", rest, next(iter(wakes), None))
        wakes.append(summary_at)
    return Plan(wanted, again_at=min(filter(None, wakes), default=None))


def in_focus(inbox: Sequence[Item], *, quiet: bool) -> Item | None:
    """The mail that should take the one live card, if that is to change. `inbox` is in the order of deadlines."""
    live = [item for item in inbox if item.state == "card"]
    queue = [item for item in inbox if item.state in ("waiting", "listed")]
    if live or quiet:
        # Only urgent mail interrupts, and not other urgent mail.
        queue = [] if any(item.urgent for item in live) else [i for i in queue if i.urgent and i.state == "waiting"]
    return next(iter(queue), None)


def reminder_at(item: Item, chosen: Preferences) -> datetime | None:
    """On the day before its deadline and on the day itself, unless the owner has only just been told."""
    if item.deadline is None or not item.matters:
        return None
    mornings = (chosen.morning(item.deadline - timedelta(days=before)) for before in (1, 0))
    return next((morning for morning in mornings if morning - item.since > _FRESH_ENOUGH), None)


def _deserves_card(item: Item, chosen: Preferences) -> bool:
    if item.urgent or item.occasion == "snoozed":
        return True
    if item.occasion:
        return chosen.mode != "digest"
    return chosen.mode == "standard" and item.matters and (item.priority == "P2" or item.need != "action")


def _next_morning(moment: datetime, chosen: Preferences) -> datetime:
    day = moment.astimezone(chosen.zone).date()
    return chosen.morning(day) if chosen.morning(day) >= moment else chosen.morning(day + timedelta(days=1))
