"""Other people's HTTPS sites, played on loopback, and a guarded client that can reach nothing else."""

import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme

from duebook.network.guarded_client import GuardedClient

LOOPBACK = "127.0.0.1"


@cache
def authority():
    return trustme.CA()


async def loopback_resolver(host):
    """Every name under .test is this machine, and no other name or address exists."""
    if not host.endswith(".test"):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return [LOOPBACK]


def loopback_client(**changes):
    """What every test stack has as `state.guarded`. An instance serves one event loop."""
    defaults = {
        "resolver": loopback_resolver,
        "ca": authority().cert_pem.bytes().decode(),
        "address_rule": lambda address: str(address) == LOOPBACK,
    }
    return GuardedClient(**defaults | changes)


@dataclass(frozen=True)
class Received:
    method: str
    path: str
    headers: Message
    body: bytes


class Site(ThreadingHTTPServer):
    def __init__(self, respond, host):
        super().__init__((LOOPBACK, 0), _Handler)
        self.respond, self.url = respond, f"https://{host}:{self.server_port}"
        self.requests, self.connections = [], 0
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority().issue_cert(host).configure_cert(self._tls)

    def finish_request(self, request, client_address):
        self.connections += 1
        with suppress(OSError), self._tls.wrap_socket(request, server_side=True) as secured:  # clients may hang up
            super().finish_request(secured, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _answer(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        received = Received(self.command, self.path, self.headers, sent)
        self.server.requests.append(received)
        status, headers, body = self.server.respond(received)
        whole = isinstance(body, bytes)
        framing = {"Content-Length": str(len(body))} if whole else {"Connection": "close"}
        self.send_response(status)
        for name, value in (framing | headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if whole else body:
            self.wfile.write(chunk)

    do_GET = do_POST = do_PUT = do_DELETE = _answer

    def log_message(self, *_):
        pass


@contextmanager
def https_site(respond, host="site.test"):
    """Serves at `site.url`, and keeps `site.requests`.

    `respond(received)` gives a status, a dict of headers, and bytes or an iterable of them to stream.
    """
    with Site(respond, host) as site:
        thread = threading.Thread(target=site.serve_forever, args=[0.01], daemon=True)
        thread.start()
        try:
            yield site
        finally:
            site.shutdown()
            thread.join()
