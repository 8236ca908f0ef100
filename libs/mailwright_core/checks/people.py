"""Names of people that a reply has from mail which its recipients never saw."""

import re
from collections.abc import Sequence

from mailwright_core.checks.facts.fact import WORD, stem
from mailwright_core.checks.words import any_of, word
from mailwright_core.mail import words as mail_words

_NAME = r"(?<![\w'’-])[A-ZÄÖÜА-ЯЁІЇЄ][a-zß-ÿа-яёіїє]{2,20}+\b"
_ANY_NAME = rf"(?:{_NAME}|(?<!\w)[א-ת]{{2,12}}+)"
_INTRODUCED = re.compile(
    rf"(?:{word('people.before')}\.?|\b(?i:{mail_words.any_of('letter.greeting')})) ({_NAME}(?: {_NAME})?)"
    rf"|{word('people.title')}\.? ({_ANY_NAME}(?: {_NAME})?)"
    rf"|({_ANY_NAME}(?: {_ANY_NAME})?)(?:\"? <[^\s@<>]{{1,64}}@| {word('people.after')})"
)
_FULL_NAME = re.compile(rf"(?<=[a-zа-яіїє,] ){_NAME} {_NAME}")
_NO_NAME = re.compile(any_of("people.no_name"))


def only_in(body: str, language: str, unseen: Sequence[str], seen: Sequence[str]) -> list[str]:
    if not unseen:
        return []
    names = [match[match.lastindex or 0] for text in (body, *unseen) for match in _INTRODUCED.finditer(text)]
    if language != "de":  # which writes every noun with a capital
        names += _FULL_NAME.findall(body)
    unseen_words = {each for text in unseen for each in WORD.findall(text)}
    common = {each for each in (*unseen_words, *WORD.findall(body)) if each.islower()}
    private = {stem(part) for name in names for part in name.split() if part.lower() not in common}
    private &= set(map(stem, unseen_words))
    private -= {stem(each) for text in seen for each in WORD.findall(text)}
    found: list[str] = []
    end = -1
    for match in re.finditer(_ANY_NAME, body):
        if stem(match[0]) in private and not _NO_NAME.fullmatch(match[0]):
            found.append(f"{found.pop()} {match[0]}" if body[end : match.start()] == " " else match[0])
            end = match.end()
    return found
