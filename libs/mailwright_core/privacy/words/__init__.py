"""The words that announce a personal number or a secret, from the files beside this one; en.toml explains the keys."""

from mailwright_core.languages import words_in

START = r"(?<![^\W_])(?:[ובלהמש]{1,3}(?=[א-ת]))?"
"""The start of a word. Hebrew writes "and", "the" and "in" as a part of it."""
END = r"(?![^\W\d_])"


def any_of(key: str) -> str:
    """A pattern for what stands under a key such as "labels.phone", in any language and letter case."""
    table, name = key.split(".")
    return f"(?i:{'|'.join(entry for words in words_in(__name__).values() for entry in words[table].get(name, []))})"


def word(key: str) -> str:
    return f"{START}{any_of(key)}{END}"
