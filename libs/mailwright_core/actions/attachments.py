"""Actions on a mail's attachments and links, and on letters on paper."""

from typing import Annotated, Literal

from mailwright_core.actions.base import CODE, Action, Card, ChatContext, MailAction, Number, Upload
from mailwright_core.bus import emit
from mailwright_core.chat.labels import shorten
from mailwright_core.contracts import AttachmentsRequested, DocumentsRequested, PaperDiscarded, PaperReceived
from mailwright_core.drafts import files
from mailwright_core.mail import readable
from mailwright_core.mail.message import Attachment
from mailwright_core.messages import documents, paper_letters
from mailwright_core.messages.messages import Message
from mailwright_core.messages.paper_letters import PaperLetter
from mailwright_core.research import research


class GetAttachments(MailAction, name="files", effect="read", on={"draft": (6, 1), "mail": (9, 0)}):
    """Hand over a mail's attached files."""

    @classmethod
    def applies(cls, card: Card, message: Message) -> bool:
        return bool(message.mail.attachments) and (card.draft is None or card.draft.state == "pending")

    def run(self, context: ChatContext) -> str:
        emit(context.tx, AttachmentsRequested(owner=context.owner.id, message=context.message(self.message).id))
        return ""


class ReadAttachments(MailAction, name="read_files", effect="local", on={"extras": (0, 0)}):
    """Have a mail's attachments read."""

    @classmethod
    def applies(cls, card: Card, message: Message) -> bool:
        chosen = card.words.preferences.attachments
        if chosen == "local" and not paper_letters.is_paper(message):  # Nobody asked, so what is missing is no topic.
            is_late = any(one.problem == "late" for one in message.mail.documents)
            return readable.has_extra() and (is_late or readable.is_unread(message.mail))
        may_read = paper_letters.is_paper(message) or chosen != "never"
        return may_read and readable.is_worth_reading(message.mail)

    def run(self, context: ChatContext) -> str:
        emit(context.tx, DocumentsRequested(owner=context.owner.id, message=context.message(self.message).id))
        return context.words("done.working")


class ShowPersonalFields(MailAction, name="personal", effect="read", on={"extras": (1, 0)}):
    """Show, masked, the personal numbers that were found in a mail's attachments."""

    @classmethod
    def applies(cls, card: Card, message: Message) -> bool:
        return bool(documents.personal_of(card.tx, message))

    def run(self, context: ChatContext) -> str:
        return context.show("personal", context.message(self.message).id)


class DeletePersonalFields(ShowPersonalFields, name="forget_fields", effect="erase", on={"extras": (1, 1)}):
    """Delete the personal numbers that were found in a mail's attachments."""

    tapped_on: Annotated[Literal["", "view"], CODE] = ""

    def run(self, context: ChatContext) -> str:
        documents.forget(context.tx, context.message(self.message))
        if self.tapped_on == "view":
            context.show("personal", self.message, in_place=True)
        return context.words("done.fields_deleted")


class AddPaperLetter(Action, name="add_paper", effect="local"):
    """Have a photo or a scan of a letter read like a mail."""

    upload: Upload
    title: str = ""

    def run(self, context: ChatContext) -> str:
        words, content = context.words, self.upload.content
        name, content_type = files.safe_name(self.upload.filename), files.safe_type(self.upload.content_type)
        if not readable.is_readable(Attachment(filename=name, content_type=content_type, size=0)):
            return words("paper.unreadable")
        if content is None or len(content) > readable.MAX_BYTES:
            return words("unread.too_large", name=name, megabytes=readable.MAX_BYTES // 2**20)
        letter = PaperLetter(shorten(self.title, 200) or words("paper.title"), name, content_type, content)
        file = paper_letters.add(context.tx, context.owner.id, letter)
        emit(context.tx, PaperReceived(owner=context.owner.id, file=file))
        return words("paper.reading")


class DeletePaperLetter(MailAction, name="discard_paper", effect="erase", on={"extras": (2, 0)}):
    """Delete a letter that the owner sent as a photo or a scan."""

    @classmethod
    def applies(cls, card: Card, message: Message) -> bool:
        return paper_letters.is_paper(message)

    def run(self, context: ChatContext) -> str:
        emit(context.tx, PaperDiscarded(owner=context.owner.id, message=context.message(self.message).id))
        return context.words("done.paper_deleted")


class ListLinks(MailAction, name="links", effect="read", on={"extras": (3, 0)}):
    """List a mail's links, with where each really leads."""

    first: Number = 0

    @classmethod
    def applies(cls, card: Card, message: Message) -> bool:
        report = research.find(card.tx, message)
        return bool(report and report.links)

    def run(self, context: ChatContext) -> str:
        return context.show("links", f"{context.message(self.message).id} {self.first}")


class ReadLink(MailAction, name="read_link", effect="outward"):
    """Open one of a mail's links, and show the page's text."""

    link: Number

    def run(self, context: ChatContext) -> str:
        if not context.words.preferences.research:
            return context.words("done.outdated")
        research.request_reading(context.tx, context.owner.id, self.message, self.link)
        return context.words("done.working")
