"""Actions that rid the owner of a sender: calling their mail spam, moving it to Junk, and unsubscribing."""

from mailwright_core.actions import correcting, filing
from mailwright_core.actions.base import Action, ChatContext, Flag, MailAction
from mailwright_core.chat import labels
from mailwright_core.chat.translator import NotPossible
from mailwright_core.inbox import contents, items, verdicts
from mailwright_core.learning import corrections
from mailwright_core.learning.corrections import Correction
from mailwright_core.messages import account_copies, mailbox_chores, messages, provenance
from mailwright_core.messages.messages import Message

_MAX_SENDERS = 8


class MarkSpam(Action, name="mark_spam", effect="local", means="spam"):
    """Say that a mail is spam, and close it. Mail like it then counts as noise. Nothing is moved."""

    message: str

    def run(self, context: ChatContext) -> str:
        message = context.message(self.message)
        if not _is_called_spam(context, message):
            correcting.record(context, Correction(context.owner.id, "spam", message=context.item(message.id).message))
        lines = [context.words("spam.marked", **labels.naming(message)), filing.close(context, message)]
        _offer_junk(context, message)
        _offer_unsubscribing(context, message)
        return "\n".join(filter(None, lines))


class MoveToJunk(Action, name="junk", effect="local"):
    """Move a mail to Junk."""

    message: str

    def run(self, context: ChatContext) -> str:
        answer = filing.put_away(context, message := context.message(self.message), "junk")
        _offer_unsubscribing(context, message)
        return answer


class OfferUnsubscribe(Action, name="offer_unsubscribe", effect="read", means="spam"):
    """Offer the owner a button that unsubscribes from a mail's sender, or say why there is none."""

    message: str

    def run(self, context: ChatContext) -> str:
        message = context.message(self.message)
        obstacle = _obstacle(context, message)
        if obstacle is None:
            context.offer(Unsubscribe(message=message.id))
        elif items.find(context.tx, message.owner, message.id):
            context.offer(MarkSpam(message=message.id))
        return context.words(obstacle or "spam.tap", who=_sender(message))


class Unsubscribe(MailAction, name="unsubscribe", effect="outward"):
    """Unsubscribe from a list, with the one click that its mail offers."""

    one_by_one: Flag = False

    def label(self, context: ChatContext) -> str:
        return context.words("offer.unsubscribe", who=labels.name(context.message(self.message).mail.sender))

    def run(self, context: ChatContext) -> str:
        message = context.message(self.message)
        if _is_called_spam(context, message):
            _offer_junk(context, message)
        return _unsubscribe(context, message)


class ListUnreadSenders(Action, name="unread_senders", effect="read", means="spam"):
    """List the senders whose bulk mail goes unread, with buttons to unsubscribe from one or from all."""

    def run(self, context: ChatContext) -> str:
        words, found = context.words, contents.unread_senders(context.tx, context.owner.id)
        if not found:
            raise NotPossible("spam.none_unread", days=contents.UNREAD_DAYS)
        # Those with a button come first, or the others would soon fill the list.
        latest = messages.get_many(context.tx, context.owner.id, [one.latest for one in found])
        possible = [one for one in found if provenance.of(context.tx, latest[one.latest]).unsubscribe]
        shown = [*possible, *(one for one in found if one not in possible)][:_MAX_SENDERS]
        lines = [words("spam.unread", days=contents.UNREAD_DAYS)]
        for one in shown:
            key, who = "spam.sender" if one in possible else "spam.sender_by_hand", _sender(context.message(one.latest))
            lines.append(words(key, who=who, unread=one.unread, total=one.total))
        lines += [words("many.more", count=len(found) - len(shown))] if len(found) > len(shown) else []
        _offer_each_and_all(context, tuple(one.latest for one in possible[:_MAX_SENDERS]))
        return "\n".join(lines)


class UnsubscribeListed(Action, name="unsubscribe_listed", effect="outward"):
    """Unsubscribe from one or all of the senders in a list, and offer the others again."""

    messages: tuple[str, ...]
    others: tuple[str, ...] = ()

    def label(self, context: ChatContext) -> str:
        if len(self.messages) == 1:
            return Unsubscribe(message=self.messages[0]).label(context)
        return context.words("offer.unsubscribe_all", count=len(self.messages))

    def run(self, context: ChatContext) -> str:
        lines = [_unsubscribe(context, context.message(one)) for one in self.messages]
        if self.others:
            lines += [context.words("spam.others"), *(f"• {_sender(context.message(one))}" for one in self.others)]
            _offer_each_and_all(context, self.others)
        return "\n".join(lines)


def _unsubscribe(context: ChatContext, message: Message) -> str:
    if verdicts.is_suspicious(context.tx, message):
        return context.words("fraud.blocked")
    is_new = mailbox_chores.order(context.tx, message, "unsubscribe", "owner")
    return context.words("spam.unsubscribing" if is_new else "spam.unsubscribed", who=labels.name(message.mail.sender))


def _obstacle(context: ChatContext, message: Message) -> str | None:
    """Return the text that says why unsubscribing is not offered, if it is not."""
    if verdicts.is_suspicious(context.tx, message):
        return "fraud.blocked"
    if provenance.of(context.tx, message).unsubscribe is None:
        return "spam.no_click" if message.mail.automated or message.mail.list_id else "spam.no_list"
    asked = (one for one in mailbox_chores.of_message(context.tx, message) if one.kind == "unsubscribe")
    return "spam.unsubscribed" if any(one.state != "failed" for one in asked) else None


def _offer_unsubscribing(context: ChatContext, message: Message) -> None:
    if _obstacle(context, message) is None:
        context.offer(Unsubscribe(message=message.id))


def _offer_junk(context: ChatContext, message: Message) -> None:
    move = mailbox_chores.last_move(context.tx, message)
    if account_copies.of_message(context.tx, message.owner, message.id) and not (move and move.kind == "junk"):
        context.offer(MoveToJunk(message=message.id))


def _offer_each_and_all(context: ChatContext, latest: tuple[str, ...]) -> None:
    for one in latest:
        context.offer(UnsubscribeListed(messages=(one,), others=tuple(other for other in latest if other != one)))
    if len(latest) > 1:
        context.offer(UnsubscribeListed(messages=latest))


def _is_called_spam(context: ChatContext, message: Message) -> bool:
    given = [one for one in corrections.of_priority(context.tx, message.owner) if one.message == message.id]
    return bool(given) and given[-1].kind == "spam"


def _sender(message: Message) -> str:
    return labels.people([message.mail.sender])
