"""The base class of actions, and the context in which one runs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict

from mailwright_core import clock
from mailwright_core.bus import emit
from mailwright_core.chat import labels, posts
from mailwright_core.chat.posts import Post
from mailwright_core.chat.translator import NotPossible, Translator
from mailwright_core.chat.turns import StoredAction
from mailwright_core.contracts import TextRequested, ViewRequested
from mailwright_core.db.database import Tx
from mailwright_core.db.vault import Vault
from mailwright_core.drafts.drafts import Draft
from mailwright_core.errors import PermanentError, SubjectNotFound
from mailwright_core.inbox import items
from mailwright_core.inbox.items import InboxItem
from mailwright_core.messages import messages
from mailwright_core.messages.messages import Message
from mailwright_core.owners import audit, owners
from mailwright_core.owners.audit import ChannelKind
from mailwright_core.owners.owners import Owner

Effect = Literal["read", "local", "outward", "erase"]
"""It only shows something; it changes what can be changed back; something leaves; it deletes for good."""

Place = Literal["draft", "mail", "extras", "menu", "mail_menu"]
"""Where a button stands: on a draft's card, on the card of a mail with no draft, on either card, in a draft's
More… menu, or in that menu and under Sort…."""

# A button holds one id, one number, and codes. An action has a button if each of its fields is marked as one of these.
SUBJECT, NUMBER, CODE = "subject", "number", "code"
Id = Annotated[str, SUBJECT]
Number = Annotated[int, NUMBER]
Flag = Annotated[bool, NUMBER]
Code = Annotated[str, CODE]

DEFINED: dict[str, type["Action"]] = {}
"""The actions of the modules that are imported so far, by name. `registry` has them all."""


@dataclass(frozen=True)
class ChatConfig:
    """What actions and views need to know of the installation."""

    undo_seconds: float
    has_writer: bool
    vault: Vault


@dataclass(frozen=True)
class Upload:
    filename: str
    content_type: str
    content: bytes | None
    """None if it is too large to fetch."""


@dataclass
class Trail:
    """What the actions for one input leave behind, besides their answers."""

    change: str = field(default_factory=clock.new_id)
    """The id under which `undoing.journal` records them."""
    undo: list["Action"] = field(default_factory=list)
    offers: list["Button"] = field(default_factory=list)
    """They are shown only under an answer of the assistant."""
    drawn_on: set[str] = field(default_factory=set)
    """The messages that the answers may quote."""
    begun: set[str] = field(default_factory=set)
    """The drafts for which an instruction needs no undoing of its own."""
    is_final: bool = False
    is_undoing: bool = False


@dataclass(frozen=True)
class ChatContext:
    """Who is acting and where, with the transaction in which the action takes effect."""

    tx: Tx
    owner: Owner
    words: Translator
    config: ChatConfig
    channel: ChannelKind
    chat: str = ""
    post: Post | None = None
    """The post whose button was tapped, or that the owner's text answers."""
    trail: Trail = field(default_factory=Trail)

    @classmethod
    def begin(cls, tx: Tx, owner: Owner, config: ChatConfig, channel: ChannelKind, chat: str = "") -> "ChatContext":
        """Take the owner's lock, which every action needs."""
        owners.lock(tx, owner.id)
        return cls(tx, owner, Translator.of(tx, owner.id), config, channel, chat)

    def perform(self, action: "Action", *, tapped: bool = False) -> str:
        """Run an action, and return a short answer for the owner, which may be empty.

        Raises `SubjectNotFound` if the action names something that is deleted or is not this owner's.
        """
        if (action.effect == "outward" or action.needs_tap) and not tapped:
            raise PermanentError(f"The action {action.name} needs the owner's tap.")
        self.trail.is_final |= action.effect in ("outward", "erase")
        with audit.acting_in(self.channel):
            try:
                return action.run(self)
            except NotPossible as refusal:
                return self.words(refusal.key, **refusal.values)

    def offer(self, action: "Action", label: str = "") -> None:
        """Offer an action as a button under the assistant's answer."""
        self.trail.offers.append(Button(label or action.label(self), action))

    def undone_by(self, action: "Action") -> None:
        """Note what takes back the change that is being made. Its answer is that of "undo"."""
        self.trail.undo.append(action)

    def message(self, message: str) -> Message:
        self.trail.drawn_on.add(message)
        return messages.get(self.tx, self.owner.id, message)

    def item(self, message: str) -> InboxItem:
        if item := items.find(self.tx, self.owner.id, message):
            return item
        raise SubjectNotFound("message")

    def show(self, view: str, subject: str = "", *, in_place: bool = False) -> str:
        """Have a view shown, as a new post or in the place of `post`. Returns an empty answer.

        `subject` goes into an event, so it holds ids and codes only.
        """
        post = self.post.key if in_place and self.post else None
        emit(self.tx, ViewRequested(owner=self.owner.id, view=view, subject=subject, post=post))
        return ""

    def close_prompt(self) -> None:
        """Note that the text which `post` asked for has come."""
        if self.post and self.post.awaits:
            posts.put(self.tx, replace(self.post, awaits=False))

    def ask_for_the_rest(self, draft: Draft) -> str:
        """Ask for what a forward or a new mail lacks before it gets its card. Returns an empty answer."""
        if draft.reply.lacks:
            emit(self.tx, TextRequested(**draft.ids, purpose=draft.reply.lacks))
        return ""


