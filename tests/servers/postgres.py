"""A real PostgreSQL server for the test run, and an empty database on it for each test."""

import signal
import subprocess
import uuid
from collections.abc import Iterator

import psycopg
import pytest

from tests.servers.install import installed
from tests.servers.process import LOOPBACK, Process, free_port, private_folder, unprivileged
from tests.waiting import eventually


@pytest.fixture(scope="session")
def postgres_server() -> Iterator[str]:
    """The server's URL, without a database."""
    programs = installed("postgresql") / "bin"
    port = free_port()
    with private_folder("postgres") as folder:
        data = folder / "data"
        initdb = [programs / "initdb", "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        # A fixed locale, so that sorting and case do not depend on the machine.
        locale = ["--no-locale", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        subprocess.run(unprivileged([*initdb, *locale]), cwd=folder, check=True)

        postgres = [programs / "postgres", "-D", data, "-h", LOOPBACK, "-p", str(port), "-k", "", "-c", "fsync=off"]
        # On SIGTERM, PostgreSQL would wait for every client to leave.
        with Process(unprivileged(postgres), log=folder / "postgres.log", stop_signal=signal.SIGINT) as process:
            process.wait_for_port(port)
            # The port opens a moment before logins are accepted.
            is_ready = [programs / "pg_isready", "--quiet", "-h", LOOPBACK, "-p", str(port), "-U", "postgres"]
            eventually(lambda: subprocess.run(is_ready).returncode == 0)
            yield f"postgresql://postgres@{LOOPBACK}:{port}"


@pytest.fixture
def postgres_url(postgres_server: str) -> Iterator[str]:
    """A database that no other test has used."""
    database = f"test_{uuid.uuid4().hex}"
    _administer(postgres_server, f"CREATE DATABASE {database}")
    yield f"{postgres_server}/{database}"
    _administer(postgres_server, f"DROP DATABASE {database} WITH (FORCE)")


def _administer(server: str, statement: str) -> None:
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(statement)
