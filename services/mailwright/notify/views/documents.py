"""Writes what a card says of its mail's attachments. Nothing personal is in it."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from babel.numbers import format_currency, format_decimal

from mailwright.notify.views.view import Block
from mailwright_core.chat.labels import shorten
from mailwright_core.chat.translator import Translator
from mailwright_core.db.database import Tx
from mailwright_core.mail import readable
from mailwright_core.mail.document import Document, OfficialLetter
from mailwright_core.messages import paper_letters
from mailwright_core.messages.messages import Message
from mailwright_core.owners import preferences

_SHOWN = ("issuer", "number", "amount", "printed_amount", "vat", "currency", "due_date")
_SUMS = ("amount", "printed_amount", "vat")


def blocks(tx: Tx, message: Message, words: Translator) -> list[Block]:
    is_paper = paper_letters.is_paper(message)
    is_wanted = is_paper or preferences.of_owner(tx, message.owner).attachments == "always"
    if readable.is_unread(message.mail):
        return [Block(words("document.unread"))] if is_wanted else []
    read = message.mail.documents
    if message.mail.was_read_unasked and not is_wanted:  # Nobody asked, so a file that tells nothing is passed over.
        return [block for one in read if _tells_something(one) for block in _of_document(one, words, is_paper)]
    found = [block for one in read if one.problem != "too_many" for block in _of_document(one, words, is_paper)]
    if left := [one.filename for one in read if one.problem == "too_many"]:
        found.append(Block(words("unread.too_many", name=shorten(", ".join(left), 300), most=readable.MAX_FILES)))
    passed_over = [one.filename for one in message.mail.attachments if readable.is_unsupported(one)]
    if passed_over and (is_wanted or read) and not message.own:
        found.append(Block(words("unread.format", name=shorten(", ".join(passed_over), 300))))
    return found


def heading(document: Document, words: Translator) -> str:
    return words("document.heading", kind=words(f"document_kind.{document.kind}"), name=shorten(document.filename, 80))


def field(name: str, value: str, words: Translator, *, sure: bool) -> str:
    return words("document.field" if sure else "document.doubtful", name=words(f"document_field.{name}"), value=value)


def shortfall(document: Document, words: Translator) -> str:
    """Say what of a document was not read, and why. Empty if all was."""
    name = shorten(document.filename, 80)
    if document.was_read and document.problem != "private_part" and document.pages_read < document.pages:
        return words("unread.pages", name=name, read=document.pages_read, pages=document.pages)
    limits = {"megabytes": readable.MAX_BYTES // 2**20, "most": readable.MAX_FILES}
    return words(f"unread.{document.problem}", name=name, **limits) if document.problem else ""


def _tells_something(document: Document) -> bool:
    return document.kind != "other" or document.due is not None


def _of_document(document: Document, words: Translator, is_paper: bool) -> Iterator[Block]:
    """Describe one document. A logo, or a file with nothing to tell, takes no room."""
    fields, name = list(_fields(document, words)), shorten(document.filename, 80)
    if document.kind != "other" or fields:
        yield Block(heading(document, words), "bold")
        yield from map(Block, fields)
    if document.letter:
        yield from _explanation(document.letter, words)
    if is_paper and document.text:
        yield Block(shorten(document.text, 1000), "folded")
    if document.is_private:
        yield Block(words("document.private"))
    if document.seen_by_model:
        yield Block(words("document.seen_by_model", name=name))
    if warning := shortfall(document, words):
        yield Block(warning)
    elif is_paper and not document.was_read:
        yield Block(words("unread.no_text", name=name))


def _fields(document: Document, words: Translator) -> Iterator[str]:
    every = document.fields | document.doubtful
    for name in (name for name in _SHOWN if name in (document.doubtful if name == "currency" else every)):
        value = shorten(every[name], 80)
        if name == "due_date":
            value = words.day(date.fromisoformat(value))
        elif name in _SUMS and "currency" in document.fields:
            value = format_currency(Decimal(value), every["currency"], locale=words.language)
        elif name in _SUMS:
            value = format_decimal(Decimal(value), "#,##0.00", locale=words.language)
        label = "reference" if name == "number" and document.letter else name
        yield field(label, value, words, sure=name in document.fields)
    if "payment" in every:
        yield words(f"document_payment.{every['payment']}")


def _explanation(letter: OfficialLetter, words: Translator) -> Iterator[Block]:
    """Explain a letter. With no model, what is wanted is told in general, with the letter's own sentences."""
    if letter.explanation:
        yield Block(words("document.explained", text=shorten(letter.explanation, 900)))
    else:
        yield Block(" ".join(words(f"letter_act.{act}") for act in letter.acts) or words("letter_act.none"))
        if letter.papers:
            yield Block(
                words("document.papers", names=", ".join(words(f"letter_paper.{one}") for one in letter.papers))
            )
    if letter.wanted:
        yield Block("\n".join(shorten(one, 400) for one in letter.wanted), "folded")
