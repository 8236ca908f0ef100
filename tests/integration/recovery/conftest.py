import json

import pytest

from mailwright.cli.app import dispatch


class Commands:
    """The command line in the test's own process. What it would refuse is raised."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments):
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            dispatch([str(one) for one in arguments])
        printed = self._capsys.readouterr()
        assert ended.value.code == 0, printed.err
        return printed.out

    def json(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").splitlines()]


@pytest.fixture
def mailwright(capsys):
    return Commands(capsys)
