"""`mailwright chat`: the bot's conversation, in the terminal."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated

import typer

from mailwright.app import assistant_wiring, terminal_chat
from mailwright.app.home import Home, opened
from mailwright.assistant.interpretation import Conversation
from mailwright.cli.options import AsJson, OwnerName
from mailwright.cli.output import emit, inputs, say, warn
from mailwright.cli.review import Review
from mailwright.ingest import intake
from mailwright.ingest.incoming import Incoming, from_file
from mailwright.ingest.saved_mail.files import SavedMessage, read_paths
from mailwright.notify.channels.interface import SentFile, Typed
from mailwright.notify.channels.terminal.terminal import USER
from mailwright.notify.views.view import Block
from mailwright_core import clock
from mailwright_core.bus.background import in_daemon_thread
from mailwright_core.chat import posts, turns
from mailwright_core.chat.translator import NotPossible, Translator
from mailwright_core.chat.turns import Turn
from mailwright_core.contracts import TurnReceived
from mailwright_core.db.database import Tx
from mailwright_core.errors import PermanentError
from mailwright_core.inbox import items
from mailwright_core.mail.parse import Unreadable
from mailwright_core.messages import exclusions, messages
from mailwright_core.owners import owners
from mailwright_core.owners.owners import Owner
from mailwright_core.workflows import item_lifecycle

_CARD = 0
"""The number of the card that `--about` stands for."""


def chat(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]", help="What to say; - reads one message a line.")
    ] = None,
    about: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Reply to this saved mail's card. The mail is stored.")
    ] = None,
    voice: Annotated[
        Path | None,
        typer.Option(metavar="FILE", exists=True, dir_okay=False, help="Say it with this recording, as a voice note."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say how each line, taken alone, is understood.")
    ] = False,
    owner: OwnerName = owners.DEFAULT,
    as_json: AsJson = False,
) -> None:
    """Tell the assistant what to do, as in Telegram. With no text, the conversation stays open, with its buttons."""
    if voice and text:
        raise typer.BadParameter("give either a text or a recording.", param_hint="--voice")
    incoming, lines = about and _read(about), inputs([" ".join(text or "-")])
    with opened() as home:
        whose = home.owner(owner)
        home.classifier.encoder.prepare()
        if voice and home.transcriber().must_fetch():
            warn(f"Fetching the speech model {home.settings.voice_model}, once. That can take some minutes.")
        if dry_run:
            lines = iter([_transcribed(home, whose, voice)]) if voice else lines
            asyncio.run(_understand(home, whose, lines, on_card=about is not None, as_json=as_json))
            return
        with home.db.writing() as tx:
            message = _with_card(tx, home, whose, incoming) if incoming else None
        if text or voice or as_json:
            _converse(home, whose, [voice] if voice else lines, message, as_json=as_json)
            return
        with terminal_chat.opened(home, whose.id) as conversation:
            conversation.serve(["send"])
            Review(conversation).converse(message)


def _read(path: Path) -> Incoming:
    found = [one for one in read_paths([path]) if isinstance(one, SavedMessage)]
    if len(found) != 1:
        raise PermanentError(f"--about takes one saved mail, and {path} holds {len(found)}.")
    if isinstance(incoming := from_file(found[0], found[0].parsed()), Unreadable):
        raise PermanentError(f"{path} cannot be read: {incoming}")
    return incoming


def _with_card(tx: Tx, home: Home, owner: Owner, incoming: Incoming) -> str:
    """Store and judge a mail, unless that has been done. Returns its id."""
    owners.lock(tx, owner.id)
    if exclusions.of_owner(tx, owner.id).covers(incoming.mail, own=incoming.is_from(owner)):
        raise PermanentError("That mail's sender is excluded. `mailwright exclude` lists and changes that.")
    message = messages.with_content(tx, owner.id, incoming.mail) or intake.add(tx, owner, incoming, imported=True)
    if items.find(tx, owner.id, message.id) is None:
        items.move(tx, item_lifecycle.begin(tx, message, home.assessor.assess(tx, message)), "listed")
    return message.id


def _transcribed(home: Home, owner: Owner, recording: Path) -> str:
    with home.db.reading() as tx:
        words = Translator.of(tx, owner.id)
    try:
        transcript = asyncio.run(home.transcriber().transcribe(recording.read_bytes(), words.language))
    except NotPossible as refusal:
        raise PermanentError(words(refusal.key, **refusal.values)) from None
    if not transcript.is_sure:
        raise PermanentError(f"{words('voice.heard', words=transcript.text)}\n{words('voice.unsure')}")
    return transcript.text


async def _understand(home: Home, owner: Owner, lines: Iterator[str], *, on_card: bool, as_json: bool) -> None:
    async with AsyncExitStack() as stack:
        assistant = assistant_wiring.build(home, stack)
        # On a thread, so that Ctrl-C is heard while the next line is awaited.
        while (line := await in_daemon_thread(lambda: next(lines, None))) is not None:
            message = clock.new_id() if on_card else None
            turn = Turn(owner.id, "terminal", "", line.strip(), message=message, card="replied" if on_card else None)
            meant = await assistant.interpret(await home.db.read(Conversation.of, turn))
            if as_json:
                answer = f"{meant.model_text}\n{meant.answer}".strip()
                emit({"text": line, "action": meant.meant, "when": meant.when, "answer": answer})
            else:
                say(f"{meant.meant}{f' at {meant.when:%Y-%m-%d %H:%M}' if meant.when else ''}: {line}")


def _converse(home: Home, owner: Owner, lines: Iterable[str | Path], message: str | None, *, as_json: bool) -> None:
    """Answer each line or recording. None counts as a key, so nothing is ever approved here."""
    shown: list[str] = []

    def note(blocks: Sequence[Block], title: str) -> None:
        shown.extend(block.text for block in blocks)

    with terminal_chat.opened(home, owner.id) as conversation:
        terminal = conversation.terminal
        terminal.print_blocks, terminal.uses_editor = note, False
        if message:
            with home.db.writing() as tx:
                posts.adopt(tx, owner.id, conversation.chat.key, _CARD, message, None)
        for line in lines:
            last, terminal.current = terminal.current, None
            replies_to = last.number if last and last.view.asking else _CARD if message else None
            answer, events = conversation.act_on(_typed(line, replies_to))
            conversation.show_results(with_drafts=True)
            with home.db.reading() as tx:
                said = [turns.get(tx, owner.id, one.turn) for one in events if isinstance(one, TurnReceived)]
            text = line if isinstance(line, str) else "".join(home.vault.unseal(one.heard) for one in said if one.heard)
            result, answer = said[0].result if said else None, "\n".join([answer, *shown]).strip()
            offers = [offer.label for offer in result.offers] if result else []
            shown.clear()
            if as_json:
                meant, when = (result.meant, result.when) if result else ("command", None)
                emit({"text": text, "action": meant, "when": when, "answer": answer, "offers": offers})
            else:
                say("\n".join([answer, *(f"  [{one}]" for one in offers)]))
                if offers:
                    say("Buttons work in `mailwright chat` with no text, and in Telegram.")


def _typed(line: str | Path, replies_to: int | None) -> Typed:
    if isinstance(line, str):
        return Typed(USER, line.strip(), None, replies_to)
    return Typed(USER, "", SentFile(str(line), line.name, "", line.stat().st_size, spoken_seconds=0), replies_to)