@dataclass(frozen=True)
class Card:
    """What a card or a menu is about. Each action decides from this whether to offer its button there."""

    tx: Tx
    words: Translator
    message: Message | None
    draft: Draft | None = None


@dataclass(frozen=True)
class Button:
    label: str
    action: "Action"


Rows: TypeAlias = list[list[Button]]


class Action(BaseModel):
    """Something that an owner can do. Its fields are its arguments, and its docstring is its line in the manual.

    A class is registered if it has a `name`, which old buttons in chats keep using, and an `effect`. It may also have:

    - `on`: the places where its button stands, each with its row and its column there;
    - `command`: its command, with that one's rank in the menu (0 keeps it out);
    - `answers`: the purposes of the prompts whose answers it takes;
    - `means`: its word in `mailwright chat --json`, which makes it a tool of the assistant. A model reads its docstring
      and its fields' descriptions. Code fills `message` and `draft` from the card, and reads each time.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: ClassVar[str]
    effect: ClassVar[Effect]
    on: ClassVar[Mapping[Place, tuple[int, int]]]
    command: ClassVar[tuple[str, int] | None]
    answers: ClassVar[tuple[str, ...]]
    means: ClassVar[str | None]
    needs_tap: ClassVar[bool] = False
    per_row: ClassVar[int | None] = None
    """If set, the buttons that it offers on one card get rows of their own, with so many in each."""

    def __init_subclass__(
        cls,
        *,
        name: str = "",
        effect: Effect | None = None,
        on: Mapping[Place, tuple[int, int]] | None = None,
        command: tuple[str, int] | None = None,
        answers: tuple[str, ...] = (),
        means: str | None = None,
        **config: Any,
    ) -> None:
        super().__init_subclass__(**config)
        if not name:
            return
        if effect is None or name in DEFINED:
            raise TypeError(f"The action {name} needs an effect, and a name that no other has.")
        if means and effect not in ("read", "local"):
            raise TypeError(f"The action {name} cannot be taken back, so it cannot be a tool.")
        cls.name, cls.effect, cls.on, cls.command, cls.answers = name, effect, on or {}, command, answers
        cls.means = means
        DEFINED[name] = cls

    def run(self, context: ChatContext) -> str:
        """Do it, and return a short answer for the owner or nothing. Others call `ChatContext.perform`."""
        raise NotImplementedError

    def label(self, context: ChatContext) -> str:
        """Say what it would do, by the text "offer.NAME". That has to show every argument that matters."""
        values = {name: _as_text(value, context.words) for name, value in self}
        naming = labels.naming(context.message(values["message"])) if getattr(self, "message", None) else {}
        return " ".join(context.words(f"offer.{self.name}", **naming | values).split())

    def stored(self) -> StoredAction:
        return StoredAction(name=self.name, arguments=self.model_dump(mode="json", exclude_defaults=True))

    def button(self, label: str | Translator) -> Button:
        """Make its button, with this label or with the text "choice.NAME"."""
        return Button(label if isinstance(label, str) else label(f"choice.{self.name}"), self)

    @classmethod
    def offered(cls, card: Card) -> Iterable[Button]:
        """Return its buttons for a card, at each of the places in `on`."""
        raise NotImplementedError

    @classmethod
    def from_command(cls, argument: str, replied_to: Post | None) -> "Action":
        """Build it from what follows its command. Raises `NotPossible` with a hint on how the command is used."""
        return cls()

    @classmethod
    def from_answer(cls, prompt: Post, text: str, upload: Upload | None) -> "Action":
        """Build it from the owner's answer to a prompt with one of the purposes in `answers`."""
        raise NotImplementedError


class MailAction(Action):
    """An action on one stored message."""

    message: Id

    @classmethod
    def applies(cls, card: Card, message: Message) -> bool:
        return True

    @classmethod
    def offered(cls, card: Card) -> Iterable[Button]:
        if card.message and cls.applies(card, card.message):
            yield cls(message=card.message.id).button(card.words)


def _as_text(value: object, words: Translator) -> str:
    if value is None:
        return "…"
    return words.moment(value) if isinstance(value, datetime) else " ".join(str(value or "").split())
