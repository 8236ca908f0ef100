"""Parses recipients as the owner types them: addresses, or the names of people whom they have written to."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from mailwright_core.mail.message import Address, is_address

_ADDRESS_LIKE = re.compile(r"[^\s<>,;:]+@[^\s<>,;]+")


@dataclass(frozen=True)
class UnclearRecipient:
    """A name that fits nobody, or several people. It stops the whole list, since nothing is guessed."""

    text: str
    candidates: Sequence[Address]


def read(
    text: str, contacts: Sequence[Address], loosely: Callable[[str], Collection[str]] = lambda name: ()
) -> list[Address] | UnclearRecipient:
    """Read a list of people. `loosely` gives the addresses that a name may mean, if it fits none as it is spelt."""
    found: list[Address] = []
    for part in filter(None, map(str.strip, re.split(r"[,;\n]", text[:2000]))):
        if typed := [one.lower().rstrip(".") for one in _ADDRESS_LIKE.findall(part)]:
            # Words beside a bare address may be another person's name.
            more = "<" not in part and _ADDRESS_LIKE.sub("", part).strip()
            if more or not all(is_address(one) and "." in one.rpartition("@")[2] for one in typed):
                return UnclearRecipient(part, [])
            known = {contact.address: contact for contact in contacts}
            found += [known.get(one, Address(address=one)) for one in typed]
            continue
        fitting = [contact for contact in contacts if _fits(part, contact)]
        if not fitting and (alike := loosely(part)):
            fitting = [contact for contact in contacts if contact.address in alike]
        if len(fitting) != 1:
            return UnclearRecipient(part, fitting)
        found += fitting
    return found or UnclearRecipient(text, [])


def _fits(typed: str, contact: Address) -> bool:
    names = re.findall(r"\w+", f"{contact.name} {contact.address.partition('@')[0]}".casefold())
    parts = re.findall(r"\w+", typed.casefold())
    return bool(parts) and all(part in names for part in parts)
