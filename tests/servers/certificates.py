"""A certificate authority for the test servers. Nothing trusts it until a test sets SSL_CERT_FILE to `ca_file`."""

import pytest
import trustme

from tests.servers.process import LOOPBACK


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture(scope="session")
def certificate(authority):
    return authority.issue_cert(LOOPBACK)


@pytest.fixture(scope="session")
def ca_file(authority, tmp_path_factory):
    path = tmp_path_factory.mktemp("authority") / "ca.pem"
    authority.cert_pem.write_to_path(path)
    return path
