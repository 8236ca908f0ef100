import pytest


@pytest.fixture
def desk(desk):
    desk.prefer(time_zone="Europe/Berlin")
    return desk
