"""Moves mail and moves it back, marks it as read and unsubscribes, where the owner has said so."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from functools import partial

from mailwright.send.outages import put_off_while_down
from mailwright_core import clock
from mailwright_core.bus import Handlers, Outcome
from mailwright_core.contracts import ChoreApproved
from mailwright_core.db.database import Tx
from mailwright_core.errors import PermanentError, RetryLater, SubjectNotFound, TransientError
from mailwright_core.mailboxes.interface import MessageLocator, MessageNotThere, MovedSince, Unreachable
from mailwright_core.messages import account_copies, accounts, mailbox_chores, messages, provenance
from mailwright_core.messages.access import MailboxAccess
from mailwright_core.messages.accounts import Account
from mailwright_core.messages.mailbox_chores import MailboxChore
from mailwright_core.messages.message_locator import locator_for
from mailwright_core.owners import owners
from mailwright_core.web.guard import Guard

# Less than the subscription allows, so that a silent server makes the chore wait instead of parking it.
_MAILBOX_SECONDS = 100
_SITE_GETS = timedelta(hours=1)
_BY_HAND = "Use the link in the mail itself."


def handlers(access: MailboxAccess, guard: Guard | None = None) -> Handlers:
    return {"send.chores": {ChoreApproved: partial(do_chore, access=access, guard=guard or Guard())}}


async def do_chore(event: ChoreApproved, access: MailboxAccess, guard: Guard) -> Outcome:
    chore = await access.db.read(mailbox_chores.get, event.owner, event.chore)
    if chore.state != "waiting":
        return None
    # A message's moves keep their order, also where an outage has put the first one off.
    if earlier := await access.db.read(mailbox_chores.waiting_before, chore):
        with suppress(SubjectNotFound):  # It has been taken back meanwhile.
            await access.db.write(_end, earlier, await _attempt(earlier, access, guard))
        raise RetryLater(0, "An earlier move of this mail came first.")
    return partial(mailbox_chores.end, chore=chore, failure=await _attempt(chore, access, guard))


def _end(tx: Tx, chore: MailboxChore, failure: str) -> None:
    owners.lock(tx, chore.owner)
    mailbox_chores.end(tx, chore, failure)


async def _attempt(chore: MailboxChore, access: MailboxAccess, guard: Guard) -> str:
    """Do a chore. Returns why it has failed for good, or nothing."""
    try:
        with put_off_while_down():
            if chore.kind == "unsubscribe":
                await _unsubscribe(chore, access, guard)
            else:
                await _change_mailboxes(chore, access)
    except PermanentError as error:
        return error.with_answer
    return ""


async def _change_mailboxes(chore: MailboxChore, access: MailboxAccess) -> None:
    """Apply a chore in every account that got the message. It is enough that one still has it."""
    copies = await access.db.write(_begin, chore)
    if not copies:
        raise PermanentError("This mail is in no connected mailbox.")
    try:
        async with asyncio.timeout(_MAILBOX_SECONDS):
            found = [await _change(chore, access, account, copy) for account, copy in copies]
    except TimeoutError:
        raise Unreachable("The mailbox did not answer in time.") from None
    if not any(found):
        raise MovedSince if chore.back else MessageNotThere


async def _change(chore: MailboxChore, access: MailboxAccess, account: Account, copy: MessageLocator) -> bool:
    try:
        async with access.mailbox(account) as mailbox:
            match chore.kind:
                case "file" | "archive" | "trash" | "junk" as move if chore.back:
                    await mailbox.move_back(copy, move, chore.folder)
                case "file":
                    await mailbox.file(copy, chore.folder)
                case "archive" | "trash" | "junk" as special:
                    await mailbox.move_to(copy, special)
                case "read":
                    await mailbox.mark_read(copy)
    except (MessageNotThere, MovedSince):
        return False
    return True


def _begin(tx: Tx, chore: MailboxChore) -> list[tuple[Account, MessageLocator]]:
    """Find the message's copies. A move keeps them, so that it can be taken back once the message is forgotten."""
    owners.lock(tx, chore.owner)
    held = [] if chore.back else account_copies.of_message(tx, chore.owner, chore.message)
    copies = [(one.account, locator_for(tx, chore.owner, one)) for one in held] or chore.copies
    if chore.is_move:
        mailbox_chores.begin(tx, chore, copies)
    connected = {account.id: account for account in accounts.of_owner(tx, chore.owner)}
    return [(connected[account], locator) for account, locator in copies if account in connected]


async def _unsubscribe(chore: MailboxChore, access: MailboxAccess, guard: Guard) -> None:
    """Post a one-click unsubscribe (RFC 8058 §3.2). Asking twice is harmless, so it is retried."""
    vouched = await access.db.read(lambda tx: provenance.of(tx, messages.get(tx, chore.owner, chore.message)))
    if vouched.unsubscribe is None:
        raise PermanentError("This mail has no one-click unsubscribe that your provider vouches for.")
    try:
        status = await guard.post(vouched.unsubscribe, {"List-Unsubscribe": "One-Click"})
        if status == 429 or status >= 500:
            raise TransientError(f"The sender's site is out of order ({status}).")
    except TransientError as error:
        if (waited := clock.now() - chore.ordered_at) < _SITE_GETS:
            raise RetryLater(min(30 + waited.total_seconds(), 600), str(error)) from None
        raise PermanentError(f"{error} {_BY_HAND}") from None
    if not 200 <= status < 300:
        raise PermanentError(f"The sender's site did not confirm it ({status}). {_BY_HAND}")
