"""Chooses the greeting and the closing around a reply."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import takewhile
from string import Formatter

from mailwright.compose import names
from mailwright.compose.brief import Brief
from mailwright.compose.layout import LetterLayout, last_name_line, layout
from mailwright.compose.words import WritingWords, by_language
from mailwright_core.drafts.reply import Tone
from mailwright_core.mail.message import Address, Mail

_MAILS_CONSULTED = 5
# A nickname that one friend knows is not how the owner signs for strangers.
_FEWEST_FOR_A_HABIT = 2


@dataclass(frozen=True)
class Frame:
    greeting: str = ""
    closing: str = ""
    """With the owner's name, if they sign."""

    def around(self, message: str) -> str:
        if not self.greeting.endswith(","):
            message = capitalised(message)
        return "\n\n".join(part for part in (self.greeting, message, self.closing) if part)


def frame_for(brief: Brief, tone: Tone, words: WritingWords) -> Frame:
    """Return the frame that the owner last corrected, or the language's, unless they write to this person without."""
    habits, register = _layouts(brief.written_to_sender), words.tones[tone]
    greeting = brief.learned("greeting", occasion(brief.language, tone))
    if greeting is None:
        greeting = _greeting(brief, register.greetings, words) if _usually(each.greeting for each in habits) else ""
    closing = brief.learned("closing", occasion(brief.language, tone))
    if closing is None:
        closing = register.closing if _usually(each.closing for each in habits) else ""
    signs = closing or _usually(each.signed for each in habits)
    name = brief.signature or (_usual_name(brief, tone, words) or _name(brief, tone, words) if signs else "")
    return Frame(greeting, f"{closing}\n{name}".strip() if name else closing.rstrip(","))


def framed(text: str, brief: Brief, tone: Tone) -> str:
    """Add to the owner's text the greeting and the closing that it lacks."""
    if (words := by_language().get(brief.language)) is None:
        return text
    as_mail = {"new_text": text, "sender": Address(name=brief.owner_name, address=""), "to": (brief.mail.author,)}
    own, frame = layout(brief.mail.model_copy(update=as_mail)), frame_for(brief, tone, words)
    return Frame("" if own.greeting else frame.greeting, "" if own.closing or own.signed else frame.closing).around(
        text
    )


def signed(body: str, brief: Brief) -> str:
    """Put the owner's signature under the closing, since models shorten or drop it."""
    if not brief.signature or body.endswith(brief.signature):
        return body
    above, _, last = body.rpartition("\n\n")
    lines = last.splitlines()
    own = {*brief.signature.splitlines(), brief.owner_name, *brief.owner_name.split()[:1]}
    kept = "\n".join(takewhile(lambda line: line.strip() not in own, lines))
    is_closing = above and len(kept.splitlines()) == 1 and not kept.endswith((".", "?", "]"))
    parts = (above, f"{kept}\n{brief.signature}") if is_closing else (above, kept, brief.signature)
    return "\n\n".join(filter(None, parts))


def occasion(language: str, tone: Tone) -> str:
    """Return the key of a lesson about a greeting or a closing."""
    return f"{language} {tone}"


def _layouts(written: Sequence[Mail]) -> list[LetterLayout]:
    return [layout(mail) for mail in [mail for mail in written if mail.new_text.strip()][:_MAILS_CONSULTED]]


def _usually(parts: Iterable[str]) -> bool:
    used = [bool(part) for part in parts]
    return 2 * sum(used) >= len(used)


def _greeting(brief: Brief, templates: list[str], words: WritingWords) -> str:
    mail, signer = brief.mail, layout(brief.mail).signed or last_name_line(brief.mail)
    # The reply goes to Reply-To, so whoever is named there comes first. A list's members are only in From.
    readers = (mail.author,) if mail.visitor or mail.list_id else (*mail.reply_to[:1], mail.sender)
    named = (names.person_behind(one, signer, words.names) for one in readers if one.name or one == mail.author)
    sender = asdict(next((one for one in named if one != names.Person()), names.Person()))
    fitting = (each for each in templates if all(sender[field] for _, field, _, _ in Formatter().parse(each) if field))
    return next(fitting).format(**sender)


def _usual_name(brief: Brief, tone: Tone, words: WritingWords) -> str:
    """Return how the owner mostly signs, be it a nickname or initials. A formal letter takes their real name."""
    latest_to_each: dict[str, Mail] = {}
    for mail in brief.written_before:
        latest_to_each.setdefault(mail.to[0].address if mail.to else "", mail)
    habits = _layouts(brief.written_to_sender or list(latest_to_each.values()))
    counts = Counter(each.signed for each in habits if names.is_written_in(each.signed, words.names))
    usual = [name for name, count in counts.items() if count >= _FEWEST_FOR_A_HABIT and 2 * count > len(habits)]
    return usual[0] if usual and tone != "formal" else ""


def _name(brief: Brief, tone: Tone, words: WritingWords) -> str:
    """Return the owner's name; in another alphabet, as they have signed in it before."""
    signed = (layout(mail).signed for mail in brief.written_before)
    candidates = (name for name in (brief.owner_name, *signed) if names.is_written_in(name, words.names))
    name = next((each for each in candidates if each == brief.owner_name or names.person(each)), brief.owner_name)
    owner = names.person(name)
    if owner is None:
        return name
    return (owner.given if tone == "casual" else owner.full) or owner.full or name


def capitalised(message: str) -> str:
    """Capitalise the first word, if it is a plain one: not "iPhone", and not a link."""
    first = message.partition(" ")[0].rstrip(",.!")
    return message[0].upper() + message[1:] if first.isalpha() and first.islower() else message
