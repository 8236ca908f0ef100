"""Text as sentences."""

import re


def sentences(text: str) -> list[str]:
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return [sentence for paragraph in paragraphs for sentence in re.split(r"(?<=[.?!]) ", paragraph) if sentence]


def own_sentences(new_text: str) -> list[str]:
    return sentences(new_text.partition("\n-- \n")[0])
