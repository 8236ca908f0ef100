"""Invented mail of the sorts that triage tells apart, and the owner's calendar."""

from datetime import datetime, time, timedelta

from mailwright_core import clock
from mailwright_core.actions.rule_making import ProposeRule
from tests.support.desk import ZONE


def at(days, hour, minute=0):
    return datetime.combine(clock.now().astimezone(ZONE).date() + timedelta(days=days), time(hour, minute), ZONE)


def bill(desk, days, name="Stadtwerke", subject="Your invoice"):
    sender = f"{name} <no-reply@{name.lower()}.example>"
    return desk.receive(f"Please pay 84 euros by {at(days, 12):%d.%m.%Y}.", sender=sender, subject=subject)


def newsletter(desk, subject="Glaze of the week", name="Clayworks", **headers):
    sender = f"{name} <news@{name.lower()}.example>"
    headers = {"list_unsubscribe": "<https://list.example/u>"} | headers
    return desk.receive(f"{subject}. Read on at our site.", sender=sender, subject=subject, **headers)


def urgent(desk, subject="Boiler", who="tom"):
    desk.send_from_own_client("The keys are under the mat.", to=f"{who}@example.net")
    desk.settle()
    return desk.receive(
        "This is urgent: can you call me?", sender=f"{who.title()} <{who}@example.net>", subject=subject
    )


def accept(desk, expected, **rule):
    """Ask for a rule, and confirm the proposal that has this text. Returns what the proposal said."""
    desk.tell(ProposeRule(**rule))
    proposal = desk.phone.sees(expected, "Make it a rule")
    said = proposal.text
    desk.phone.tap(proposal, "Make it a rule")
    desk.phone.settled(proposal, "It is a rule now")
    desk.drain()
    return said


def clear_suspicion(desk):
    """Say of the one mail that is set aside that it is no fraud."""
    desk.settle()
    desk.phone.user.say("/inbox")
    listed = desk.phone.sees("Looks like fraud")
    desk.phone.tap(listed, next(label for label in listed.buttons if label.startswith("Not a fraud")))
    return desk.phone.sees("is no fraud", "Take it back")
