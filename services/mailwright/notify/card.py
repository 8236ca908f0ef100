"""What a card says, wherever it is shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from babel import Locale
from babel.dates import format_date

from mailwright.notify.words import words
from mailwright_core import clock
from mailwright_core.mail.message import Address, Mail
from mailwright_core.reply import Caution, Reply
from mailwright_core.store import indexing, messages, verdicts
from mailwright_core.store.database import Tx
from mailwright_core.store.drafts import Draft
from mailwright_core.store.messages import Message
from mailwright_core.verdict import Verdict

Style = Literal["plain", "bold", "quote", "folded"]

_OWN_WORDS = 1500
_PASSAGE = 300
_SOURCES = 4


@dataclass(frozen=True)
class Block:
    """One or more lines of plain text. A "folded" quote opens at a tap."""

    text: str
    style: Style = "plain"


BREAK = Block("")


def of_draft(tx: Tx, draft: Draft) -> list[Block]:
    message = messages.get(tx, draft.owner, draft.message)
    return whole(tx, message, verdicts.find(tx, message), draft.reply)


def whole(tx: Tx, message: Message, verdict: Verdict | None, reply: Reply) -> list[Block]:
    """The recipients and the body are never shortened: they are what an approval covers."""
    envelope, wording = reply.envelope, reply.wording
    title = [words(f"author.{wording.author}"), _language(wording.language), words(f"tone.{wording.tone}")]
    return [
        *of_mail(message, verdict, wording.gist),
        BREAK,
        Block(" · ".join(title), "bold"),
        Block(words("card.to", people=_people(envelope.to))),
        *([Block(words("card.cc", people=_people(envelope.cc)))] if envelope.cc else []),
        Block(words("card.from", address=envelope.sender.address)),
        Block(wording.body, "quote"),
        *(Block(f"⚠️ {caution(one)}") for one in reply.cautions),
        *_sources(tx, message.owner, reply),
    ]


def of_mail(message: Message, verdict: Verdict | None, gist: str = "") -> list[Block]:
    mail = message.mail
    own_words = indexing.searchable_text(message).strip()
    facts = [
        words("card.urgent") if verdict and verdict.priority == "P1" else "",
        words("card.due", day=day(verdict.deadline)) if verdict and verdict.deadline else "",
    ]
    attached = shorten(", ".join(one.filename or one.content_type for one in mail.attachments), 200)
    blocks = [
        Block(" · ".join(filter(None, facts)), "bold"),
        Block(shorten(gist or (verdict.gist if verdict else ""), 300)),
        Block(words("card.encrypted")) if mail.encrypted else Block(_cut(own_words, _OWN_WORDS), "folded"),
        Block(attached and words("card.attached", names=attached)),
    ]
    return [*heading(mail), *(block for block in blocks if block.text)]


def heading(mail: Mail) -> list[Block]:
    sender = _people([mail.sender]) or words("card.no_sender")
    return [Block(f"✉️ {shorten(sender, 500)}"), Block(subject(mail), "bold")]


def status(draft: Draft, undo_seconds: float) -> str:
    """What has become of a draft; empty while it only waits for a tap."""
    detail = shorten(draft.detail, 400)
    match draft.state:
        case "pending":
            return words("state.gaps") if draft.reply.gaps else ""
        case "approved":
            return words("state.delayed" if detail else "state.approved", detail=detail, seconds=f"{undo_seconds:g}")
        case "sent" if detail:
            return words("state.partly_sent", detail=detail)
        case "rejected" if draft.doubted:
            return words("state.left")
        case "superseded":
            return words(f"state.{draft.reason}")
        case state:
            return words(f"state.{state}", detail=detail)


def question(draft: Draft) -> str:
    """For an outcome that the owner must not miss; empty for any other."""
    kind = "partly_sent" if draft.state == "sent" and draft.detail else draft.state
    if kind not in ("failed", "uncertain", "partly_sent"):
        return ""
    about = shorten(draft.reply.envelope.subject, 200)
    return words(f"question.{kind}", who=addressee(draft), subject=about, detail=shorten(draft.detail, 1500))


def caution(one: Caution) -> str:
    return words(f"caution.{one.kind}", detail=shorten(one.detail, 320))


def subject(mail: Mail) -> str:
    return shorten(mail.subject, 200) or words("card.no_subject")


def name(person: Address) -> str:
    return shorten(person.name or person.address, 80) or words("card.no_sender")


def addressee(draft: Draft) -> str:
    return shorten(", ".join(map(name, draft.reply.envelope.to)), 200)


def day(when: date) -> str:
    return format_date(when, "EEE d MMM" if when.year == clock.now().year else "d MMM y", locale="en")


def shorten(text: str, length: int) -> str:
    """As one line, so that mail text cannot pass for a line of the card's own."""
    return _cut(" ".join(text[: 4 * length].split()), length)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def _people(people: Iterable[Address]) -> str:
    return ", ".join(str(Address(name=shorten(one.name, 80), address=one.address)) for one in people)


def _language(code: str) -> str:
    return str(Locale("en").languages.get(code, code))


def _sources(tx: Tx, owner: str, reply: Reply) -> list[Block]:
    bearing = [source for source in reply.sources if source.passage]
    shown = [source for source in bearing if source.via == "thread"][-2:]
    shown += [source for source in bearing if source.via != "thread"][: _SOURCES - len(shown)]
    stored = messages.get_many(tx, owner, [source.message for source in shown])
    entries = []
    for source in shown:
        if (found := stored.get(source.message)) and source.passage:
            who = words("card.you") if found.own else name(found.mail.sender)
            title = words("card.source", day=day(found.date.astimezone().date()), who=who, subject=subject(found.mail))
            passage = shorten(indexing.searchable_text(found)[slice(*source.passage)], _PASSAGE)
            entries.append(f"• {title}\n{passage}".strip())
    return [BREAK, Block(words("card.sources"), "bold"), Block("\n".join(entries), "folded")] if entries else []
