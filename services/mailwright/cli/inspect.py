"""`mailwright inspect`: how mail is read. It keeps no state and uses no network."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mailwright.cli.output import inputs, say, warn
from mailwright_core.mail import readable
from mailwright_core.text.formatting import counted

if TYPE_CHECKING:
    from mailwright_core.mail.document import Document
    from mailwright_core.mail.message import Mail


def inspect(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH", help="Saved mail: a file, a folder or an archive; - reads paths from input."),
    ],
    attachments: Annotated[bool, typer.Option("--attachments", help="Read PDF, DOCX and pictures too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a message.")] = False,
) -> None:
    """Show how mail is read: the sender's own words, their language, and what they ask."""
    from mailwright.cli.saved import json_lines, read_together
    from mailwright.ingest.saved_mail.files import SkippedFile, read_paths
    from mailwright_core.mail.message import Address, Mail

    skipped = 0
    with json_lines() as emit:
        for one in read_together(read_paths([Path(path) for path in inputs(paths) if path])):
            if isinstance(one, SkippedFile):
                skipped += 1
                continue
            found, reading = one
            # An unreadable message becomes an empty one, so that every line of JSON has every field.
            mail = reading if isinstance(reading, Mail) else Mail(fingerprint="", sender=Address(address=""))
            error = None if reading is mail else str(reading)
            read = _documents(found.raw, mail) if attachments and found.raw else [None] * len(mail.attachments)
            if as_json:
                record = _record(found.origin, mail, error)
                emit(found, record | {"attachments": _attached(mail, read)} if attachments else record)
            else:
                told = [f"  Cannot be read: {error}" if error else _summary(mail), *map(_described, filter(None, read))]
                say("\n".join([found.origin, *told, ""]))
    if skipped:
        warn(f"Skipped {counted(skipped, 'file')} that held no mail.")


def _documents(raw: bytes, mail: "Mail") -> list["Document | None"]:
    """Read each attachment. One of a type that is not read gives None."""
    from mailwright.enrich.documents import reading
    from mailwright_core.mail.parse import enclosures

    read = iter(asyncio.run(reading.read_all(enclosures(raw))) if readable.is_unread(mail) else ())
    return [next(read) if readable.is_readable(one) else None for one in mail.attachments]


def _attached(mail: "Mail", read: Sequence["Document | None"]) -> list[dict[str, object]]:
    from mailwright_core.mail.document import Document

    return [
        attachment.model_dump()
        | (document or Document(filename="")).model_dump(include={"text", "kind", "fields", "doubtful"})
        | {
            "error": _shortfall(document)
            if document
            else f"{attachment.filename} is no PDF, DOCX, e-invoice or picture.".strip()
        }
        for attachment, document in zip(mail.attachments, read, strict=True)
    ]


def _shortfall(document: "Document") -> str | None:
    from mailwright.notify.views.documents import shortfall
    from mailwright_core.chat.translator import Translator

    return shortfall(document, Translator()).removeprefix("⚠️ ") or None


def _described(document: "Document") -> str:
    rows = [
        ("File", document.filename),
        ("Kind", document.was_read and document.kind),
        *document.fields.items(),
        *((name, f"{value} (not sure)") for name, value in document.doubtful.items()),
        ("Problem", _shortfall(document)),
    ]
    return f"\n{_table(rows, document.text)}"


def _record(origin: str, mail: "Mail", error: str | None) -> dict[str, object]:
    fields = mail.model_dump(mode="json", exclude={"documents"})
    fields["date"] = mail.date and mail.date.isoformat()
    return {"origin": origin, "from": fields.pop("sender"), **fields, "error": error}


def _summary(mail: "Mail") -> str:
    rows = [
        ("From", str(mail.sender)),
        ("To", ", ".join(map(str, mail.to))),
        ("Date", mail.date and f"{mail.date:%Y-%m-%d %H:%M %z}"),
        ("Subject", mail.subject),
        ("Language", mail.language and f"{mail.language} ({mail.language_confidence:.0%} sure)"),
        ("Automated", mail.automated),
        ("Encrypted", mail.encrypted and "yes, so its text cannot be read here"),
        ("Too long", mail.overlong and "yes, so a request in it may have been missed"),
        ("Forwards", mail.forwarded and counted(len(mail.forwarded.split()), "word")),
        *(
            ("Attached", f"{each.filename or each.content_type}, {counted(each.size, 'byte')}")
            for each in mail.attachments
        ),
        *(("Asks", ask) for ask in mail.asks),
    ]
    return _table(rows, mail.new_text)


def _table(rows: Sequence[tuple[str, object]], text: str) -> str:
    # The bar keeps a sender's lines from passing for ours.
    own_words = [f"  | {line}".rstrip() for line in text.splitlines()]
    return "\n".join([*(f"  {label:<10} {value}" for label, value in rows if value), *own_words])
