"""The short version of `make chaos`."""

import pytest

from tests.chaos.storm import Plan, Storm

_SHORT = Plan(
    seed=1, mails=24, owners=3, replicas=2, seconds=10, rounds=1, process_faults=8, outage_seconds=(1, 3), patient=False
)


@pytest.mark.timeout(1800)
def test_every_promise_is_kept_while_everything_breaks(tmp_path, certificate):
    broken = Storm(_SHORT, tmp_path, certificate).run()
    assert not broken, "\n".join(broken)
