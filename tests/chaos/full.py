"""`make chaos`. The file's name keeps it out of `make test`."""

import os

import pytest

from tests.chaos.storm import Plan, Storm

_FULL = {"seed": int(os.environ.get("SEED", 1)), "rounds": 2, "outage_seconds": (5, 40), "patient": True}
_PLANS = {
    "replicas": Plan(mails=1000, owners=20, replicas=2, seconds=420, process_faults=60, **_FULL),
    "alone": Plan(mails=100, owners=2, replicas=0, seconds=300, process_faults=8, **_FULL),
}


@pytest.mark.timeout(7200)
@pytest.mark.parametrize("size", _PLANS)
def test_every_promise_is_kept_while_everything_breaks(size, tmp_path, certificate):
    print(f"\nThe processes' logs are in {tmp_path}.")
    broken = Storm(_PLANS[size], tmp_path, certificate).run()
    assert not broken, "\n".join(broken)
