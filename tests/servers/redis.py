"""A real Redis 8 for one test, which may kill it, freeze it and start it again."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
import redis

from tests.servers.install import installed
from tests.servers.process import LOOPBACK, Process, free_port, private_folder, unprivileged


class RedisServer:
    def __init__(self, folder: Path) -> None:
        self._folder, self._port = folder, free_port()
        self.url = f"redis://{LOOPBACK}:{self._port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self) -> None:
        """Empty, as it keeps nothing on disk."""
        program = installed("redis-server") / "bin" / "redis-server"
        command = [program, "--bind", LOOPBACK, "--port", str(self._port), "--save", ""]
        self._process = Process(unprivileged(command), log=self._folder / "redis.log")
        self._process.wait_for_port(self._port)

    def kill(self) -> None:
        self.client.close()
        self._process.kill()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Connections stay open, and nothing is answered."""
        os.kill(self._process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self._process.pid, signal.SIGCONT)


@contextmanager
def running_redis() -> Iterator[RedisServer]:
    with private_folder("redis") as folder:
        server = RedisServer(folder)
        try:
            yield server
        finally:
            server.kill()


@pytest.fixture
def redis_server() -> Iterator[RedisServer]:
    with running_redis() as server:
        yield server
