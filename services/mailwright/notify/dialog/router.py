"""Finds the action that an owner's input stands for, and performs it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from mailwright.notify.channels.interface import Channel, Input, Press, Typed
from mailwright_core import clock
from mailwright_core.actions import button_data, registry, undoing
from mailwright_core.actions.asking import Help
from mailwright_core.actions.attachments import AddPaperLetter
from mailwright_core.actions.base import Action, ChatContext, Upload
from mailwright_core.actions.conversing import Say, SayAloud
from mailwright_core.actions.draft_action import DraftAction
from mailwright_core.actions.inbox import SnoozeUntilTomorrow
from mailwright_core.actions.writing import MAX_BYTES, WriteReply
from mailwright_core.chat import posts, turns
from mailwright_core.chat.posts import Post
from mailwright_core.chat.translator import NotPossible
from mailwright_core.drafts import drafts
from mailwright_core.errors import RetryLater, SubjectNotFound

_COMMAND = re.compile(r"/([a-z_]+)(?:@\w+)?(?:\s+(.*))?", re.DOTALL | re.IGNORECASE)
# Not every client opens the reply field, so text that follows a prompt this soon answers it.
_PROMPT_STANDS = timedelta(minutes=30)
# A post is recorded just after it is sent, and a quick reply may overtake that.
_RECORDING = timedelta(seconds=3)


async def fetch_upload(channel: Channel, done: Input | None) -> Upload | None:
    """Download the file that an input brings. Call this before the transaction, and only for an owner."""
    if not isinstance(done, Typed) or (file := done.file) is None:
        return None
    fits = file.size <= MAX_BYTES and (file.spoken_seconds or 0) <= turns.MAX_VOICE_SECONDS
    return Upload(file.name, file.content_type, await channel.download(file) if fits else None)


def handle(context: ChatContext, done: Input, upload: Upload | None, received_at: datetime) -> str:
    """Act on an input, and return the short answer for the owner, which may be empty."""
    try:
        with undoing.journal(context):
            if isinstance(done, Press):
                return _on_press(context, done)
            context = replace(context, post=_answered_post(context, done, received_at))
            return "\n".join(filter(None, map(context.perform, _actions_for(context, done, upload))))
    except NotPossible as refusal:
        return context.words(refusal.key, **refusal.values)
    except SubjectNotFound:
        return context.words("done.not_yours" if isinstance(done, Press) else "chat.gone")


def command_in(typed: Typed) -> tuple[str, str]:
    """Return the command that a message begins with and what follows it, or two empty texts."""
    found = None if typed.file else _COMMAND.fullmatch(typed.text.strip())
    return (found[1].lower(), found[2] or "") if found else ("", "")


def _on_press(context: ChatContext, press: Press) -> str:
    if (action := button_data.decode(press.data, context.owner.id)) is None:
        raise SubjectNotFound("button")
    post = posts.with_number(context.tx, context.owner.id, context.chat, press.on) if press.on else None
    if press.on and not post and action.effect != "read" and isinstance(action, DraftAction):
        _adopt(context, press.on, [action])
    return replace(context, post=post).perform(action, tapped=True)


def _actions_for(context: ChatContext, typed: Typed, upload: Upload | None) -> list[Action]:
    post, text, is_reply = context.post, typed.text, typed.replies_to is not None
    command, argument = command_in(typed)
    kind = registry.with_command(command)
    # As the answer to a prompt, an unknown command may be the start of a text, such as a path.
    if command and (kind or not (is_reply and post and registry.answering(post.purpose))):
        return [(kind or Help).from_command(argument, post if is_reply else None)]
    if not text and not upload:
        raise NotPossible("chat.text_or_file")
    if upload and typed.file and typed.file.spoken_seconds is not None:
        if upload.content is None:
            raise NotPossible("voice.too_long", seconds=turns.MAX_VOICE_SECONDS)
        return [SayAloud(recording=upload.content, caption=text, is_reply=is_reply)]
    if post and (kind := registry.answering(post.purpose)) and not (upload and post.draft and kind is not WriteReply):
        return [kind.from_answer(post, text, upload)]
    if upload is None:
        return [Say(text=text)]
    if not post and not is_reply:
        return [AddPaperLetter(upload=upload, title=text)]
    if post is None or not (post.message or post.draft):
        raise NotPossible("chat.which_mail")
    return [WriteReply.from_answer(post, "", upload), *([Say(text=text)] if text else [])]


def _answered_post(context: ChatContext, typed: Typed, received_at: datetime) -> Post | None:
    tx, owner = context.tx, context.owner.id
    if typed.replies_to is None:
        last = _or_its_prompt(context, posts.latest(tx, owner, context.chat))
        return last if last and last.awaits and received_at - last.posted_at < _PROMPT_STANDS else None
    if post := posts.with_number(tx, owner, context.chat, typed.replies_to):
        return _or_its_prompt(context, post)
    if context.channel == "terminal":  # It records a post before it takes input, so this one went with its mail.
        raise SubjectNotFound("message")
    if clock.now() - received_at < _RECORDING:
        raise RetryLater(0.2, "The message that this replies to may not be recorded yet.")
    return _adopt(context, typed.replies_to, [button_data.decode(data, owner) for data in typed.its_buttons])


def _or_its_prompt(context: ChatContext, post: Post | None) -> Post | None:
    """Return the post or, if it shows a voice note that has left its prompt open, that prompt."""
    if post and post.purpose == "turn":
        with suppress(SubjectNotFound):
            turn = turns.get(context.tx, post.owner, post.subject or "")
            if turn.result and turn.prompt is not None and not turn.text:
                prompt = posts.with_number(context.tx, post.owner, post.chat, turn.prompt)
                return prompt if prompt and prompt.awaits else post
    return post


def _adopt(context: ChatContext, number: int, actions: Sequence[Action | None]) -> Post | None:
    """Recognise an unrecorded card by its buttons, which name its draft or its mail."""
    tx, owner = context.tx, context.owner.id
    if of_draft := [action for action in actions if isinstance(action, DraftAction) and "draft" in action.on]:
        draft = drafts.get(tx, owner, of_draft[0].draft)
        return posts.adopt(tx, owner, context.chat, number, draft.message, draft.id)
    if of_mail := [action for action in actions if isinstance(action, SnoozeUntilTomorrow)]:
        return posts.adopt(tx, owner, context.chat, number, context.message(of_mail[0].message).id, None)
    return None
