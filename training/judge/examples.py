"""Loads the example mails. README.md beside them explains their fields and marks."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path

from mailwright.triage.judge.sample import Sample
from mailwright.triage.judge.scores import SENTENCE_KINDS
from mailwright.triage.relation import SenderRelation
from mailwright_core.mail.parse import parse
from mailwright_core.text.sentences import own_sentences

FOLDER = Path(__file__).with_name("examples")
OWNER = "owner@own-domain.example"
_CROWD = ", ".join(f"person{number}@mail.example" for number in range(12))
_MARKS = re.compile(r"\[\[|\]\]|\{\{|\}\}")
_LINKED = 0.35
_HOSTS = ("docs.share.example", "service.stadt.example", "www.gov.example", "forms.office.example", "drive.example")
_PATHS = ("form", "antrag", "account/login", "s/4f7k2", "pay", "documents/2291", "booking", "tofes", "zayava", "")


@dataclass(frozen=True)
class Example:
    row: dict
    sample: Sample

    @property
    def wants(self):
        return self.row["kind"] in ("request", "action")

    @property
    def answers(self):
        """The right answer to each of the judge's questions."""
        row = self.row
        action, folder = row.get("action") if self.wants else None, row.get("topic", "other")
        return {"kind": row["kind"], "action": action, "folder": folder, "urgent": "urgent" in row["flags"]}

    def sentence_kinds(self):
        """Return the number in `SENTENCE_KINDS` of each sentence."""
        marked = self._marked(r"\[\[(.*?)\]\]")
        wanted = (
            any(each in one or (len(one) > 3 and one in each) for each in marked) for one in self.sample.sentences
        )
        return [SENTENCE_KINDS.index(self.row["kind"] if one else None) for one in wanted]

    def binding(self):
        """Return whether each date that the reader finds is the deadline."""
        whole = self.sample.whole.replace("\n", " ")
        spans = [found.span() for one in self._marked(r"\{\{(.*?)\}\}") for found in re.finditer(re.escape(one), whole)]
        return [any(start < one.end and one.start < end for start, end in spans) for one in self.sample.dates]

    def _marked(self, pattern):
        found = re.findall(pattern, f"{self.row['subject']}\n{self.row['text']}", re.DOTALL)
        return [" ".join(_MARKS.sub("", one).split()) for one in found if one.strip()]


def load(pattern):
    lines = (line for file in sorted(FOLDER.glob(pattern)) for line in file.read_text(encoding="utf-8").splitlines())
    return [json.loads(line) for line in lines]


def as_mail(row):
    flags, mail = row["flags"], EmailMessage()
    mail["From"], mail["Subject"] = row["from"], _MARKS.sub("", row["subject"])
    mail["To"] = "other@mail.example" if "cc" in flags else f"{OWNER}, {_CROWD}" if "many" in flags else OWNER
    for flag, header, value in (
        ("cc", "Cc", OWNER),
        ("auto", "Auto-Submitted", "auto-generated"),
        ("list", "List-Unsubscribe", "<https://mail.example/unsubscribe>"),
    ):
        if flag in flags:
            mail[header] = value
    mail.set_content(_MARKS.sub("", row["text"]))
    return bytes(mail)


def read(row):
    """Parse an example as the services would parse its mail."""
    flags, written = row["flags"], datetime.fromisoformat(row["date"]).replace(hour=9, tzinfo=UTC)
    relation = SenderRelation(
        written, frozenset([OWNER]), known_sender="known" in flags, in_conversation="thread" in flags
    )
    return Example(row, Sample.of(parse(as_mail(row)), relation))


def varied(row, chance):
    """Return an example with some hints dropped, and now and then a terse version of it too.

    In life a friend writes from a new address, a machine forgets its headers, and many a mail is one line.
    And honest mail has links far more often than the examples do, where a link would mean a fraud.
    """
    by_machine = not {"auto", "list"}.isdisjoint(row["flags"])
    row = row | {"flags": [one for one in row["flags"] if one in ("urgent", "cc", "many") or chance.random() > 0.3]}
    row = _with_link(row, chance) if row["kind"] != "scam" and chance.random() < _LINKED else row
    core = re.findall(r"\[\[.*?\]\](?:\nhttps\S+)?", row["text"], re.DOTALL)
    if row["kind"] == "info" and not by_machine and "cc" not in row["flags"]:
        statements = [one for one in own_sentences(row["text"]) if "?" not in one]
        core = [statements[chance.integers(len(statements))]] if statements else []
    if not core or chance.random() > 0.3:
        return [row]
    flags = [one for one in row["flags"] if one != "urgent"]
    subject = _MARKS.sub("", row["subject"]) if chance.random() > 0.4 else ""
    return [row, row | {"text": " ".join(core), "subject": subject, "flags": flags}]


def _with_link(row, chance):
    """Put a link after what is wanted, or at the end."""
    own = row["from"].rpartition("@")[2].rstrip(">")
    link = f"https://{chance.choice([own, chance.choice(_HOSTS)])}/{chance.choice(_PATHS)}"
    before, mark, after = row["text"].rpartition("]]")
    return row | {"text": f"{before}{mark}\n{link}\n{after}" if mark else f"{after}\n{link}"}
