"""Actions on summaries, and on filing the mail that needs nothing."""

from collections.abc import Sequence
from typing import Annotated

from mailwright_core.actions.base import CODE, Action, ChatContext, Flag, Id, MailAction
from mailwright_core.actions.filing import Redraw, Unfile
from mailwright_core.chat import labels
from mailwright_core.errors import SubjectNotFound
from mailwright_core.inbox import items, judged_mail, summaries
from mailwright_core.inbox.judged_mail import JudgedMail
from mailwright_core.learning import rules, signals
from mailwright_core.messages import mailbox_chores
from mailwright_core.workflows import item_lifecycle


class SumUp(Action, name="digest", effect="local", command=("digest", 2)):
    """Sum up the new mail now, in the place of the next summary."""

    def run(self, context: ChatContext) -> str:
        waiting = items.in_states(context.tx, context.owner.id, ["waiting"])
        summaries.post(context.tx, context.owner.id, "digest", waiting)
        return ""


class _SummaryAction(Action):
    summary: Id


class PrintSummary(_SummaryAction, name="pdf", effect="read"):
    """Give a summary as a PDF."""

    def run(self, context: ChatContext) -> str:
        return context.show("pdf", self.summary)


class SortOneByOne(_SummaryAction, name="one_by_one", effect="read"):
    """Propose a folder for each of a summary's mails in turn."""

    def run(self, context: ChatContext) -> str:
        return context.show("sort", self.summary)


class FileAll(_SummaryAction, name="file_all", effect="local"):
    """File a summary's machine mail that surely needs nothing. Mail from people stays."""

    kind: Annotated[summaries.Kind, CODE]

    def run(self, context: ChatContext) -> str:
        unsorted = judged_mail.unsorted(context.tx, context.owner.id, self.summary)
        going = [one for one in unsorted if one.may_go_unseen]
        if going:
            _file(context, going)
            _redraw_on_undo(context, "summary", f"{self.summary} {self.kind}")
            context.show("summary", f"{self.summary} {self.kind}", in_place=True)
        return context.words("summary.filing", count=len(going))


class ProposeSorting(MailAction, name="sort", effect="read", on={"mail": (9, 2)}):
    """Propose a folder for a mail."""

    def run(self, context: ChatContext) -> str:
        return context.show("sort", self.message)


class _Sorting(MailAction):
    one_by_one: Flag = False

    def run(self, context: ChatContext) -> str:
        if not (found := judged_mail.load(context.tx, [context.item(self.message)])):
            raise SubjectNotFound("message")
        return self.sort(context, found[0])

    def sort(self, context: ChatContext, mail: JudgedMail) -> str:
        raise NotImplementedError

    def show_next(self, context: ChatContext, mail: JudgedMail) -> str:
        return context.show("sort", self.subject(mail), in_place=True)

    def subject(self, mail: JudgedMail) -> str:
        return (self.one_by_one and mail.item.summary) or self.message


class FileMail(_Sorting, name="file", effect="local"):
    """Move a mail to its proposed folder."""

    def sort(self, context: ChatContext, mail: JudgedMail) -> str:
        self.file(context, mail)
        return context.words("summary.filing", count=1)

    def file(self, context: ChatContext, mail: JudgedMail, rule: str | None = None) -> None:
        if rule or not mail.is_sorted(context.tx):
            _redraw_on_undo(context, "sort", self.subject(mail))
        _file(context, [mail], rule)
        self.show_next(context, mail)


class AlwaysFile(FileMail, name="always", effect="local"):
    """Move a mail to its proposed folder, and make that a rule for its sender."""

    def sort(self, context: ChatContext, mail: JudgedMail) -> str:
        if not mail.item.sender:
            return super().sort(context, mail)
        folder = labels.folder(mail.verdict, context.words)
        rule = rules.add(context.tx, context.owner.id, mail.item.sender, "file", folder)
        self.file(context, mail, rule.id)
        return context.words("rule.file", topic=rule.topic, value=folder)


class KeepInInbox(_Sorting, name="keep", effect="local"):
    """Leave a mail where it is, and go on to the next."""

    def sort(self, context: ChatContext, mail: JudgedMail) -> str:
        item_lifecycle.finish(context.tx, mail.item)
        return self.show_next(context, mail)


def _file(context: ChatContext, some: Sequence[JudgedMail], rule: str | None = None) -> None:
    """Mail that wants something stays in /inbox, wherever it is filed."""
    chores = []
    for mail in some:
        folder = labels.folder(mail.verdict, context.words)
        chores.append(mailbox_chores.order(context.tx, mail.message, "file", "owner", folder))
        signals.note(context.tx, mail.message, "filed")
    if any(chores) or rule:
        context.undone_by(Unfile(chores=tuple(filter(None, chores)), rule=rule))


def _redraw_on_undo(context: ChatContext, view: str, subject: str) -> None:
    if context.post:
        context.undone_by(Redraw(view=view, subject=subject, post=context.post.key))
