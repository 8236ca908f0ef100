"""An internet of the test's own: a resolver, and two servers on loopback at which every connection ends.

Whatever address the guard settles on is only noted, so even a broken guard reaches nothing else.
"""

import asyncio
import socket
import ssl
from dataclasses import dataclass

import httpx
import pytest
from aiohttp import web

from mailwright_core.web.guard import Guard
from tests.servers.process import LOOPBACK

PUBLIC = "93.184.216.34"
"""Only ever compared, never connected to."""


@dataclass(frozen=True)
class Visit:
    method: str
    url: str
    headers: dict
    body: bytes


class Internet:
    """`dialled` holds each address that the guard meant to connect to; `visits`, the requests that arrived."""

    def __init__(self, authority):
        self.names = {}
        """The addresses of each host, or a function that gives them."""
        self.dead = set()
        """Addresses at which nothing listens."""
        self.dialled = []
        self.visits = []
        self._authority = authority
        self._pages = {}
        self._ports = {}
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)

    def guard(self, **limits):
        return Guard(self._resolve, lambda: _Diversion(self), **limits)

    def serve(self, url, body="", status=200, headers=None):
        """`body` may be an aiohttp handler. The host becomes public, and gets a certificate, unless it is known."""
        url = httpx.URL(url)
        self.names.setdefault(url.raw_host.decode(), [PUBLIC])
        self._authority.issue_cert(*self.names).configure_cert(self._tls)
        self._pages[str(url)] = body, status, {"Content-Type": "text/html; charset=utf-8"} | (headers or {})

    def redirect(self, url, to, status=302):
        self.serve(url, status=status, headers={"Location": to})

    async def __aenter__(self):
        server = web.Server(self._answer, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        for scheme, tls in (("http", None), ("https", self._tls)):
            await web.TCPSite(self._runner, LOOPBACK, 0, ssl_context=tls).start()
            self._ports[scheme] = self._runner.addresses[-1][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _resolve(self, host):
        await asyncio.sleep(0)
        if host not in self.names:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return self.names[host]() if callable(self.names[host]) else self.names[host]

    async def _answer(self, request):
        url = f"{request.scheme}://{request.headers['Host']}{request.raw_path}"
        self.visits.append(Visit(request.method, url, dict(request.headers), await request.read()))
        body, status, headers = self._pages.get(url, ("Not found", 404, {}))
        if callable(body):
            return await body(request)
        return web.Response(body=body.encode() if isinstance(body, str) else body, status=status, headers=headers)


class _Diversion(httpx.AsyncHTTPTransport):
    def __init__(self, internet):
        super().__init__()
        self._internet = internet

    async def handle_async_request(self, request):
        self._internet.dialled.append(request.url.host)
        if request.url.host in self._internet.dead:
            raise httpx.ConnectError("Connection refused")
        request.url = request.url.copy_with(host=LOOPBACK, port=self._internet._ports[request.url.scheme])
        return await super().handle_async_request(request)


@pytest.fixture
async def internet(authority, ca_file, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(ca_file))
    async with Internet(authority) as running:
        yield running
