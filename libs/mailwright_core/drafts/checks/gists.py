"""Checks a model's one line about a mail. In doubt it fails, since the sender's own words can stand in its place."""

import re
from collections.abc import Iterator

from mailwright_core import languages
from mailwright_core.drafts.checks import claims, leftovers
from mailwright_core.drafts.checks.claims import Claim
from mailwright_core.languages import LANGUAGES, alternation
from mailwright_core.mail.message import Mail
from mailwright_core.text.check_words import START
from mailwright_core.text.draft_parts import DraftParts
from mailwright_core.text.language import detect
from mailwright_core.text.sentences import sentences

_LONGEST = 1000
_WORD = re.compile(r"[^\W\d_]+")
_QUOTED = re.compile(r'(?<!\w)"[^"\n]{1,200}"|[«„“][^»“”\n]{1,200}[»“”]')
_MARK = re.compile(r"✎|\[[^\]]*\]|\{[^}]*\}")
_SURE = 0.7
_FEWEST_WORDS, _FEWEST_WORDS_OF_A_RARE_LANGUAGE = 2, 5
# Whoever did these, the owner would act on them. "Anna sent the plan" is a fair gist of a mail that only encloses it.
_WEIGHTY = frozenset({"paid", "signed", "agreed", "cancelled", "booked"})


def is_sound(gist: str, mail: Mail, language: str) -> bool:
    """Whether a gist is in this language, holds no gap or placeholder, and reports no deed that the mail does not."""
    gist = " ".join(gist[:_LONGEST].split())
    text = "\n\n".join([mail.subject, mail.text or mail.new_text, mail.forwarded, mail.attached_text])
    if not _WORD.search(gist) or _has_placeholder(gist, text) or _is_foreign(gist, mail, text, language):
        return False
    senders = set(sentences(mail.new_text))
    return all(
        claims.is_stated(claim, language, text, senders)
        for sentence in sentences(gist)
        for claim in (*_of_the_owner(sentence, mail, language), *_of_anyone(sentence, mail, language))
    )


def _has_placeholder(gist: str, text: str) -> bool:
    marks = (mark for mark in _MARK.findall(gist) if "✎" in mark or mark not in text)
    return any(marks) or bool(leftovers.find(gist, DraftParts(gist, ()), [text]))


def _is_foreign(gist: str, mail: Mail, text: str, language: str) -> bool:
    """Judge by the words that are neither quoted nor names from the mail."""
    people = _WORD.findall(" ".join(person.name for person in (mail.author, *mail.to, *mail.cc)))
    names = {*people, *(word for word in _WORD.findall(text) if word[0].isupper())}
    own = [word for word in _WORD.findall(_QUOTED.sub(" ", gist)) if word not in names]
    found, confidence = detect(" ".join(own))
    fewest = _FEWEST_WORDS if found in LANGUAGES else _FEWEST_WORDS_OF_A_RARE_LANGUAGE
    return found != language and confidence >= _SURE and len(own) >= fewest


def _of_the_owner(sentence: str, mail: Mail, language: str) -> Iterator[Claim]:
    def listed(*keys: str) -> list[str]:
        return [entry for name in keys for entry in languages.entries("claims", name, language)]

    names = {name for person in mail.to for name in _WORD.findall(person.name)} - set(_WORD.findall(mail.author.name))
    owner = alternation([*listed("owner", "reader", "speaker"), *sorted(names)])
    verbs = f"{claims.any_deed(language)}|{alternation(listed('consenting'))}"
    pattern = re.compile(rf"{START}{owner}(?: ?{alternation(listed('between'))}){{0,3}} ({verbs})(?!\w)", re.IGNORECASE)
    for clause in claims.clauses(sentence):
        for match in pattern.finditer(clause.text):
            if clause.is_real(match.start(1)):
                deeds = claims.deeds_at(clause.text, match.start(1)) or frozenset({"agreed"})
                yield Claim("", match[1], deeds, is_owners=True)


def _of_anyone(sentence: str, mail: Mail, language: str) -> Iterator[Claim]:
    sender = set(_WORD.findall(mail.author.name))
    for claim in claims.claims_in(sentence, language):
        if claim.deeds & _WEIGHTY and sender.isdisjoint(_WORD.findall(claim.about)):
            yield Claim("", claim.verb, claim.deeds, is_owners=False)
