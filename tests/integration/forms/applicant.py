"""An owner who has turned forms on."""

from urllib.parse import urlsplit

from sqlalchemy import select

from mailwright_core.db import schema
from mailwright_core.forms import forms, profiles
from mailwright_core.owners import audit, preferences
from tests.integration.forms.sites import ALLOWED
from tests.support.waiting import eventually

GERMAN = {
    "first_name": "Olga",
    "last_name": "Lind",
    "birth_date": "1987-03-09",
    "tax_id": "36574261809",
    "email": "olga@example.org",
    "street": "Lindenweg",
    "house_number": "7",
    "postal_code": "10115",
    "city": "Berlin",
}
ISRAELI = {"first_name": "אולגה", "last_name": "לינד", "id_number": "039337423", "phone": "050-1234567"}
PATIENCE = 120
REQUEST = (
    "Dear Ms Lind,\n\nthank you for your visit on Tuesday. Could you fill in the form for the parking permit, and tell "
    "me which street you would like to park in?\n\n{url}\n\nKind regards,\nEva Roth"
)


class Applicant:
    def __init__(self, desk):
        self.desk, self.phone = desk, desk.phone
        desk.write(preferences.change, desk.owner, forms=True, form_domains=ALLOWED)

    def is_(self, profile):
        for name, value in profile.items():
            self.desk.write(profiles.put, self.desk.home.vault, self.desk.owner, name, value)

    def is_asked(self, url):
        """A clerk of the site's office links to a form. Returns the mail's subject."""
        parts = urlsplit(url)
        subject = f"Parking permit ({parts.path.strip('/')})"
        self.desk.receive(REQUEST.format(url=url), subject=subject, sender=f"Eva Roth <eva@{parts.hostname}>")
        return subject

    def offered(self, url):
        """The card of a mail that links to a form, and the label of its offer."""
        return self.offer(self.is_asked(url))

    def offer(self, text):
        card = self.phone.sees(text, "Reject")
        return card, next(label for label in card.buttons if "Prepare" in label)

    def opens(self, url, text, button=None):
        self.phone.tap(*self.offered(url))
        return self.sees(text, button)

    def sees(self, text, button=None):
        return self.phone.sees(text, button, PATIENCE)

    def after(self, action, text, button=None):
        """The new post that an action leads to."""
        before = len(self.phone.user.messages)
        action()

        def new():
            posts = self.phone.user.messages[before:]
            return [one for one in posts if text in one.text and (not button or button in one.buttons)]

        try:
            return eventually(new, PATIENCE)[-1]
        except AssertionError:
            raise AssertionError(f"no {text!r} with {button!r} in {self.phone.user.messages[before:]}") from None

    def taps(self, post, label, text, button=None):
        return self.after(lambda: self.phone.tap(post, label), text, button)

    def answers(self, prompt, answer, text, button=None):
        return self.after(lambda: self.phone.user.say(answer, reply_to=prompt), text, button)

    @property
    def form(self):
        return self.desk.read(lambda tx: forms.get(tx, self.desk.owner, tx.scalar(select(schema.forms.c.id))))

    def events(self, topic):
        return self.desk.read(lambda tx: tx.execute(select(schema.events).where(schema.events.c.topic == topic)).all())

    def trail(self):
        entries = self.desk.read(audit.of_owner, self.desk.owner)
        return [(one.action.removeprefix("form."), one.names) for one in entries if one.action.startswith("form.")]

    def everything_stored(self):
        return repr(self.desk.read(lambda tx: [tx.execute(select(one)).all() for one in schema.metadata.sorted_tables]))
