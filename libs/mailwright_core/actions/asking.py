"""Actions that answer the owner's questions, about their mail and about the bot."""

from mailwright_core.actions import registry
from mailwright_core.actions.base import Action, ChatContext, Id
from mailwright_core.bus import emit
from mailwright_core.chat.posts import Post
from mailwright_core.chat.translator import NotPossible
from mailwright_core.contracts import HistoryRequested
from mailwright_core.messages import accounts
from mailwright_core.questions import questions
from mailwright_core.workflows import cards


class Ask(Action, name="ask", effect="read", means="ask", command=("ask", 10)):
    """Answer a question from the owner's mail, also one for a count or a sum, which code works out over all of it."""

    question: str
    follows: str | None = None
    """The earlier question whose answer this one replies to."""

    @classmethod
    def from_command(cls, argument: str, replied_to: Post | None) -> Action:
        if not argument:
            raise NotPossible("chat.ask_how")
        return cls(question=argument, follows=replied_to.question if replied_to else None)

    def run(self, context: ChatContext) -> str:
        questions.ask(context.tx, context.owner.id, self.question, follows=self.follows)
        return ""


class Refresh(Action, name="refresh", effect="read"):
    """Answer a question anew, whatever the cache holds."""

    question: Id

    def run(self, context: ChatContext) -> str:
        questions.refresh(context.tx, context.owner.id, self.question)
        return context.words("done.working")


class IndexAllHistory(Action, name="history", effect="local"):
    """Read all of a mailbox's history, so that questions and drafts can draw on it."""

    account: Id

    def run(self, context: ChatContext) -> str:
        account = accounts.get(context.tx, context.owner.id, self.account)
        emit(context.tx, HistoryRequested(owner=account.owner, account=account.id))
        return context.words("done.history")


class Help(Action, name="help", effect="read", means="help", command=("help", 99)):
    """Say how the bot works, and list its commands."""

    def run(self, context: ChatContext) -> str:
        words, menu = context.words, registry.command_menu(context.words).items()
        commands = (words("chat.help_line", command=f"/{command}", what=what) for command, what in menu)
        return "\n".join([words("chat.help"), "", *commands])


class Start(Help, name="start", effect="read", command=("start", 0)):
    """Show the help and the open cards again. It is all that a user can do after clearing the chat."""

    def run(self, context: ChatContext) -> str:
        cards.show_again(context.tx, context.owner.id, untold=False)
        return super().run(context)
