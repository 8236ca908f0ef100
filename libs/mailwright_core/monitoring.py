"""A small HTTP server for whoever watches a process."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import ThreadingHTTPServer

from prometheus_client import MetricsHandler

from mailwright_core.errors import PermanentError


class _Handler(MetricsHandler):
    timeout = 10

    def do_GET(self) -> None:  # noqa: N802 - the base class names it
        if self.path.partition("?")[0] == "/metrics":
            super().do_GET()
        else:
            self.send_error(HTTPStatus.NOT_FOUND)


class _Ipv6Server(ThreadingHTTPServer):
    address_family = socket.AF_INET6


@contextmanager
def serving_http(host: str, port: int) -> Iterator[None]:
    """On threads of its own, so that it answers while the event loop is busy."""
    try:
        server = (_Ipv6Server if ":" in host else ThreadingHTTPServer)((host, port), _Handler)
    except OSError as error:
        raise PermanentError(
            f"Cannot listen on port {port} of {host}: {error.strerror}. "
            "Give each process a MAILWRIGHT_HTTP_PORT of its own, and check MAILWRIGHT_HTTP_HOST."
        ) from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
