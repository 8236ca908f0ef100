"""The words that the checks look for, from the files beside this one; en.toml explains the keys."""

from mailwright_core.languages import words_in

START = r"(?<!\w)(?:[ובלהמש]{1,3}-?(?=[א-ת]))?"
"""The start of a word. Hebrew writes "and", "the" and "in" as a part of it."""
END = r"(?![^\W\d_])"


def any_of(key: str) -> str:
    """A pattern for what stands under a key such as "attachment.claimed", in any language and letter case."""
    return f"(?i:{'|'.join(entries(key))})"


def entries(key: str) -> list[str]:
    return [entry for listed in _lists(key) for entry in listed]


def word(key: str) -> str:
    return f"{START}{any_of(key)}{END}"


def in_order(key: str) -> list[str]:
    """For a list whose order means something, such as the months: a pattern for each place in it."""
    return [f"(?i:{'|'.join(names)})" for names in zip(*_lists(key), strict=True)]


def _lists(key: str) -> list[list[str]]:
    table, name = key.split(".")
    found = (words[table][name] for words in words_in(__name__).values() if name in words.get(table, {}))
    return [listed.split() if isinstance(listed, str) else listed for listed in found]
