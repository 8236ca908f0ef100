"""Removes what would let a reader sign in as the owner."""

from mailwright_core.privacy import codes, keys, passwords

SECRET_MARK = "[secret removed]"


def without_secrets(text: str) -> str:
    for finder in (keys.in_links, keys.by_shape, codes.find, passwords.find):
        pieces, position = [], 0
        for start, end in sorted(finder(text)):
            if start >= position and not text.startswith(SECRET_MARK.split()[0], start):
                pieces += [text[position:start], SECRET_MARK]
                position = end
        text = "".join(pieces) + text[position:]
    return text
