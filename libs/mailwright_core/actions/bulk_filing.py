"""Actions that find a group of mails in the inbox, and file it at one tap."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from pydantic import Field

from mailwright_core import clock
from mailwright_core.actions import filing
from mailwright_core.actions.base import Action, ChatContext
from mailwright_core.chat import labels
from mailwright_core.chat.labels import shorten
from mailwright_core.chat.translator import NotPossible, Translator
from mailwright_core.inbox import contents, sorts
from mailwright_core.inbox.contents import MailOutline
from mailwright_core.inbox.sorts import MailSort
from mailwright_core.messages import accounts, messages
from mailwright_core.questions import people_named, search_filter
from mailwright_core.text.dates import mail_periods
from mailwright_core.text.dates.mail_periods import MailPeriod, UnclearPeriod

LIMIT = 200
"""Mails at one tap. Each is a chore of its own."""

_SAMPLE, _MAX_ADDRESSES = 5, 5


class ArchiveMany(Action, name="archive_many", effect="read", means="archive"):
    """Find a group of mails in the inbox, and offer the owner a button that archives or files them."""

    who: str = Field("", description="The senders' names, addresses or domains.")
    about: str = Field("", description="A kind, such as newsletters, notifications or receipts, or words of a subject.")
    period: str = Field("", description='The owner\'s own words, such as "last week" or "older than a month".')
    folder: str = Field("", description=filing.FOLDER)

    def run(self, context: ChatContext) -> str:
        words, folder = context.words, filing.folder_named(context, self.folder)
        if word := sorts.unsupported_in(f"{self.who} {self.about} {self.period}"):
            raise NotPossible("many.unsupported", words=word)
        senders, wanted, period = self._senders(context), sorts.read(self.about), self._period(words)
        matching = [
            one
            for one in _in_inbox(context, period)
            if not senders or one.sender.address in senders
            if not wanted or any(sort.matches(one) for sort in wanted)
        ]
        needed = sum(one.needs_owner for one in matching)
        going = [one for one in matching if not one.needs_owner and (senders or not one.is_from_a_person)]
        personal, chosen = len(matching) - needed - len(going), [one.message for one in going[-LIMIT:]]

        criteria = _criteria(senders, wanted, period, words)
        lines = [words("many.found" if going else "many.nothing", count=len(going), text=criteria)]
        lines += _sample(context, chosen)
        lines += [words("many.needed", count=needed)] if needed else []
        lines += [words("many.personal", count=personal)] if personal else []
        lines += [words("many.limit", count=LIMIT)] if len(going) > LIMIT else []
        if chosen:
            context.offer(ArchiveThese(messages=tuple(chosen), folder=folder))
        return "\n".join([*lines, *_unseen(context, period)])

    def _senders(self, context: ChatContext) -> set[str]:
        if not self.who.strip():
            return set()
        known = search_filter.correspondents(context.tx, context.owner.id)
        # "Marks and Spencer" is one sender.
        if found := people_named.bearers(self.who.strip().removeprefix("@"), known):
            return found
        for name in sorts.listed(self.who) or [self.who]:
            if not (theirs := people_named.bearers(name.removeprefix("@"), known)):
                raise NotPossible("many.unknown_sender", name=shorten(name, 80))
            found |= theirs
        return found

    def _period(self, words: Translator) -> MailPeriod:
        """Read the period, though not from "Mrs May" or "Black Friday ads" where it is the whole sentence."""
        text = self.period
        for part in (self.who, self.about, self.folder):
            text = text.replace(part, "…", 1) if part.strip() not in ("", text.strip()) else text
        try:
            return mail_periods.read(text, clock.now().astimezone(words.preferences.zone))
        except UnclearPeriod as unclear:
            raise NotPossible("many.unclear_period", words=shorten(unclear.words, 80)) from None


class ArchiveThese(Action, name="archive_these", effect="local"):
    """Archive or file the mails that were found, except any that has left the inbox or needs the owner by now."""

    needs_tap = True

    messages: tuple[str, ...]
    folder: str = ""

    def label(self, context: ChatContext) -> str:
        key = "offer.archive_these_in" if self.folder else "offer.archive_these"
        return context.words(key, count=len(self.messages), folder=self.folder)

    def run(self, context: ChatContext) -> str:
        tx, owner, words = context.tx, context.owner.id, context.words
        idle = [one.message for one in contents.in_inbox(tx, owner, among=self.messages) if not one.needs_owner]
        going = list(messages.get_many(tx, owner, idle).values())
        count = filing.order_moves(context, going, "file" if self.folder else "archive", self.folder)
        for message in going:
            filing.close(context, message)
        lines = [words("many.filing" if self.folder else "many.archiving", count=count, folder=self.folder)]
        left = len(self.messages) - count
        return "\n".join([*lines, words("many.changed", count=left)] if left else lines)


def _in_inbox(context: ChatContext, period: MailPeriod) -> list[MailOutline]:
    days, zone = (period.first, period.last and period.last + timedelta(days=1)), context.words.preferences.zone
    since, before = (datetime.combine(day, time(), zone) if day else None for day in days)
    return contents.in_inbox(context.tx, context.owner.id, since, before)


def _criteria(senders: set[str], wanted: Sequence[MailSort], period: MailPeriod, words: Translator) -> str:
    def describe(sort: MailSort) -> str:
        in_subject = [words("many.subject", words=shorten(" ".join(sort.words), 80))] if sort.words else []
        return ", ".join([*(words(f"mail_kind.{kind}") for kind in sort.kinds), *in_subject])

    shown = [shorten(one, 80) for one in sorted(senders)[:_MAX_ADDRESSES]]
    shown += [f"+{len(senders) - len(shown)}"] if len(senders) > len(shown) else []
    days = {name: words.day(day) for name, day in vars(period).items() if day}
    key = "day" if period.first and period.first == period.last else "_".join(days) or "any_date"
    who = words("many.senders", who=", ".join(shown)) if senders else ""
    return labels.joined(" + ".join(map(describe, wanted)), who, words(f"many.{key}", **days))


def _sample(context: ChatContext, chosen: Sequence[str]) -> list[str]:
    """List a few mails, spread evenly from the newest to the oldest."""
    count, words = min(_SAMPLE, len(chosen)), context.words
    some = (context.message(chosen[at * (len(chosen) - 1) // max(count - 1, 1)]) for at in range(count))
    lines = [
        words("many.line", day=words.day(one.date.astimezone(words.preferences.zone).date()), **labels.naming(one))
        for one in some
    ]
    return [*lines, words("many.more", count=len(chosen) - count)] if len(chosen) > count else lines


def _unseen(context: ChatContext, period: MailPeriod) -> list[str]:
    """Say if the period reaches back further than the mail that has been read."""
    words, theirs = context.words, accounts.of_owner(context.tx, context.owner.id)
    if not all(account.history_done for account in theirs):
        return [words("many.still_reading")]
    starts = [one.history_since.astimezone(words.preferences.zone).date() for one in theirs if one.history_since]
    is_short = starts and (period.first is None or period.first < max(starts))
    return [words("many.history", day=words.day(max(starts)))] if is_short else []
