"""The default model's tokens come from SentencePiece, and must be those that the model was published with."""

import platformdirs
import pytest

from mailwright_core.index.encoder import files, tokens
from mailwright_core.index.encoder.files import DEFAULT_MODEL

# What `tokenizers` gives with the model's own tokenizer.json.
PUBLISHED = {
    "  Your ﬁne:\r\n\t12 €": [0, 14804, 5885, 12, 427, 2505, 2],
    "Grüße, Straße": [0, 184191, 4, 90515, 2],
    "Ваш счёт": [0, 23544, 194647, 2],
    "Їжак п’є": [0, 6, 68909, 105645, 3707, 26, 4108, 2],
    "שָׁלוֹם חשבונית": [0, 1751, 24001, 213313, 1644, 45259, 2050, 6, 31581, 38797, 2],
    "请回复 🙂𓀀": [0, 6, 9736, 124383, 3143, 3, 2],
    "": [0, 2],
}


@pytest.fixture(scope="module")
def tokens_of(encoder):
    folder = files.EMBEDDING.built_folder(platformdirs.user_cache_path("mailwright"), DEFAULT_MODEL)
    assert (folder / files.PIECES).exists()
    return tokens.load(folder)


def test_the_tokens_are_the_published_ones(tokens_of):
    assert {text: tokens_of(text) for text in PUBLISHED} == PUBLISHED


def test_a_long_text_is_cut_and_keeps_the_mark_of_its_end(tokens_of):
    start, word, end = tokens_of("word")
    assert tokens_of("word " * 500) == [start, *[word] * 126, end]


@pytest.mark.parametrize("content", [b"", b"not a model"])
def test_damaged_pieces_fail_at_loading_and_not_at_the_first_search(tmp_path, content):
    (tmp_path / files.PIECES).write_bytes(content)

    with pytest.raises(RuntimeError):
        tokens.load(tmp_path)
