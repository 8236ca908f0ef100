"""The tools that return mail to a model. Each notes that in the plan, so that later changes need a tap."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from pydantic_ai import ModelRetry, Tool

from mailwright.assistant.agent.plan import TurnPlan
from mailwright_core.db.database import Database, Tx
from mailwright_core.errors import MailwrightError
from mailwright_core.inbox import items, selections, verdicts
from mailwright_core.inbox.selections import InboxSelection
from mailwright_core.index.index import Index
from mailwright_core.index.matching import TypedQuery
from mailwright_core.llm import attachment_sharing
from mailwright_core.llm.fence import fenced
from mailwright_core.messages import messages
from mailwright_core.messages.indexing import document
from mailwright_core.messages.messages import Message
from mailwright_core.observability.logs import describe, log
from mailwright_core.privacy import cuts, without_secrets

_Blocks: TypeAlias = list[tuple[str, str]]

_MAX_HITS, _MAX_OPEN = 6, 15
# In characters.
_WHOLE_MAIL, _ALL_ATTACHMENTS, _OPENING, _HEADER = 6000, 6000, 240, 200


@dataclass(frozen=True)
class ReadingTools:
    db: Database
    index: Callable[[], Index]
    plan: TurnPlan
    hosted: bool

    def tools(self) -> list[Tool[None]]:
        reading = (self.read_mail, self.search_mail, self.read_open_mail)
        return [Tool(one, sequential=True, strict=False) for one in reading]

    async def read_mail(self, mail: str = "") -> str:
        """Read a mail with its attachments, to explain or translate it.

        Args:
            mail: Empty for the mail in view, or else a mail's handle.
        """
        if (message := self.plan.message(mail) if mail else self.plan.conversation.turn.message) is None:
            raise ModelRetry("No mail is in view. Find the one that the owner names, or ask which they mean.")
        return await self.db.read(self._describe, [message], whole=True)

    async def search_mail(self, query: str) -> str:
        """Find mails by their sender or subject matter. The owner does not see the result.

        Args:
            query: A few words, in any language.
        """
        try:
            found = await asyncio.to_thread(lambda: self.index().search(self._owner, query, _MAX_HITS))
        except MailwrightError as error:
            log.warning("cannot search for the assistant", error=describe(error))
            return "Search does not work at present. Tell the owner so."
        stored = await self.db.read(messages.get_many, self._owner, [hit.message for hit in found.hits])
        hits, typed = [(hit, stored[hit.message]) for hit in found.hits if hit.message in stored], TypedQuery(query)
        matching = [one.id for hit, one in hits if typed.matches(hit, document(one), one.mail.language)]
        return await self.db.read(self._describe, matching)

    async def read_open_mail(self, which: InboxSelection = "open") -> str:
        """Read how the mails begin that the owner has yet to deal with. The owner does not see the result."""
        found = await self.db.read(selections.pick, self._owner, which, self.plan.conversation.now.date())
        listed = await self.db.read(self._describe, [item.message for item in found[:_MAX_OPEN]])
        return f"{listed}\n\nThese are the first {_MAX_OPEN} of {len(found)}." if found[_MAX_OPEN:] else listed

    @property
    def _owner(self) -> str:
        return self.plan.conversation.turn.owner

    def _describe(self, tx: Tx, ids: Sequence[str], *, whole: bool = False) -> str:
        stored = messages.get_many(tx, self._owner, ids)
        found = [stored[one] for one in ids if one in stored]
        handles = self.plan.note_reading([one.id for one in found])
        blocks = [block for pair in zip(found, handles, strict=True) for block in self._blocks(tx, *pair, whole=whole)]
        return fenced(blocks) if blocks else "There is no such mail."

    def _blocks(self, tx: Tx, message: Message, handle: str, *, whole: bool) -> _Blocks:
        mail = attachment_sharing.shown(tx, message.owner, message.mail, hosted=self.hosted)
        read = [one for one in mail.documents if one.text]
        # A deadline may have been read from an attachment that is withheld.
        item = items.find(tx, message.owner, message.id) if mail.documents == message.mail.documents else None
        unread = [one.filename for one in mail.attachments if all(one.filename != its.filename for its in read)]
        headers = {
            "Handle": handle,
            "Warning": "Mailwright takes this for a fraud" if verdicts.is_suspicious(tx, message) else "",
            "Written by": "the owner" if message.own else "someone else",
            "Due": str(item.deadline) if item and item.deadline else "",
            "Date": f"{message.date.astimezone(self.plan.conversation.now.tzinfo):%A, %Y-%m-%d}",
            "From": str(mail.author),
            "To": ", ".join(map(str, mail.to)) if whole or message.own else "",
            "Subject": mail.subject,
            "Attachments, which you cannot read": ", ".join(unread),
        }
        head = "".join(f"{name}: {_cut(' '.join(text.split()), _HEADER)}\n" for name, text in headers.items() if text)
        text = f"{mail.new_text}\n\nForwarded:\n{mail.forwarded}" if mail.forwarded else mail.new_text
        if not whole:
            return [("mail", f"{head}\n{_cut(text, _OPENING)}")]
        files = [
            f"File: {_cut(one.filename, _HEADER)}\n\n{_cut(one.text, _ALL_ATTACHMENTS // len(read))}" for one in read
        ]
        return [("mail", f"{head}\n{_cut(text, _WHOLE_MAIL)}"), *(("attachment", one) for one in files)]


def _cut(text: str, length: int) -> str:
    """Cut a text where that leaves no part of a secret or of a number that would have been masked."""
    if len(text) <= length:
        return text
    text = without_secrets(text[: 4 * length])
    return f"{cuts.shortened(text, len(text[:length].rpartition(' ')[0]) or length).rstrip()} (cut short)"
