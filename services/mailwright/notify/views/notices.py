"""Draws what the bot tells the owner besides cards. Each notice's key makes it come once."""

import shlex
from dataclasses import replace

from mailwright.notify.views import bounces, outcome
from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import Block, View
from mailwright_core import contracts
from mailwright_core.actions.asking import IndexAllHistory
from mailwright_core.chat import labels
from mailwright_core.drafts import drafts, instructions
from mailwright_core.inbox import verdicts
from mailwright_core.messages import accounts, indexing, locations, mailbox_chores, messages
from mailwright_core.owners import owners


def paired(screen: Screen, event: contracts.ChatPaired) -> list[View]:
    return [_notice(f"paired {event.id}", screen.words("chat.paired"))]


def instruction_failed(screen: Screen, event: contracts.InstructionFailed) -> list[View]:
    problem = instructions.get(screen.tx, event.owner, event.instruction).problem
    text = screen.words("notice.instruction_failed" if problem else "notice.instruction_late", problem=problem)
    return [_notice(f"instruction {event.instruction}", text)]


def budget_reached(screen: Screen, event: contracts.BudgetReached) -> list[View]:
    return [_notice(f"budget {event.id}", screen.words("notice.budget"))]


def bounced(screen: Screen, event: contracts.ReplyBounced) -> list[View]:
    return [View(f"bounce {event.bounce}", bounces.report(screen.tx, event, screen.words))]


def chore_ended(screen: Screen, event: contracts.ChoreEnded) -> list[View]:
    chore = mailbox_chores.get(screen.tx, event.owner, event.chore)
    stored = messages.get_many(screen.tx, event.owner, [event.message]).get(event.message)
    who = labels.name(stored.mail.sender) if stored else "…"
    if chore.state == "failed":
        # A hundred mails that fail for one cause get one notice, and a rule that keeps failing gets one a day.
        verdict = stored and verdicts.find(screen.tx, stored)
        when = chore.ordered_at.strftime("%F" if verdict and verdict.file_in == chore.folder else "%F %R")
        cause = f"{when} {messages.key(chore.detail)}"
        kind = ("back" if stored else "back_unknown") if chore.back else "file" if chore.is_move else chore.kind
        text = screen.words(f"failed.{kind}", who=who, detail=chore.detail)
        return [_notice(f"chore {chore.id if chore.kind == 'unsubscribe' else cause}", text)]
    text = screen.words("notice.unsubscribed", who=who)
    return [replace(_notice(f"chore {chore.id}", text), silent=True)] if chore.kind == "unsubscribe" else []


def mail_parked(screen: Screen, event: contracts.MailParked) -> list[View]:
    mail = messages.get(screen.tx, event.owner, event.message).mail
    text = screen.words("notice.mail_parked", who=labels.name(mail.sender), subject=labels.subject(mail))
    return [_notice(f"parked {event.message}", text, screen.words("notice.replay"))]


def draft_parked(screen: Screen, event: contracts.DraftParked) -> list[View]:
    text = screen.words("notice.draft_parked", **outcome.naming(drafts.get(screen.tx, event.owner, event.draft)))
    return [_notice(f"parked {event.draft}", text, screen.words("notice.replay"))]


def update_parked(screen: Screen, event: contracts.UpdateParked | contracts.TurnParked) -> list[View]:
    what = event.update if isinstance(event, contracts.UpdateParked) else event.turn
    return [_notice(f"parked {what}", screen.words("notice.update_parked"), screen.words("notice.replay"))]


def unreadable(screen: Screen, event: contracts.MailUnreadable) -> list[View]:
    for found in locations.unreadable(screen.tx, event.owner):
        if found.id == event.location:
            problem = found.problem.rstrip(".")
            text = screen.words("notice.unreadable", address=found.address, folder=found.folder, problem=problem)
            # Not keyed by its location, which is another one after the folder has been rebuilt.
            return [_notice(f"unreadable {event.account} {found.arrived.isoformat()} {messages.key(problem)}", text)]
    return []


def account_failed(screen: Screen, event: contracts.AccountFailed) -> list[View]:
    account, owner = accounts.get(screen.tx, event.owner, event.account), screen.owner
    if account.problem is None:
        return []
    whose = [] if owner.name == owners.DEFAULT else ["--owner", owner.name]
    command = shlex.join(["mailwright", "account", "add", account.address, *whose])
    text = screen.words("notice.account_failed", address=account.address, problem=account.problem, command=command)
    return [_notice(f"account {event.id}", text)]


def history_indexed(screen: Screen, event: contracts.HistoryIndexed) -> list[View]:
    account = accounts.get(screen.tx, event.owner, event.account)
    lines = [screen.words("notice.history", address=account.address, count=messages.count(screen.tx, event.owner))]
    if trouble := indexing.encoder_problem(screen.tx):
        lines.append(screen.words("notice.keywords_only", trouble=trouble))
    offer = [[IndexAllHistory(account=account.id).button(screen.words)]] if account.history_since else []
    return [replace(_notice(f"history {event.id}", *lines), buttons=offer, silent=True)]


def _notice(key: str, *lines: str) -> View:
    return View(key, list(map(Block, lines)))
