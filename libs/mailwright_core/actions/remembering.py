"""Actions on what Mailwright has learned of the owner."""

from mailwright_core.actions.base import Action, ChatContext
from mailwright_core.bus import emit
from mailwright_core.chat.posts import Post
from mailwright_core.contracts import FeedbackGiven
from mailwright_core.drafts.reply import Tone
from mailwright_core.errors import PermanentError
from mailwright_core.languages import entries
from mailwright_core.learning import lessons, tones
from mailwright_core.mail import topics
from mailwright_core.workflows import memory


class _Show(Action):
    def run(self, context: ChatContext) -> str:
        return context.show(self.name)


class ShowStats(_Show, name="stats", effect="read", command=("stats", 4)):
    """Show how well the assistant does, and what it costs."""


class ShowMemory(_Show, name="memory", effect="read", command=("memory", 5)):
    """List all that has been learned."""


class Export(_Show, name="export", effect="read", command=("export", 7)):
    """Hand over all that has been learned, as a JSON file."""


class Forget(Action, name="forget", effect="erase", command=("forget", 6)):
    """Forget one thing by its id, or all about a sender or a domain. For "everything" it asks first."""

    what: str

    @classmethod
    def from_command(cls, argument: str, replied_to: Post | None) -> Action:
        return cls(what=argument)

    def run(self, context: ChatContext) -> str:
        words, topic = context.words, topics.normalised(self.what)
        if self.what.strip(" .!").casefold() in entries("messages", "memory.everything"):
            return context.show("forget_all")
        if not (count := topic and memory.forget(context.tx, context.owner.id, topic)):
            return f"{words('memory.unknown')}\n{words('memory.how')}" if self.what else words("memory.how")
        emit(context.tx, FeedbackGiven(owner=context.owner.id, kind="rules"))
        return words("memory.forgotten", count=count)


class ForgetEverything(Action, name="forget_all", effect="erase"):
    """Forget all that has been learned, and the profile for forms."""

    def run(self, context: ChatContext) -> str:
        if not (context.post and context.post.buttons):  # An old copy of the button must not forget what came since.
            return context.words("done.outdated")
        count = memory.forget(context.tx, context.owner.id, None)
        emit(context.tx, FeedbackGiven(owner=context.owner.id, kind="rules"))
        return context.show("forget_all", str(count), in_place=True)


class ForgetLesson(Action, name="forget_lesson", effect="erase"):
    """Forget one thing that the owner's edits have taught."""

    short_id: str

    def run(self, context: ChatContext) -> str:
        for lesson in lessons.of_owner(context.tx, context.owner.id):
            if lesson.short_id == self.short_id:
                lessons.remove(context.tx, lesson)
                return ""
        raise PermanentError(f"There is no lesson {self.short_id}. `mailwright lessons list` shows them all.")


class SetTone(Action, name="set_tone", effect="local"):
    """Always answer an address or a domain in one tone or, with none, let the rules choose again."""

    contact: str
    tone: Tone | None

    def run(self, context: ChatContext) -> str:
        if self.tone:
            tones.put(context.tx, context.owner.id, self.contact, self.tone)
        elif not tones.remove(context.tx, context.owner.id, self.contact):
            raise PermanentError(f"No tone is set for {self.contact}. `mailwright tone list` shows those that are.")
        return ""
