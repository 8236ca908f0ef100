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
