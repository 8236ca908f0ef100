"""Tells a person's name from a company's, and its parts from each other. In doubt there is no name."""

import re
from dataclasses import dataclass, replace

from mailwright.compose.words import Names, by_language
from mailwright_core.mail.message import Address

_ASIDE = re.compile(r"(?:[(\[<|/]| [-–—] | (?:via|from|at|@) ).*")
_NAME_PART = re.compile(r"[^\W\d_]+(?:['’ʼ׳-][^\W\d_]+)*\.?")
_MOST_PARTS = 4


@dataclass(frozen=True)
class Person:
    given: str = ""
    full: str = ""
    """With any academic title; empty unless the family name is known."""
    patronymic: str = ""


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


def person(display_name: str) -> Person | None:
    name = _without_aside(display_name)
    parts = _parts_in_order(name)
    if not 0 < len(parts) <= _MOST_PARTS or not all(map(_NAME_PART.fullmatch, parts)):
        return None
    if len(parts) == 1 and (name != parts[0] or name.isupper()):
        # "Mr Brown" has no given name to greet, and "ACME" is nobody.
        return None
    parts = [part.title() if name.islower() or _is_shouted(part) else part for part in parts]
    titles = [word for word in name.replace(",", " ").split() if any(_key(word) in each.titles for each in _all())]
    is_initial = len(parts[0]) == 1 or parts[0].endswith(".")
    return Person(
        given="" if is_initial else parts[0],
        full=" ".join([*titles, *parts]) if len(parts) > 1 else "",
        # In a name of two parts, what looks like a patronymic may be the family name.
        patronymic=parts[1] if len(parts) == 3 and _is_patronymic(parts[1]) else "",
    )


def is_written_in(name: str, names: Names) -> bool:
    letters = [letter for letter in _without_aside(name) if letter.isalpha() and letter != "ʼ"]
    return bool(letters) and all(map(names.letters.match, letters))


def _parts_in_order(name: str) -> list[str]:
    """The given name first; nothing for an organisation."""
    before, after, *_ = (*name.split(","), "")
    first, second = _without_titles(before), _without_titles(after)
    if _is_organisation(before) or not first:
        return []
    # "Weber, Anna" is one name turned round, while "Anna Weber, Head of Sales" ends at the comma.
    if _is_organisation(after):
        return _given_first(first) if len(first) > 1 else []
    if (second and len(first) == 1) or (len(second) == 1 and not second[0].isupper()):
        return [*second, *first]
    return _given_first(first)


def _given_first(parts: list[str]) -> list[str]:
    """Turns "Иванов Пётр Ильич" and "WEBER Anna" round."""
    ends_in_patronymic = len(parts) == 3 and _is_patronymic(parts[2]) and not _is_patronymic(parts[1])
    if ends_in_patronymic or (_is_surname(parts[0]) and not _is_surname(parts[-1])):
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


def _is_brand(name: str, mailbox: str, domain: str) -> bool:
    """As in "Blue Harbour <post@blueharbour.example>", or a single word over info@."""
    words = re.findall(r"\w+", _without_aside(name).lower())
    if any(word in mailbox for word in words):
        return False
    return (len(words) == 1 and _is_organisation(mailbox)) or "".join(words) in domain.replace("-", "").split(".")


def _without_aside(name: str) -> str:
    return _ASIDE.sub("", name).strip("\"' ")


def _without_titles(text: str) -> list[str]:
    return [word for word in text.split() if not any(_key(word) in each.titles | each.honorifics for each in _all())]


def _key(word: str) -> str:
    return word.casefold().rstrip(".")


def _is_shouted(part: str) -> bool:
    return part.isupper() and len(part.rstrip(".")) > 2


def _is_surname(part: str) -> bool:
    return _is_shouted(part) or any(each.surnames.fullmatch(part) for each in _all())


def _is_patronymic(part: str) -> bool:
    return any(each.patronymics.fullmatch(part) for each in _all())


def _is_organisation(text: str) -> bool:
    return any(each.organisations.search(text) for each in _all())


def _all() -> list[Names]:
    """A German firm may write in English, so every language's words apply to every name."""
    return [words.names for words in by_language().values()]
