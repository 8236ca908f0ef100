"""`mailwright inspect`: how mail is read. It keeps no state and uses no network."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mailwright.cli.output import counted, emit, inputs, say, warn

if TYPE_CHECKING:
    from mailwright_core.mail.files import Saved
    from mailwright_core.mail.message import Mail


def inspect(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="An .eml file, an mbox, a Maildir or a folder; - reads paths from input."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a message.")] = False,
) -> None:
    """Show how mail is read: the sender's own words, their language, and what they ask."""
    from mailwright_core.mail.files import Skipped, read_paths

    skipped = 0
    for found in read_paths([Path(path) for path in inputs(paths) if path]):
        if isinstance(found, Skipped):
            skipped += 1
            continue
        mail, error = _read(found)
        if as_json:
            emit(_record(found.origin, mail, error))
        else:
            say(f"{found.origin}\n{f'  Cannot be read: {error}' if error else _summary(mail)}\n")
    if skipped:
        warn(f"Skipped {counted(skipped, 'file')} that held no mail.")


def _read(saved: "Saved") -> tuple["Mail", str | None]:
    """An unreadable message becomes an empty one, so that every line of JSON has every field."""
    from mailwright_core.mail.message import Address, Mail
    from mailwright_core.mail.parse import Unreadable, parse

    empty = Mail(fingerprint="", sender=Address(address=""))
    try:
        return (empty, saved.error) if saved.raw is None else (parse(saved.raw), None)
    except Unreadable as error:
        return empty, str(error)


def _record(origin: str, mail: "Mail", error: str | None) -> dict[str, object]:
    fields = mail.model_dump(mode="json")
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
        ("Forwards", mail.forwarded and counted(len(mail.forwarded.split()), "word")),
        *(
            ("Attached", f"{each.filename or each.content_type}, {counted(each.size, 'byte')}")
            for each in mail.attachments
        ),
        *(("Asks", ask) for ask in mail.asks),
    ]
    # The bar keeps a sender's lines from passing for ours.
    own_words = [f"  | {line}".rstrip() for line in mail.new_text.splitlines()]
    return "\n".join([*(f"  {label:<10} {value}" for label, value in rows if value), *own_words])
