"""Draws the assistant's answer to what the owner typed or said, with its offers and Undo."""

from mailwright.notify.views.research import inert
from mailwright.notify.views.screen import Screen
from mailwright.notify.views.view import Block, View
from mailwright_core.actions.conversing import TakeOffer
from mailwright_core.actions.undoing import TakeBack
from mailwright_core.chat import changes, posts, turns
from mailwright_core.chat.labels import cut

_LABEL = 44


def answer(screen: Screen) -> list[View]:
    turn, words = turns.get(screen.tx, screen.owner.id, screen.subject), screen.words
    if (result := turn.result) is None:
        return []
    # A mail can make a model write any link, or any claim, so its words are quoted and nothing in them can be tapped.
    quoted = [Block(words("assistant.model_says")), Block(inert(result.model_text), "quote")]
    blocks, rows = [*(quoted if result.model_text else ()), Block(result.answer)], []
    # A button cuts a long label, and a tap must not do more than was shown.
    is_listed = any(len(offer.label) > _LABEL for offer in result.offers)
    for number, offer in enumerate(result.offers):
        label = words("assistant.numbered", number=number + 1, text=offer.label) if is_listed else offer.label
        blocks += [Block(inert(label) if result.has_read else label)] if is_listed else []
        rows.append([TakeOffer(turn=turn.id, number=result.offered + number).button(cut(label, _LABEL))])
    # In the terminal, a button would keep the next card waiting, and "undo" is as quickly typed.
    change = changes.find(screen.tx, turn.owner, result.change) if result.change and turn.channel == "chat" else None
    if change and change.steps:
        rows.append([TakeBack(change=change.id).button(words("choice.undo"))])
    key = f"turn {turn.id}"
    if not (shown := [block for block in blocks if block.text]):
        if not (result.offers or posts.with_key(screen.tx, turn.owner, screen.chat, f"{key} 0")):
            return []  # What it brought has a message of its own.
        shown = [Block(words("assistant.choose" if result.offers else "assistant.done"))]
    return screen.paged(View(key, shown, "turn", rows, subject=turn.id, silent=True))
