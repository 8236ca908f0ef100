"""What the bot tells the owner besides cards. Each notice's key makes it come once."""

import shlex

from mailwright.notify import card
from mailwright.notify.card import Block
from mailwright.notify.telegram import layout
from mailwright.notify.telegram.buttons import Button
from mailwright.notify.telegram.chat import Wanted
from mailwright.notify.words import words
from mailwright_core import contracts
from mailwright_core.store import accounts, drafts, indexing, instructions, locations, messages, owners
from mailwright_core.store.database import Tx


def paired(tx: Tx, event: contracts.ChatPaired) -> Wanted:
    return _notice(f"paired {event.id}", words("chat.paired"))


def rewrite_failed(tx: Tx, event: contracts.RewriteFailed) -> Wanted:
    problem = instructions.get(tx, event.owner, event.instruction).problem
    text = words("notice.rewrite_failed" if problem else "notice.rewrite_late", problem=problem)
    return _notice(f"rewrite {event.instruction}", text)


def bounced(tx: Tx, event: contracts.ReplyBounced) -> Wanted:
    draft, bounce = drafts.get(tx, event.owner, event.draft), messages.get(tx, event.owner, event.bounce)
    text = words("notice.bounced", who=card.addressee(draft), subject=card.shorten(draft.reply.envelope.subject, 200))
    report = Block(card.shorten(bounce.mail.new_text or bounce.mail.text, 800), "folded")
    return Wanted(f"bounce {event.bounce}", layout.render([Block(text), report]), message=event.message)


def parked(tx: Tx, event: contracts.MailParked) -> Wanted:
    mail = messages.get(tx, event.owner, event.message).mail
    text = words("notice.parked", who=card.name(mail.sender), subject=card.subject(mail))
    return Wanted(f"parked {event.message}", layout.render([Block(text)]), message=event.message)


def unreadable(tx: Tx, event: contracts.MailUnreadable) -> Wanted | None:
    for found in locations.unreadable(tx, event.owner):
        if found.id == event.location:
            problem = found.problem.rstrip(".")
            text = words("notice.unreadable", address=found.address, folder=found.folder, problem=problem)
            # Not keyed by its location, which is another one after the folder has been rebuilt.
            return _notice(f"unreadable {event.account} {found.arrived.isoformat()} {messages.key(problem)}", text)
    return None


def account_failed(tx: Tx, event: contracts.AccountFailed) -> Wanted | None:
    account, owner = accounts.get(tx, event.owner, event.account), owners.get(tx, event.owner)
    if account.problem is None:
        return None
    whose = [] if owner.name == owners.DEFAULT else ["--owner", owner.name]
    command = shlex.join(["mailwright", "account", "add", account.address, *whose])
    text = words("notice.account_failed", address=account.address, problem=account.problem, command=command)
    return _notice(f"account {event.id}", text)


def history_indexed(tx: Tx, event: contracts.HistoryIndexed) -> Wanted:
    account = accounts.get(tx, event.owner, event.account)
    lines = [words("notice.history", address=account.address, count=f"{messages.count(tx, event.owner):,}")]
    if trouble := indexing.trouble(tx):
        lines.append(words("notice.keywords_only", trouble=trouble))
    offer = [[Button("history", account.id).labelled]] if account.history_since else []
    return Wanted(f"history {event.id}", layout.render(list(map(Block, lines))), buttons=offer, silent=True)


def _notice(key: str, text: str) -> Wanted:
    return Wanted(key, layout.render([Block(text)]))
