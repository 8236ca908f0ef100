"""Finds hosts that pass for others, and links that say they lead elsewhere than they do."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from mailwright_core.mail.links import Link
from mailwright_core.research import domains
from mailwright_core.research.domains import WELL_KNOWN, site
from mailwright_core.research.report import Suspicion
from mailwright_core.web.domains import within
from mailwright_core.web.urls import ascii_host, host_of, read_url

_ADDRESS_IN_TEXT = re.compile(r"https?://\S+|\bwww\.[\w.-]+|^[\w-]+(?:\.[\w-]+)+(?=/\S*$|$)", re.IGNORECASE)
_ALPHABETS = {"LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "HEBREW", "CHEROKEE"}
_SHORTEST_FOR_A_TYPO = 6  # Among shorter names, one letter's difference is usually another name.


class Lookalikes:
    def __init__(self, written_to: Iterable[str]) -> None:
        # `written_to` are the domains of the owner's own addresses, and of those that they write to.
        self._familiar = {site(host) for domain in written_to if (host := ascii_host(domain))}
        self._genuine = sorted(one for one in WELL_KNOWN | self._familiar if "." in one)
        self._by_look = {_look(one): one for one in (*sorted(self._familiar), *sorted(WELL_KNOWN))}

    def knows(self, host: str) -> bool:
        return within(host, WELL_KNOWN) or site(host) in self._familiar

    def in_mail(self, senders: Iterable[str], links: Sequence[Link]) -> list[Suspicion]:
        """Return the suspicions about a mail's senders and links, the gravest first."""
        found = [one for host in dict.fromkeys(senders) if (one := self.of_host(host))]
        of_hosts = {host: self.of_host(host) for host in {link.host for link in links}}
        for number, link in enumerate(links):
            if one := of_hosts[link.host] or _names_another(link):
                found.append(one.model_copy(update={"link": number}))
        return sorted(found, key=lambda one: one.kind == "names_another")

    def of_host(self, host: str) -> Suspicion | None:
        if within(host, WELL_KNOWN):
            return None
        if original := next(self._originals(host), None):
            return Suspicion(kind="imitates", host=host, other=original)
        return Suspicion(kind="mixed_scripts", host=host) if _mixes_scripts(host) else None

    def _originals(self, host: str) -> Iterator[str]:
        own = site(host)
        twin = self._by_look.get(_look(own), own)
        # That the owner once answered "paypa1.com" does not make it PayPal.
        if twin != own and (twin in WELL_KNOWN or own not in self._familiar):
            yield twin
        if own not in self._familiar and not domains.is_free_mail(own):
            words = [_look(word) for word in re.split(r"[.-]", domains.in_letters(host))]
            lures = not domains.LURES.isdisjoint(re.split(r"[.-]", own.partition(".")[0]))
            yield from (one for one in self._genuine if _mistyped(own, one) or _borrowed(own, words, one, lures=False))
            yield from (one for one in self._genuine if lures and _borrowed(own, words, one, lures=True))


def _look(name: str) -> str:
    """Return a key that is the same for names that the eye takes for the same."""
    letters = unicodedata.normalize("NFKD", domains.in_letters(name))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(domains.TWINS)
    return plain.replace("rn", "m").replace("vv", "w").replace("-", "")


def _mistyped(own: str, genuine: str) -> bool:
    (name, _, suffix), (real_name, _, real_suffix) = own.partition("."), genuine.partition(".")
    if name == real_name:  # A firm has its name in many countries, so only "co" for "com" and the like count.
        return len(suffix) != len(real_suffix) and _one_typo_apart(suffix, real_suffix)
    distinctive = len(real_name) >= _SHORTEST_FOR_A_TYPO and real_name not in domains.EVERYDAY
    return suffix == real_suffix and distinctive and _one_typo_apart(name, real_name)


def _one_typo_apart(a: str, b: str) -> bool:
    """Check for a letter more, less or changed, or two that are swapped."""
    if abs(len(a) - len(b)) > 1:
        return False
    at = next((at for at, (one, other) in enumerate(zip(a, b, strict=False)) if one != other), min(len(a), len(b)))
    a, b = a[at:], b[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def _borrowed(own: str, words: Sequence[str], genuine: str, *, lures: bool) -> bool:
    """Detect "paypal.com.evil.example", "gov-il.example" and "paypal-login.example", but not "paypal.com.au"."""
    name = genuine.partition(".")[0]
    if name == own.partition(".")[0]:
        return False
    before_suffix = f" {' '.join(words[: -own.count('.') or None])} "
    is_brand = genuine in WELL_KNOWN and name not in domains.EVERYDAY
    return _in_words(genuine) in before_suffix or (lures and is_brand and _in_words(name) in before_suffix)


@lru_cache(maxsize=8192)
def _in_words(name: str) -> str:
    return f" {' '.join(map(_look, re.split(r'[.-]', domains.in_letters(name))))} "


def _mixes_scripts(host: str) -> bool:
    def scripts(word: str) -> set[str]:
        return {unicodedata.name(letter, "").partition(" ")[0] for letter in word} & _ALPHABETS

    return any(len(scripts(word)) > 1 for word in re.split(r"[.-]", domains.in_letters(host)))


def _names_another(link: Link) -> Suspicion | None:
    for written in _ADDRESS_IN_TEXT.findall(link.text):
        if not (url := read_url(written.rstrip(".,)") if "://" in written else f"https://{written}")):
            continue
        named = host_of(url)
        is_file = named == written.lower() and named.rpartition(".")[2] in domains.FILE_ENDINGS
        if domains.has_known_suffix(named) and not is_file and site(named) != site(link.host):
            return Suspicion(kind="names_another", host=link.host, other=named)
    return None
