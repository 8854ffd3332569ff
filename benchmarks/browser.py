"""A signed-in user's requests for pages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from benchmarks.bench import Bench
from benchmarks.client import expect
from duebook.local.auth.issuing import sign_in_link
from duebook.local.setup import connect_as_auth
from duebook.web.middleware.cookies import Cookie
from duebook.web.pages.web_app import PROTOCOL


class Browser:
    def __init__(self, http: httpx.Client) -> None:
        self.seconds = 0.0  # how long the last request took
        self._http = http

    def get(self, path: str, status: int = 200, **options: Any) -> httpx.Response:
        return self._checked(self._http.get(path, **options), status)

    def submit(self, path: str, status: int = 200, files: Any = None, **fields: str) -> httpx.Response:
        form = {"csrf_token": self._http.cookies[Cookie.CSRF], **fields}
        return self._checked(self._http.post(path, data=form, files=files), status)

    def call(self, tool: str, /, **arguments: Any) -> httpx.Response:
        reply = self.ask("/app/call", {"name": tool, "arguments": arguments})
        expect(not reply.json().get("isError"), reply.text)
        return reply

    def poll(self) -> str:
        return str(self.ask("/app/etag").json())

    def ask(self, path: str, body: object = None) -> httpx.Response:
        """As a page's script does. With a body it is a POST."""
        headers = {"X-CSRF-Token": self._http.cookies[Cookie.CSRF], "X-App-Protocol": str(PROTOCOL)}
        return self._checked(self._http.request("POST" if body else "GET", path, json=body, headers=headers), 200)

    def _checked(self, response: httpx.Response, status: int) -> httpx.Response:
        self.seconds = response.elapsed.total_seconds()
        expect(response.status_code == status, (response.url.path, response.status_code, response.content[-800:]))
        return response


def find(pattern: str, page: httpx.Response) -> str:
    matches: list[str] = re.findall(pattern, page.text)
    expect(matches, f"{page.url.path} has no {pattern}")
    return matches[0]


def link_for(bench: Bench, email: str) -> str:
    with connect_as_auth(bench.postgres) as auth:
        return sign_in_link(auth, email)


@contextmanager
def new_browser(port: int) -> Iterator[Browser]:
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http:
        yield Browser(http)


@contextmanager
def signed_in(bench: Bench, port: int, email: str) -> Iterator[Browser]:
    """The server must be on `duebook dev`'s database, where Auth keeps its sessions."""
    link = link_for(bench, email).removeprefix(bench.url)
    with new_browser(port) as browser:
        browser.get(link)
        browser.submit(link, 303)
        yield browser
