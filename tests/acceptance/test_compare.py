"""`mailwright cache compare`."""

import pytest

from mailwright_core.index.errors import EncoderUnavailable
from mailwright_core.index.index import open_index
from mailwright_core.settings import model_folder

REWORDED = "When does the lease expire?", "Please tell me when the lease expires."
OTHER_NUMBER = "When does order 20318 arrive?", "When does order 20319 arrive?"
UNRELATED = "When does the lease expire?", "When does the bakery open?"
DOUBTFUL = "When does the lease expire?", "When is the lease up?"


@pytest.fixture
def encoder(tmp_path):
    try:
        open_index(tmp_path, model_folder()).prepare_encoder()
    except EncoderUnavailable as error:
        pytest.skip(str(error))


def lines(*pairs):
    return "".join("\t".join(pair) + "\n" for pair in pairs)


@pytest.mark.usefixtures("encoder")
def test_similarity_only_proposes(mailwright):
    reworded, number, unrelated = mailwright.json(
        "cache", "compare", "-", stdin=lines(REWORDED, OTHER_NUMBER, UNRELATED)
    )
    assert [reworded["same"], number["same"], unrelated["same"]] == [True, False, False]
    assert number["similarity"] > 0.92 > unrelated["similarity"]
    assert number["reason"] == 'The numbers differ: "20318" against "20319".'
    assert unrelated["reason"] == "Their similarity is below the threshold of 0.92."


@pytest.mark.usefixtures("encoder")
def test_people_get_a_sentence(mailwright):
    said = mailwright("cache", "compare", *REWORDED).stdout
    assert said == "Same (similarity 1.000). They agree on every word that counts, and on its role.\n"


@pytest.mark.usefixtures("encoder")
def test_the_small_model_settles_what_passes_the_owners_threshold(mailwright, anthropic_api):
    mailwright.set(cache_similarity=0.6)
    mailwright.env |= {"ANTHROPIC_API_KEY": anthropic_api.key, "ANTHROPIC_BASE_URL": anthropic_api.url}
    anthropic_api.answer({"same": True})
    doubtful, number = mailwright.json("cache", "compare", "-", stdin=lines(DOUBTFUL, OTHER_NUMBER))
    assert [doubtful["same"], number["same"]] == [True, False]
    assert len(anthropic_api.requests) == 1


@pytest.mark.usefixtures("keywords_only")
def test_without_an_encoder_only_exact_matches_are_the_same_and_it_says_so_once(mailwright):
    done = mailwright("cache", "compare", "-", stdin=lines(("Who called?", "who  called"), REWORDED))
    assert [line.partition(".")[0] for line in done.stdout.splitlines()] == ["Same", "Not the same"]
    assert done.stderr.count("Only exact matches are the same.") == 1


@pytest.mark.usefixtures("keywords_only")
def test_a_bad_line_gets_an_error_in_its_place(mailwright):
    found = mailwright.json("cache", "compare", "-", stdin="no tab\n\na\tb\tc\nWho?\t?\nWho?\twho\n")
    assert ["error" in record for record in found] == [True, True, True, True, False]
    assert [record["same"] for record in found] == [False, False, False, False, True]


def test_one_question_is_a_wrong_call(mailwright):
    assert "two questions" in mailwright("cache", "compare", "Who called?", status=1).stderr
