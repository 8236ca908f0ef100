"""Tells a person's name from a company's, and its parts from each other. In doubt there is no name."""

import re
from dataclasses import dataclass, replace

from mailwright.compose.words import Names, by_language
from mailwright_core.mail.message import Address

_ASIDE = re.compile(r"\s*(?:[(\[<|/]| [-–—] | (?:via|from|at|@) ).*")
_NAME_PART = re.compile(r"[^\W\d_]+(?:['’ʼ׳-][^\W\d_]+)*\.?")
_MOST_PARTS = 4


@dataclass(frozen=True)
class Person:
    given: str = ""
    full: str = ""
    """With any academic title; empty unless the family name is known."""
    patronymic: str = ""


def person(display_name: str) -> Person | None:
    name = _ASIDE.sub("", display_name.strip("\"' ")).strip("\"' ")
    languages = [words.names for words in by_language().values()]
    before, _, after = name.partition(",")
    if any(names.organisations.search(before) for names in languages):
        return None
    titles = [part for part in name.replace(",", " ").split() if any(_key(part) in each.titles for each in languages)]
    family, rest = _parts(before, languages), _parts(after.partition(",")[0], languages)
    # "Weber, Anna" is one name turned round; in "Anna Weber, Head of Sales" the name ends at the comma.
    is_turned = len(family) == 1 or (len(rest) == 1 and bool(family) and family[0].islower())
    if is_turned and any(names.organisations.search(after) for names in languages):
        return None
    parts = [*rest, *family] if is_turned else family
    if not 0 < len(parts) <= _MOST_PARTS or not all(_NAME_PART.fullmatch(part) for part in parts):
        return None
    if len(parts) == 1 and (len(name.split()) > 1 or parts[0].isupper()):
        # "Mr Brown" has no given name to greet, and "IKEA" is nobody.
        return None
    parts = _given_first(parts, languages) if not rest else parts
    if name.islower() or name.isupper():
        parts = [part.title() for part in parts]
    patronymics = [part for part in parts[1:] if any(names.patronymics.fullmatch(part) for names in languages)]
    return Person(
        given=""
        if len(parts[0].rstrip(".")) < 2 or parts[0].endswith(".")
        else parts[0].title()
        if parts[0].isupper()
        else parts[0],
        full=" ".join([*titles, *parts]) if len(parts) > 1 else "",
        # In a name of two parts, "Шостакович" is the family name.
        patronymic=patronymics[0] if patronymics and len(parts) > 2 else "",
    )


def behind(sender: Address, signed: str, names: Names) -> Person:
    """The sender, as a greeting in that language may name them. `signed` is the name under their mail."""
    mailbox, _, domain = sender.address.partition("@")
    shown = None if _is_brand(sender.name, mailbox, domain) else person(sender.name)
    if shown and is_written_in(sender.name, names):
        return _declined(shown, names)
    signer = person(signed) if is_written_in(signed, names) else None
    # Anything may stand under a closing, so the header or the address has to bear out that it is a name.
    if signer and (shown or signer.given.lower() in re.split(r"[\W\d_]+", mailbox)):
        return _declined(signer, names)
    return Person()


def is_written_in(name: str, names: Names) -> bool:
    letters = [letter for letter in _ASIDE.sub("", name) if letter.isalpha() and letter != "ʼ"]
    return bool(letters) and all(names.letters.match(letter) for letter in letters)


def _is_brand(name: str, mailbox: str, domain: str) -> bool:
    """As in "Blue Harbour <post@blueharbour.example>", or a single word over info@."""
    words = re.findall(r"\w+", _ASIDE.sub("", name).lower())
    if any(word in mailbox for word in words):
        return False
    is_role = any(each.names.organisations.fullmatch(mailbox) for each in by_language().values())
    return (len(words) == 1 and is_role) or "".join(words) in domain.replace("-", "").split(".")


def _key(part: str) -> str:
    return part.casefold().rstrip(".")


def _parts(text: str, languages: list[Names]) -> list[str]:
    return [part for part in text.split() if not any(_key(part) in each.titles | each.honorifics for each in languages)]


def _given_first(parts: list[str], languages: list[Names]) -> list[str]:
    def is_surname(part: str) -> bool:
        return (part.isupper() and len(part.rstrip(".")) > 2) or any(
            each.surnames.fullmatch(part) for each in languages
        )

    ends_in_patronymic = len(parts) == 3 and any(each.patronymics.fullmatch(parts[2]) for each in languages)
    second_is_patronymic = len(parts) == 3 and any(each.patronymics.fullmatch(parts[1]) for each in languages)
    if (ends_in_patronymic and not second_is_patronymic) or (is_surname(parts[0]) and not is_surname(parts[-1])):
        return [*parts[1:], parts[0]]
    return parts


def _declined(someone: Person, names: Names) -> Person:
    if names.vocatives is None:
        return someone
    endings = {key[1:]: value[1:] for key, value in names.vocatives.items() if key.startswith("-")}
    patronymics = (
        someone.patronymic.removesuffix(ending) + vocative
        for ending, vocative in endings.items()
        if someone.patronymic.endswith(ending)
    )
    return replace(someone, given=names.vocatives.get(someone.given, ""), patronymic=next(patronymics, ""))
