"""Draws what the owner asked to see about a draft or a mail: a prompt for text, the menu, a translation, files."""

from mailwright.notify.views import card_text, cards, inbox_status, research
from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import Block, View
from mailwright_core import contracts
from mailwright_core.actions.addressing import PickCopy, PickRecipient
from mailwright_core.actions.base import Rows
from mailwright_core.actions.inbox import ShowDetails
from mailwright_core.actions.quick_changes import ShowMenu
from mailwright_core.chat import labels
from mailwright_core.chat.labels import shorten, tag
from mailwright_core.drafts import drafts, files, instructions
from mailwright_core.drafts.drafts import Draft
from mailwright_core.inbox import items
from mailwright_core.mail.parse import enclosures
from mailwright_core.messages import contacts, messages

_CONTACTS = 6
_MAX_FILES = 20


def text(screen: Screen, event: contracts.TextRequested) -> list[View]:
    tx, words, purpose = screen.tx, screen.words, event.purpose
    draft = drafts.get(tx, event.owner, event.draft)
    if purpose == "fill" and not draft.reply.gaps:
        return []
    question = shorten("".join(draft.reply.questions[:1]), 1000)
    blocks = [Block(words(f"prompt.{purpose}", who=labels.addressee(draft), question=question))]
    if draft.message:  # A gap quotes the mail.
        blocks = research.disarmed(tx, screen.message(draft.message), blocks)
    prompt = View(
        f"prompt {event.id}",
        blocks,
        purpose,
        _people(screen, draft, purpose) if purpose in ("to", "cc") and draft.state == "pending" else [],
        message=draft.message,
        draft=draft.id,
        asking=words(f"hint.{purpose}"),
        editing=draft.reply.wording.body if purpose == "edit" else None,
        silent=True,
    )
    return [prompt]


def menu(screen: Screen, event: contracts.MenuRequested) -> list[View]:
    draft = drafts.get(screen.tx, event.owner, event.draft)
    if draft.state != "pending":
        return []
    message = screen.message(draft.message) if draft.message else None
    rows = screen.buttons("menu", message, draft)
    if item := items.find(screen.tx, draft.owner, draft.line):
        if inbox_status.is_focused(item, screen.words):  # Its card has left these out.
            on_card = screen.buttons("draft", message, draft)
            usual = (
                [button for button in row if not isinstance(button.action, ShowMenu | ShowDetails)] for row in on_card
            )
            rows = [*filter(None, usual), *screen.buttons("extras", message), *rows]
        rows += screen.buttons("mail_menu", message)
    blocks = [Block(screen.words("prompt.more", who=labels.addressee(draft)))]
    return [View(f"menu {event.id}", blocks, "card", rows, draft.message, draft.id).quietly_under(cards.key(draft.id))]


def translation(screen: Screen, event: contracts.TranslationComposed) -> list[View]:
    if (result := instructions.get(screen.tx, event.owner, event.instruction).result) is None:
        return []
    blocks = []
    for part, translated in {"mail": result.mail, "draft": result.draft}.items():
        if translated:
            blocks += [Block(screen.words(f"translation.{part}"), "bold"), Block(translated, "quote")]
    if event.message:
        blocks = research.disarmed(screen.tx, screen.message(event.message), blocks)
    blocks.append(Block(screen.words("translation.note")))
    view = View(f"translation {event.instruction}", blocks, "card", message=event.message, draft=event.draft)
    return screen.paged(view.quietly_under(cards.key(event.draft)))


def attachments(screen: Screen, event: contracts.AttachmentsRequested) -> list[View]:
    """Hand over a mail's files. They pass through memory only, and are never opened."""
    views, left_out = [], []
    for number, one in enumerate(enclosures(messages.original(screen.tx, screen.message(event.message)))):
        if one.content and number < _MAX_FILES:
            document = files.safe_name(one.attachment.filename), one.content
            views.append(View(f"file {event.id} {number}", purpose="card", message=event.message, document=document))
        else:
            left_out.append(card_text.sized(one.attachment))
    if left_out:
        note = screen.words("notice.files_left", names=shorten(", ".join(left_out), 1000))
        views.append(View(f"files {event.id}", [Block(note)], silent=True))
    return views


def _people(screen: Screen, draft: Draft, header: str) -> Rows:
    """Offer those whom the owner writes to most. Each label shows the address, since two people can share a name."""
    named = {person.address for person in (*draft.reply.envelope.to, *draft.reply.envelope.cc)}
    others = [one for one in contacts.of_owner(screen.tx, screen.owner) if one.address not in named][:_CONTACTS]
    pick = PickRecipient if header == "to" else PickCopy
    return [[pick.of(draft, address_tag=tag(one.address)).button(labels.people([one]))] for one in others]
