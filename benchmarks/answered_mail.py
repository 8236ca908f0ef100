"""Writes a small invented mailbox in which the owner has answered, for backtests with a slow model.

python benchmarks/answered_mail.py FOLDER
"""

import sys
import tomllib
from email.message import EmailMessage
from pathlib import Path


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    mailbox = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for number, letter in enumerate(mailbox["mail"]):
        message = EmailMessage()
        message["From"], message["To"] = letter.get("from", mailbox["owner"]), letter.get("to", mailbox["owner"])
        message["Subject"], message["Date"] = letter["subject"], letter["date"]
        message["Message-ID"] = f"<{number}@example.org>"
        if letter["subject"].startswith("Re: "):
            message["In-Reply-To"] = f"<{number - 1}@example.org>"
        message.set_content(letter["text"])
        (folder / f"{number:02}.eml").write_bytes(bytes(message))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
