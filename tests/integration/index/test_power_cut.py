"""A write syncs only the log, so after a power cut the log may be all that there is of it."""

import shutil
from contextlib import closing

from mailwright_core.index.stores.edge.shards import Shards

EVERYWHERE = {"without": [], "among": None}


def put(shards, owner, *messages):
    words = {"terms": [1], "weights": [1.0], "date": 0, "outline": ""}
    shards.put_keywords([{"owner": owner, "message": message, **words} for message in messages])
    shards.put_vectors([{"owner": owner, "message": message, "vectors": [[1.0, 0.0]]} for message in messages])


def found(shards, owner):
    by_meaning = [each["message"] for each in shards.by_vector(owner, [1.0, 0.0], 9, EVERYWHERE)]
    return sorted(shards.by_keywords(owner, [1], [1.0], 9, EVERYWHERE)), sorted(by_meaning)


def test_the_log_alone_brings_back_additions_and_deletions(tmp_path):
    running, cut = tmp_path / "running", tmp_path / "cut"
    running.mkdir()
    with closing(Shards(running)) as shards:
        shards.open({"identity": "one", "model": "any", "format": 1})
        put(shards, "ada", "kept", "deleted")
        put(shards, "bob", "his")
        shards.close()
        shutil.copytree(running, cut, ignore=shutil.ignore_patterns("wal"))

        put(shards, "ada", "new")
        shards.remove("ada", ["deleted"])
        shards.remove_owner("bob")
        for log in running.glob("*/*/wal"):
            shutil.copytree(log, cut / log.relative_to(running))

    with closing(Shards(cut)) as shards:
        assert found(shards, "ada") == (["kept", "new"], ["kept", "new"])
        assert found(shards, "bob") == ([], [])
