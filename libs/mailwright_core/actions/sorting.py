"""Actions on summaries, and on the mail that needs nothing: filing it, and unsubscribing."""

from typing import Annotated

from mailwright_core.actions.base import CODE, Action, ChatContext, Flag, Id, MailAction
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
        for one in going:
            _file(context, one)
        if going:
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
        return context.show("sort", (self.one_by_one and mail.item.summary) or self.message, in_place=True)


class FileMail(_Sorting, name="file", effect="local"):
    """Move a mail to its proposed folder."""

    def sort(self, context: ChatContext, mail: JudgedMail) -> str:
        _file(context, mail)
        self.show_next(context, mail)
        return context.words("summary.filing", count=1)


class AlwaysFile(FileMail, name="always", effect="local"):
    """Move a mail to its proposed folder, and make that a rule for its sender."""

    def sort(self, context: ChatContext, mail: JudgedMail) -> str:
        if not mail.item.sender:
            return super().sort(context, mail)
        folder = labels.folder(mail.verdict, context.words)
        rule = rules.add(context.tx, context.owner.id, mail.item.sender, "file", folder)
        super().sort(context, mail)
        return context.words("rule.file", topic=rule.topic, value=folder)


class KeepInInbox(_Sorting, name="keep", effect="local"):
    """Leave a mail where it is, and go on to the next."""

    def sort(self, context: ChatContext, mail: JudgedMail) -> str:
        item_lifecycle.finish(context.tx, mail.item)
        return self.show_next(context, mail)


class Unsubscribe(_Sorting, name="unsubscribe", effect="outward"):
    """Unsubscribe from a list, with the one click that its mail offers."""

    def sort(self, context: ChatContext, mail: JudgedMail) -> str:
        if mail.verdict.suspicious:
            return context.words("fraud.blocked")
        mailbox_chores.order(context.tx, mail.message, "unsubscribe", "owner")
        return context.words("done.working")


def _file(context: ChatContext, mail: JudgedMail) -> None:
    """Mail that wants something stays in /inbox, wherever it is filed."""
    mailbox_chores.order(context.tx, mail.message, "file", "owner", labels.folder(mail.verdict, context.words))
    signals.note(context.tx, mail.message, "filed")
