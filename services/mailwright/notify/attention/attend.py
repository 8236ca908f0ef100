"""Carries out the plan. It goes by the present state alone, so it may run at any time and any number of times.

Callers hold the owner's lock.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from mailwright.notify import starting
from mailwright.notify.attention import plan
from mailwright.notify.attention.plan import LATELY, Scene
from mailwright_core import clock
from mailwright_core.bus import emit
from mailwright_core.contracts import CardOutdated, FollowUpDue
from mailwright_core.mail.message import Address
from mailwright_core.store import agendas, drafts, items, messages, owners, posts, preferences, summaries, verdicts
from mailwright_core.store.agendas import Agenda
from mailwright_core.store.database import Tx
from mailwright_core.store.items import Item
from mailwright_core.store.preferences import Preferences
from mailwright_core.verdict import Verdict

_REPEAT, _BURST = timedelta(days=1), timedelta(minutes=10)


def attend(tx: Tx, owner: str) -> None:
    if owners.get(tx, owner).chat is None:
        return  # All of it waits until they pair.
    chosen, agenda = preferences.of_owner(tx, owner), agendas.of_owner(tx, owner)
    for item in items.due(tx, owner):
        _wake(tx, item, chosen)
    again_at = _keep_focus(tx, agenda, chosen) if chosen.mode == "focus" else _tell(tx, agenda, chosen)
    if soonest := min(filter(None, (again_at, items.next_wake(tx, owner))), default=None):
        agendas.wake(tx, owner, soonest)


def give_card(tx: Tx, item: Item) -> None:
    """A new post, at the foot of the chat."""
    moved = replace(item, since=clock.now())
    reminder = plan.reminder_at(moved, preferences.of_owner(tx, item.owner))
    items.move(tx, item, "card", occasion=item.occasion, wake_at=reminder)
    for subject in (item.message, *(draft.id for draft in drafts.revisions(tx, item.owner, item.message)[-1:])):
        posts.retire(tx, item.owner, subject)
    emit(tx, CardOutdated(owner=item.owner, message=item.message))
    _forward_by_rule(tx, item)


def put_back(tx: Tx, live: Sequence[Item]) -> None:
    for item in live:
        if item.state == "card":
            items.move(tx, item, "listed", since=item.since, wake_at=item.wake_at)
            emit(tx, CardOutdated(owner=item.owner, message=item.message))


def _wake(tx: Tx, item: Item, chosen: Preferences) -> None:
    if item.state == "asleep":
        if item.need == "answer":
            emit(tx, FollowUpDue(owner=item.owner, message=item.message))
        items.move(tx, item, "waiting", since=item.wake_at, occasion=item.occasion)
    elif (reminder := plan.reminder_at(item, chosen)) and reminder <= clock.now():
        items.move(tx, item, "waiting", since=reminder, occasion="reminder")
    else:
        items.put(tx, replace(item, wake_at=reminder))


def _tell(tx: Tx, agenda: Agenda, chosen: Preferences) -> datetime | None:
    owner, now = agenda.owner, clock.now()
    on_cards = [item for item in items.on_cards_since(tx, owner, now - _REPEAT) if not item.lead]
    flood = agenda.flood if agenda.flood_at and now - agenda.flood_at < LATELY else None
    lately = sum(now - item.since < LATELY for item in on_cards)
    waiting = items.in_states(tx, owner, ["waiting"])
    made = plan.make(Scene(now, chosen, waiting, agendas.unjudged(tx, owner), lately, flood is not None))
    for item in made.cards:
        if lead := _lead(tx, item, on_cards):
            items.move(tx, item, "card", lead=lead.message, wake_at=plan.reminder_at(replace(item, since=now), chosen))
            emit(tx, CardOutdated(owner=owner, message=lead.message))
        else:
            give_card(tx, item)
            on_cards.append(replace(item, since=now))
    if made.summary == "flood":
        agendas.note(tx, owner, flood=summaries.post(tx, owner, "flood", made.listed, flood), flood_at=now)
    elif made.summary:
        summaries.post(tx, owner, made.summary, made.listed)
    return made.again_at


def _lead(tx: Tx, item: Item, on_cards: Sequence[Item]) -> Item | None:
    """The card that it repeats, or that its sender has only just got. Mail that needs a reply has its own."""
    verdict = verdicts.find(tx, message := messages.get(tx, item.owner, item.message))
    if item.occasion or item.need in ("reply", "answer") or not item.sender or _stands_apart(verdict):
        return None
    for other in reversed(on_cards):
        repeats = other.series == item.series and message.mail.automated
        in_a_burst = other.sender == item.sender and clock.now() - other.since < _BURST
        if (repeats or in_a_burst) and other.need != "reply" and other.priority <= item.priority:
            return None if _stands_apart(verdicts.find(tx, messages.get(tx, other.owner, other.message))) else other
    return None


def _stands_apart(verdict: Verdict | None) -> bool:
    return verdict is None or verdict.forged or verdict.forward_to is not None


def _keep_focus(tx: Tx, agenda: Agenda, chosen: Preferences) -> datetime | None:
    now, inbox = clock.now(), items.inbox(tx, agenda.owner, chosen.today())
    # Whoever is working through their cards at night gets the next one.
    quiet_until = None if agenda.active_at and now - agenda.active_at < LATELY else chosen.quiet_until(now)
    live = [item for item in inbox if item.state == "card"]
    if not live and agendas.unjudged(tx, agenda.owner) and not any(item.urgent for item in inbox):
        return now + timedelta(seconds=3)  # An earlier deadline may be among them.
    if taking_over := plan.in_focus(inbox, quiet=quiet_until is not None):
        put_back(tx, live)
        give_card(tx, taking_over)
    else:
        for item in live:  # It counts the others.
            emit(tx, CardOutdated(owner=item.owner, message=item.message))
    return quiet_until


def _forward_by_rule(tx: Tx, item: Item) -> None:
    message = messages.get(tx, item.owner, item.message)
    verdict, begun = verdicts.find(tx, message), drafts.of_messages(tx, item.owner, [item.message])
    if verdict and verdict.forward_to and all(draft.reply.kind != "forward" for draft in begun):
        starting.forward(tx, owners.get(tx, item.owner), message, Address(address=verdict.forward_to), rewritable=False)
