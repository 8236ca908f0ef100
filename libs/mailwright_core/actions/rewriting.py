"""Actions that have the compose service reword or translate a draft."""

from collections.abc import Iterable
from typing import Annotated, get_args

from mailwright_core.actions.base import CODE, Action, Button, Card, ChatContext, Code, Upload
from mailwright_core.actions.draft_action import DraftAction
from mailwright_core.chat.posts import Post
from mailwright_core.chat.translator import Translator
from mailwright_core.drafts import drafts, instructions
from mailwright_core.drafts.drafts import Draft
from mailwright_core.drafts.reply import Reply, Tone
from mailwright_core.languages import DEFAULT_LANGUAGE, LANGUAGES
from mailwright_core.owners import owners
from mailwright_core.workflows import revisions


class Rewrite(Action, name="rewrite_as_told", effect="local", answers=("rewrite",)):
    """Have the model change a draft as the owner says."""

    draft: str
    instruction: str

    @classmethod
    def from_answer(cls, prompt: Post, text: str, upload: Upload | None) -> Action:
        return cls(draft=prompt.draft or "", instruction=text)

    def run(self, context: ChatContext) -> str:
        latest = revisions.current(context.tx, drafts.get(context.tx, context.owner.id, self.draft))
        context.close_prompt()
        if latest.state not in drafts.OPEN:
            return context.words("chat.too_late")
        drafts.undo(context.tx, latest, latest.turn)  # Asking for other words takes back an approval of these.
        return _instruct(context, latest, "rewrite", self.instruction)


class TranslateReply(DraftAction, name="translate_reply", effect="local", on={"draft": (2, 0)}):
    """Put the owner's text into the language of the mail that it answers."""

    @classmethod
    def suits(cls, reply: Reply) -> bool:
        return reply.rewritable and reply.warns_of("other_language")

    def apply(self, context: ChatContext, draft: Draft) -> str | None:
        return _instruct(context, draft, "translate_reply")


class TranslateForOwner(DraftAction, name="translate", effect="read", on={"draft": (6, 0)}):
    """Show the mail and the draft in the owner's language."""

    @classmethod
    def buttons_for(cls, card: Card, draft: Draft) -> Iterable[Button]:
        ours = owners.get(card.tx, draft.owner).language or DEFAULT_LANGUAGE
        written_in = {draft.reply.wording.language, (card.message and card.message.mail.language) or ours}
        if draft.reply.rewritable and written_in != {ours}:
            yield cls.of(draft).button(card.words)

    def apply(self, context: ChatContext, draft: Draft) -> str | None:
        return _instruct(context, draft, "translate", context.owner.language or DEFAULT_LANGUAGE)


class SwitchLanguage(DraftAction, name="language", effect="local", on={"menu": (0, 0)}):
    """Write the draft in another language."""

    language: Code

    @classmethod
    def buttons_for(cls, card: Card, draft: Draft) -> Iterable[Button]:
        for code in LANGUAGES if can_be_restyled(draft.reply) else ():
            if code != draft.reply.wording.language:
                yield cls.of(draft, language=code).button(Translator(code).language_name(code).capitalize())

    def apply(self, context: ChatContext, draft: Draft) -> str | None:
        return _instruct(context, draft, "language", self.language) if self.language in LANGUAGES else None


class SwitchTone(DraftAction, name="tone", effect="local", on={"menu": (1, 0)}):
    """Write the draft in another tone."""

    tone: Annotated[Tone, CODE]

    @classmethod
    def buttons_for(cls, card: Card, draft: Draft) -> Iterable[Button]:
        for tone in get_args(Tone) if can_be_restyled(draft.reply) else ():
            if tone != draft.reply.wording.tone:
                yield cls.of(draft, tone=tone).button(card.words(f"tone.{tone}").capitalize())

    def apply(self, context: ChatContext, draft: Draft) -> str | None:
        return _instruct(context, draft, "tone", self.tone)


def can_be_restyled(reply: Reply) -> bool:
    """Without a model, only Mailwright's own words can be put into another language or tone."""
    is_ours = not reply.typed or reply.wording.body in reply.wording.short_answers.values()
    return reply.kind == "reply" and (reply.rewritable or is_ours)


def _instruct(context: ChatContext, draft: Draft, kind: instructions.Kind, text: str = "") -> str:
    instructions.give(context.tx, draft, kind, text)
    return context.words("done.working")
