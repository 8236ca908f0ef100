"""Turns a spoken turn into words, and gives those to the prompt that was waiting, if one was."""

from dataclasses import dataclass, replace
from functools import partial

from mailwright.assistant.interpretation import Interpretation, take_effect
from mailwright.assistant.voice.transcriber import Transcriber, Transcript
from mailwright_core.actions import conversing, registry, undoing
from mailwright_core.actions.base import Action, ChatConfig, ChatContext
from mailwright_core.actions.deciding import HoldSending
from mailwright_core.bus import Outcome, emit
from mailwright_core.chat import posts, turns
from mailwright_core.chat.posts import Post
from mailwright_core.chat.translator import NotPossible, Translator
from mailwright_core.chat.turns import Turn, TurnResult
from mailwright_core.contracts import ViewRequested
from mailwright_core.db.database import Database, Tx
from mailwright_core.errors import SubjectNotFound
from mailwright_core.owners import owners


@dataclass(frozen=True)
class Listener:
    db: Database
    transcriber: Transcriber
    config: ChatConfig

    async def hear(self, turn: Turn) -> Turn | Outcome:
        """Return a turn as if it had been typed, or the outcome that ends it with nothing to interpret."""
        if turn.voice is None:
            return turn
        words = await self.db.read(Translator.of, turn.owner)
        if turn.channel == "chat" and self.transcriber.must_fetch():
            await self.db.write(emit, ViewRequested(owner=turn.owner, view="fetching_speech_model", subject=turn.id))
        try:
            transcript = await self.transcriber.transcribe(turn.voice, words.language)
        except NotPossible as refusal:
            return partial(self._give_up, turn=turn, answer=words(refusal.key, **refusal.values))
        if not transcript.is_sure:
            return partial(self._give_up, turn=turn, answer=words("voice.unsure"), heard=transcript.text)
        try:
            answering = await self.db.read(_answer_to_prompt, turn, transcript)
        except NotPossible as refusal:
            return partial(self._give_up, turn=turn, answer=words(refusal.key, **refusal.values), heard=transcript.text)
        if answering:
            return partial(self._answer, turn=turn, heard=transcript.text, prompt=answering[0], action=answering[1])
        text = f"{turn.text} {transcript.text}".strip()
        return await self.db.write(turns.note_heard, turn, self.config.vault.seal(transcript.text), text)

    def _give_up(self, tx: Tx, turn: Turn, answer: str, heard: str = "") -> None:
        """Say why nothing is done. The note may have been "stop", so a mail that is about to leave is held."""
        owners.lock(tx, turn.owner)
        if not turns.get(tx, turn.owner, turn.id).result:
            turns.note_heard(tx, turn, self.config.vault.seal(heard) if heard else None)
            take_effect(tx, turn, Interpretation("unsure", [HoldSending(at=turn.at)], answer=answer), self.config)

    def _answer(self, tx: Tx, turn: Turn, heard: str, prompt: Post, action: Action) -> None:
        """Answer a prompt. The turn gets no text, since a model sees that, and this may be an ID number."""
        context = ChatContext.begin(tx, owners.get(tx, turn.owner), self.config, turn.channel, turn.chat)
        if turns.get(tx, turn.owner, turn.id).result:
            return
        turns.note_heard(tx, turn, self.config.vault.seal(heard))
        post = posts.with_number(tx, turn.owner, turn.chat, prompt.number)
        with undoing.journal(context):
            try:
                answer = replace(context, post=post).perform(action)
            except SubjectNotFound:
                answer = context.words("chat.gone")
            conversing.carry_out(context, turn, TurnResult(meant="command", answer=answer), [])


def _answer_to_prompt(tx: Tx, turn: Turn, transcript: Transcript) -> tuple[Post, Action] | None:
    """Return the prompt that the words answer, with the action that takes them, or None if they answer none."""
    if turn.prompt is None:
        return None
    if (prompt := posts.with_number(tx, turn.owner, turn.chat, turn.prompt)) is None:
        raise NotPossible("chat.gone")
    if not (prompt.awaits or turn.is_reply) or (kind := registry.answering(prompt.purpose)) is None:
        return None  # An earlier note has answered it meanwhile.
    # Whisper ends everything with a full stop, which a name, a number or a setting must not have.
    text = transcript.text if prompt.purpose in ("edit", "fill") else transcript.text.removesuffix(".")
    action = kind.from_answer(prompt, f"{turn.text} {text}".strip(), None)
    return None if isinstance(action, conversing.Say) else (prompt, action)
