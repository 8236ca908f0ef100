from pathlib import Path

import pytest

from mailwright_core.cache.same_question import compare


def questions(name):
    lines = (Path(__file__).parent / "questions" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(("name", "share"), [("development", 0.85), ("held_out", 0.72)])
def test_most_rephrasings_are_the_same_question(name, share):
    same = [compare(asked, again).verdict == "same" for asked, again, _ in questions(name)]
    assert sum(same) >= share * len(same)


@pytest.mark.parametrize("name", ["development", "held_out"])
def test_no_wording_is_taken_for_its_near_miss(name):
    pairs = [(wording, other) for *wordings, other in questions(name) for wording in wordings]
    assert [pair for pair in pairs if compare(*pair).verdict == "same"] == []


def independent_pairs(name, label):
    """Model-written and model-labelled by a writer who had not seen the rules. Fit no rule to the held-out ones."""
    lines = (Path(__file__).parent / "questions" / f"independent_{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [(a, b) for _, given, a, b in (line.split("\t") for line in lines) if given == label]


@pytest.mark.parametrize(("name", "share"), [("development", 0.55), ("held_out", 0.37)])
def test_another_writers_rephrasings_are_the_same_question_as_often_as_measured(name, share):
    same = [compare(*pair).verdict == "same" for pair in independent_pairs(name, "same")]
    assert sum(same) >= share * len(same) > 0


@pytest.mark.parametrize("name", ["development", "held_out"])
def test_none_of_another_writers_near_misses_is_the_same_question(name):
    pairs = independent_pairs(name, "different")
    assert pairs
    assert [(a, b) for a, b in pairs if "same" in (compare(a, b).verdict, compare(b, a).verdict)] == []
