"""What a draft's details are checked against, split by whether all its recipients know it already."""

from collections.abc import Iterator

from mailwright.compose import material
from mailwright.compose.brief import Brief
from mailwright_core import clock
from mailwright_core.checks import Evidence
from mailwright_core.conversation.exposure import readers
from mailwright_core.mail.message import Mail
from mailwright_core.reply import ABOUT_THE_FACTS, Envelope, Reply


def for_reply(brief: Brief | None, envelope: Envelope, *from_owner: str) -> Evidence:
    """`from_owner` is what they have typed or let stand for this very reply."""
    people = (envelope.sender, *envelope.to, *envelope.cc)
    seen, unseen = [*from_owner, envelope.subject, *map(str, people)], list[str]()
    if brief is None:
        return Evidence(seen, unseen, clock.now().astimezone().date())
    recipients = {person.address for person in (*envelope.to, *envelope.cc)}
    seen += [brief.signature, _whole(brief.mail)]
    for mail in _context(brief):
        (seen if recipients <= readers(mail) else unseen).append(_whole(mail))
    for lesson in brief.lessons:
        (seen if recipients == {lesson.contact} or lesson.kind != "fact" else unseen).append(lesson.text)
    return Evidence(seen, unseen, brief.today)


def let_stand(reply: Reply) -> str:
    """The body less the details that its card flags, so that a rewrite cannot launder an invention."""
    flagged = [caution.detail for caution in reply.cautions if caution.kind in ABOUT_THE_FACTS]
    if any(details.endswith("…") for details in flagged):
        return ""  # There are more than the card names.
    text = reply.wording.body
    for detail in sorted((one for details in flagged for one in details.split(", ")), key=len, reverse=True):
        text = text.replace(detail, " ")
    return text


def _context(brief: Brief) -> Iterator[Mail]:
    """Never the summary: a model may have written that."""
    yield from (letter.mail for letter in (*brief.earlier, *brief.thread))
    yield from (letter.mail for related in brief.related for letter in (related.letter, related.answer) if letter)
    yield from material.samples(brief)


def _whole(mail: Mail) -> str:
    people = map(str, (mail.sender, *mail.to, *mail.cc))
    files = (attachment.filename for attachment in mail.attachments)
    date = f"{mail.date:%Y-%m-%d}" if mail.date else ""
    return "\n".join([mail.subject, date, *people, *files, mail.text, mail.forwarded])
