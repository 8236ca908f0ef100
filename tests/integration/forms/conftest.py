import pytest

from mailwright.forms import handlers
from tests.integration.forms import sites as invented
from tests.integration.forms.applicant import Applicant
from tests.servers.process import require


@pytest.fixture(scope="session")
def site_certificate(authority):
    return authority.issue_cert(invented.AMT, invented.MISRAD, invented.OUTSIDE, invented.INTERNAL)


@pytest.fixture(scope="session")
def chromium(site_certificate, tmp_path_factory):
    return invented.trusting(require("chromium"), site_certificate, tmp_path_factory.mktemp("browser") / "chromium")


@pytest.fixture
def sites(site_certificate, monkeypatch):
    running = invented.Sites(site_certificate)
    monkeypatch.setattr(handlers, "Network", lambda: invented.network(running.port))
    yield running
    running.close()


@pytest.fixture
def settings(chromium):
    return {"browser": chromium}


@pytest.fixture
def olga(sites, desk):
    return Applicant(desk)
