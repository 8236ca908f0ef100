"""Which tone a reply takes."""

from mailwright.compose.brief import Brief
from mailwright.compose.layout import layout
from mailwright.compose.words import Words, by_language
from mailwright_core.mail.message import Mail
from mailwright_core.reply import Tone

_MOST_FORMAL_FIRST: tuple[Tone, ...] = ("formal", "professional", "casual")


def tone_for(brief: Brief) -> Tone:
    """Formal to an authority; else as the owner has written to this person; else as the person writes."""
    if _is_authority(brief.mail.sender.address):
        return "formal"
    words = by_language().get(brief.language)
    if words is None:
        return "professional"
    own = [mail for mail in brief.written_to_sender if mail.language in (brief.language, None)]
    theirs = [letter.mail for letter in reversed(brief.thread) if letter.mail.sender == brief.mail.sender]
    return next(filter(None, (_tone_of(mail, words) for mail in (*own, brief.mail, *theirs))), "professional")


def _is_authority(address: str) -> bool:
    labels = address.rpartition("@")[2].split(".")
    domains = [".".join(labels[start:]) for start in range(len(labels))]
    return any(words.authorities.fullmatch(domain) for words in by_language().values() for domain in domains)


def _tone_of(mail: Mail, words: Words) -> Tone | None:
    parts = layout(mail)
    familiar = len(words.pronouns.familiar.findall(parts.message))
    polite = len(words.pronouns.polite.findall(parts.message))
    greeted = [tone for tone in _MOST_FORMAL_FIRST if words.tones[tone].seen_greetings.search(parts.greeting)]
    closed = [tone for tone in _MOST_FORMAL_FIRST if words.tones[tone].seen_closings.fullmatch(parts.closing)]
    if "formal" in greeted:
        return "formal"
    # "вы" is also how friends address a family, so one "ты" outweighs it.
    if familiar and (familiar >= polite or greeted == ["casual"]):
        return "casual"
    if "formal" in closed and not greeted:
        return "formal"
    if polite or "professional" in greeted or closed[:1] in (["formal"], ["professional"]):
        return "professional"
    # A bare "Thanks" closes mail of every tone.
    return "casual" if greeted else None
