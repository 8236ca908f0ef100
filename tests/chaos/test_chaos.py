"""The short version of `make chaos`."""

import pytest

from tests.chaos.storm import Plan, Storm

_SHORT = {"seed": 1, "rounds": 1, "outage_seconds": (1, 3), "patient": False}


@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    "plan",
    [
        Plan(mails=24, owners=3, replicas=2, seconds=12, process_faults=8, **_SHORT),
        Plan(mails=24, owners=3, replicas=0, seconds=12, process_faults=2, **_SHORT),
    ],
)
def test_every_promise_is_kept_while_everything_breaks(plan, tmp_path, certificate):
    broken = Storm(plan, tmp_path, certificate).run()
    assert not broken, "\n".join(broken)
