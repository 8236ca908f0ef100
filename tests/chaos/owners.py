"""Owners who get mail, and answer what their phones show. Each notes what they approved, to be held against SMTP."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from mailwright.notify.channels import pairings
from tests.chaos.model import mark
from tests.support.desk import Desk
from tests.support.letters import letter, read

_NUMBER = re.compile(r"Office (\d+)")
_HABITS = {"send": 10, "tap twice": 2, "type": 2, "undo": 2, "reject": 2, "newsletter": 2}


@dataclass
class Mail:
    number: int
    habit: str
    """What the owner does with its card."""
    raw: bytes
    typed: bool = False
    undone: bool = False

    @property
    def subject(self):
        return f"Office {self.number}"


class Owner:
    def __init__(self, world, number):
        self.mark, self._smtp = mark(number), world.smtp
        user = world.telegram.user(1001 + number)
        self.desk = Desk(world.home, world.dovecot.account(), world.smtp, user, f"owner{number}")
        self.mail = {}
        self.approved = defaultdict(list)
        """For each mail, the cards on which Send was tapped, as they read then."""
        self.asked = 0
        self._answered, self._unfolded, self._next_unfolding = set(), [], 0
        self.desk.connect()
        user.say(f"/start {self.desk.write(pairings.issue, self.desk.owner)}")

    def expect(self, chance):
        """All owners get the same subjects and ids from the same sender, so that only the owner tells them apart."""
        number, [habit] = len(self.mail) + 1, chance.choices(list(_HABITS), list(_HABITS.values()))
        text = f"Hello Olga,\n\nCould you send me the plan of floor {number} of the {self.mark} office?\n\nAnna"
        headers = {"subject": f"Office {number}", "message_id": f"<office-{number}@example.net>"}
        if habit == "newsletter":
            text = f"The {self.mark} office has a new floor, number {number}."
            headers |= {"sender": "news@example.net", "list_id": "<news.example.net>", "precedence": "bulk"}
        self.mail[number] = Mail(number, habit, letter(text, to=self.desk.address, **headers))
        return self.mail[number]

    def ask(self):
        self.asked += 1
        self.desk.phone.user.say("/ask Which office plan did Anna want?")

    def replies(self, mail):
        ours = (one for one in self._smtp.received if one.sender == self.desk.address)
        return [one for one in ours if _subject(one.raw) == f"Re: {mail.subject}"]

    def shown(self, mail):
        return [message for message in self.desk.phone.user.messages if self._about(message) is mail]

    def left_over(self):
        """Mail that needs a reply, of which the chat shows no end."""
        ends = ("✅ Sent.", "Rejected. Nothing was sent.")
        ended = {self._about(one).number for one in self.desk.phone.user.messages if one.text.endswith(ends)}
        return [mail for mail in self.mail.values() if mail.habit != "newsletter" and mail.number not in ended]

    def summaries(self):
        return [message.text for message in self.desk.phone.user.messages if _is_summary(message)]

    def ask_for_pending(self):
        self._unfolded, self._next_unfolding = self.summaries(), time.monotonic() + 30
        self.desk.phone.user.say("/pending")

    def look(self):
        """Answer whatever is new on the phone. Says whether there was anything."""
        before = len(self._answered)
        for message in (one for one in self.desk.phone.user.messages if one.reply_markup):
            text, buttons = message.text, message.buttons
            state = (message.id, *buttons.values())
            if state in self._answered or text != message.text:  # It may be edited at this very moment.
                continue
            if message.force_reply:  # Edit's prompt names no mail. Its own number makes each text unique.
                self._answered.add(state)
                self.desk.phone.user.say(f"Here is plan {message.id} of the {self.mark} office.", reply_to=message)
            elif buttons and (mail := self._about(message)):
                self._answered.add(state)
                self._answer(mail, message, text, buttons)
        if time.monotonic() > self._next_unfolding and self.summaries() != self._unfolded:
            self.ask_for_pending()
            return True
        return len(self._answered) > before

    def _answer(self, mail, message, text, buttons):
        user = self.desk.phone.user

        def tap(label):
            user.press_data(message, buttons[label])

        if "It arrived" in buttons:  # They ask the recipient.
            tap("It arrived" if self.replies(mail) else "Send again")
        elif "Try again" in buttons:
            tap("Try again")
        elif "Undo" in buttons and mail.habit == "undo":
            mail.undone = True
            tap("Undo")
        elif "Reject" not in buttons:
            pass
        elif mail.habit == "reject" or (mail.undone and text in self.approved[mail.number]):
            tap("Reject")
        elif "Send" not in buttons or (mail.habit == "type" and "Your reply" not in text):
            if not mail.typed:
                mail.typed = True
                tap("Edit")
        else:
            self.approved[mail.number].append(text)
            for _ in range(2 if mail.habit == "tap twice" else 1):
                tap("Send")

    def _about(self, message):
        found = None if _is_summary(message) else _NUMBER.search(message.text)
        return found and self.mail.get(int(found[1]))


@cache
def _subject(raw):
    return str(read(raw)["Subject"])


def _is_summary(message):
    """Of cards that came too fast."""
    return message.text.startswith("📬")
