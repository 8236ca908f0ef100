"""Picks what may be looked up about a mail. In doubt a domain is a private person's, and is not sent anywhere."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate

from mailwright.enrich.research.words import pattern
from mailwright_core.mail.message import Address, Mail
from mailwright_core.owners.owners import Owner
from mailwright_core.research import domains
from mailwright_core.research.report import Topic
from mailwright_core.text.draft_parts import sign_off
from mailwright_core.web.domains import within
from mailwright_core.web.urls import ascii_host

_READ = 20_000
_SIGNATURE = 1000
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:@|://|www\.)\S*")
_FULL_NAME = re.compile(r"(?:[^\W\d]+\.? ){0,2}[^\W\d]{2,}[ ,]+[^\W\d][\w'-]+")
# Registries give these to institutions alone.
_INSTITUTIONAL = re.compile(r"\.(?:gov|edu|mil|int|(?:gov|gouv|ac)\.(?:uk|il|fr|au|nz|ua|ru|at)|muni\.il|gv\.at)$")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def host_of_address(address: str) -> str | None:
    return ascii_host(address.rpartition("@")[2])


def sender(mail: Mail, owner: Owner) -> Topic | None:
    """Return the sender's domain, if it is an organisation's, and not the owner's own.

    A signature shows only where somebody works, so the domain must be that organisation's name.
    """
    host = host_of_address(mail.sender.address)
    if not host or not domains.has_known_suffix(f"www.{host}") or domains.is_free_mail(host):
        return None
    domain = domains.site(host)
    if any(domain == domains.site(host_of_address(address) or "") for address in owner.addresses):
        return None
    signature = sign_off(mail.new_text[-_READ:])[:_SIGNATURE]
    if (
        within(host, domains.WELL_KNOWN)
        or _INSTITUTIONAL.search(host)
        or (
            any(_spells(name, domain) for name in _organisations(f"{mail.sender.name}\n{signature}"))
            and not _is_personal(domain, [owner.full_name, *_people(mail, signature)])
        )
    ):
        return Topic(kind="sender", name=domain)
    return None


def procedures(texts: Iterable[str]) -> list[Topic]:
    """Return the forms and procedures that are named, in their order.

    Only what a pattern of ours matches can come out.
    """
    found = (name for text in texts for name in pattern("procedure").findall(_ADDRESS.sub("", text[:_READ])))
    return [Topic(kind="procedure", name=name) for name in {name.casefold(): name for name in found}.values()]


def _organisations(text: str) -> list[str]:
    """Return the names with a legal form, or with a word such as "university". A job title is none."""
    parts = re.split(r"[\n|·•(@]|, (?!(?i:inc|ltd|llc))| [-–] ", _ADDRESS.sub("", text))
    return [one for one in parts if pattern("legal_form").search(one) or pattern("institution").search(one)]


def _spells(name: str, domain: str) -> bool:
    """Whether the domain is the first words of the name, or all of them."""
    label = domains.in_letters(domain).partition(".")[0].replace("-", "")
    name = name.casefold()
    spellings = (re.findall(r"[^\W_]+", one) for one in (name, _plain(name), _plain(name.translate(_UMLAUTS))))
    return any(label in accumulate(words) for words in spellings)


def _is_organisation(text: str) -> bool:
    return any(pattern(key).search(text) for key in ("legal_form", "institution", "organisation"))


def _mailbox(person: Address) -> str:
    return person.address.rpartition("@")[0]


def _people(mail: Mail, signature: str) -> list[str]:
    """Return what may be the names of people."""
    named, lines = [one.name for one in (mail.sender, *mail.to, *mail.cc)], signature.splitlines()
    # Without a full name in Latin letters to go by, any line of the signature may be the name in the domain.
    if _is_organisation(mail.sender.name) or not _FULL_NAME.fullmatch(_plain(mail.sender.name)):
        named += [line for line in lines if _FULL_NAME.fullmatch(line.strip())]
    parts = (part for name in (*named, _mailbox(mail.sender)) for part in re.split(r"[|(@]| [-–] ", name))
    firms = {line[: form.start()].strip(" ,") for line in lines if (form := pattern("legal_form").search(line))}
    return [part for part in parts if not _is_organisation(part) and part not in firms]


def _is_personal(domain: str, people: Iterable[str]) -> bool:
    name, _, suffix = domains.in_letters(domain).partition(".")
    return suffix in domains.PERSONAL_SUFFIXES or any(one in name for one in _spellings(people))


def _spellings(people: Iterable[str]) -> set[str]:
    """Return each word of a name, as it is and as a domain would spell it."""
    names = " ".join(people).casefold()
    return set(re.findall(r"[^\W\d_]{3,}", f"{names} {_plain(names)} {_plain(names.translate(_UMLAUTS))}"))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().strip()
