"""Invented authorities on one loopback server. Whatever address the gate settles on, the connection ends there."""

import asyncio
import base64
import hashlib
import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from mailwright.forms.web.gate import Network
from mailwright_core.web.guard import Guard
from tests.servers.process import LOOPBACK
from tests.standins.web import PUBLIC

AMT, MISRAD, OUTSIDE, INTERNAL = "service.amt.test", "tfasim.misrad.test", "outside.test", "intern.amt.test"
ALLOWED = ("amt.test", "misrad.test")
HANG_UP = object()


def network(port):
    async def resolve(host):
        return ["10.1.2.3" if host == INTERNAL else PUBLIC]

    return Network(Guard(resolve), lambda address, _: asyncio.open_connection(LOOPBACK, port))


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    cookie: str
    values: dict


class Sites:
    def __init__(self, certificate):
        self.pages = {}
        """By method and URL: HTML, a status with HTML and headers, `HANG_UP`, or a function that gives one of those."""
        self.requests = []
        self.unreadable = []
        """Attempts to speak plain HTTP."""
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(tls)
        self._server = ThreadingHTTPServer((LOOPBACK, 0), _Handler)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self._server.sites = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def serve(self, url, page, *, on_post=None):
        self.pages["GET", url], self.pages["POST", url] = page, on_post
        return url

    @property
    def posted(self):
        return [request.values for request in self.requests if request.method == "POST"]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with suppress(OSError):
            try:
                super().handle()
            except ssl.SSLError as error:
                self.server.sites.unreadable += [error] if error.reason == "HTTP_REQUEST" else []

    def answer(self):
        url = f"https://{self.headers['Host']}{self.path}"
        request = Request(self.command, url, self.headers.get("Cookie", ""), self._values())
        self.server.sites.requests.append(request)
        page = self.server.sites.pages.get((self.command, url)) or (404, "Not found", {})
        page = page(request) if callable(page) else page
        if page is HANG_UP:
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        status, html, headers = (200, page, {}) if isinstance(page, str) else page
        self.send_response(status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(html.encode())}
        for name, value in (usual | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(html.encode())

    do_GET = do_POST = answer  # noqa: N815

    def log_message(self, *_):
        pass

    def _values(self):
        body, kind = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.headers.get("Content-Type", "")
        if not kind.startswith("multipart/"):
            return dict(parse_qsl(body.decode(), keep_blank_values=True))
        parts = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body, policy=policy.HTTP).iter_parts()
        return {part.get_param("name", header="Content-Disposition"): _content(part) for part in parts}


def _content(part):
    content = part.get_payload(decode=True)
    return (part.get_filename(), content) if part.get_filename() else content.decode()


def trusting(chromium, certificate, script):
    """A Chromium that accepts this certificate, and that can look up no name whatever the product tells it."""
    key = x509.load_pem_x509_certificate(certificate.cert_chain_pems[0].bytes()).public_key()
    pin = base64.b64encode(hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest())
    switches = f"--ignore-certificate-errors-spki-list={pin.decode()}"
    switches += f" '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}'"
    script.write_text(f'#!/bin/sh\nexec {chromium} "$@" {switches}\n')
    script.chmod(0o755)
    return script


def german(body, title="Antrag auf Bewohnerparkausweis"):
    search = '<header><form role="search"><input name="q" aria-label="Suche"><button>Suchen</button></form></header>'
    return f'<!doctype html><html lang="de"><title>Amt</title>{search}<main><h1>{title}</h1>{body}</main>'


def hebrew(body, title="בקשה לתו חניה"):
    return f'<!doctype html><html lang="he" dir="rtl"><title>משרד</title><h1>{title}</h1>{body}'


def form(*fields, button="Absenden", attributes=""):
    return f'<form method="post" {attributes}>{"".join(fields)}<button>{button}</button></form>'


def field(label, name, attributes=""):
    return f'<p><label for="{name}">{label}</label> <input id="{name}" name="{name}" {attributes}></p>'


THANKS = german("<p>Ihr Antrag ist bei uns eingegangen.</p><p>Ihre Vorgangsnummer lautet: BP-2031-0042.</p>", "Danke")
