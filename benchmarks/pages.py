"""A visit to every page, with the time of each request noted."""

import base64
import hashlib
import re
from collections.abc import Callable
from typing import Any

import httpx

from benchmarks.bench import Bench
from benchmarks.browser import Browser, find
from benchmarks.client import Client, expect
from duebook.domain.file_formats import EXPORT_FILE_TYPES

Note = Callable[[str, float], None]

_PLAIN = (
    *("/", "/healthz", "/readyz", "/privacy", "/terms", "/support", "/static/pages.css", "/sign-up"),
    *("/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server"),
    *("/app", "/account", "/account/import", "/account/delete", "/account/calendar/replace"),
    *("/app/files/page.js", "/reminders/key"),
)
_VERIFIER = "v" * 43


class Visit:
    def __init__(self, note: Note, browser: Browser) -> None:
        self._note, self._browser = note, browser

    def _get(self, path: str, name: str = "", status: int = 200, **options: Any) -> httpx.Response:
        page = self._browser.get(path, status, **options)
        self._note(f"GET {name or f'`{path}`'}", self._browser.seconds)
        return page

    def _post(self, path: str, name: str = "", status: int = 303, files: Any = None, **fields: str) -> httpx.Response:
        page = self._browser.submit(path, status, files, **fields)
        self._note(f"POST {name or f'`{path}`'}", self._browser.seconds)
        return page

    def plain_pages(self) -> None:
        for path in _PLAIN:
            self._get(path)
        self._browser.call("show_todos")
        self._note("POST `/app/call`", self._browser.seconds)
        self._browser.poll()
        self._note("GET `/app/stamp`", self._browser.seconds)

    def account_forms(self, user: Client, tag: str) -> None:
        self._post("/account/profile", timezone="Europe/Berlin", display_name=f"Owner {tag}")
        self._post("/account/reminders", digest="off", email_reminders="on")
        lists = self._browser.call("show_todos").json()["_meta"]["duebook"]["lists"]
        home = next(each["id"] for each in lists if each["name"] == "Home")
        self._get(self._post("/account/invite", list_id=home, role="editor").headers["location"], "`/account/invited`")
        self._get("/join/" + user.call("share_list", list="Home")["link"].rpartition("/")[2], "an invitation")
        checklist = {"file": ("checklist.md", f"- [ ] Uploaded {tag}\n".encode())}
        preview = self._post("/account/import", "`/account/import`, to preview", 200, checklist)
        carried = {"carried": (None, find(r'name="carried" value="([^"]+)"', preview))}
        self._post("/account/import", "`/account/import`, to confirm", 303, carried)

    def calendar(self) -> None:
        made = self._post("/account/calendar", replace="yes")
        feed = find(r"/calendar/[\w-]+\.ics", self._get(made.headers["location"], "`/account/calendar/link`"))
        calendar = self._get(feed, "the calendar feed")
        expect("BEGIN:VEVENT" in calendar.text, calendar.text)
        self._get(feed, "the calendar feed, unchanged", 304, headers={"If-None-Match": calendar.headers["ETag"]})

    def connecting(self, bench: Bench, port: int) -> None:
        """From a client's registration to its first refresh."""
        callback = "http://127.0.0.1:1/callback"  # never opened
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:

            def post(path: str, detail: str = "", **options: Any) -> Any:
                response = http.post(path, **options)
                expect(response.is_success, response.text)
                self._note(f"POST `{path}`{detail}", response.elapsed.total_seconds())
                return response.json()

            metadata = {"client_name": "Benchmark", "redirect_uris": [callback], "token_endpoint_auth_method": "none"}
            client = {"client_id": post("/oauth/register", json=metadata)["client_id"], "redirect_uri": callback}
            challenge = base64.urlsafe_b64encode(hashlib.sha256(_VERIFIER.encode()).digest()).decode().rstrip("=")
            request = client | {"response_type": "code", "code_challenge": challenge, "code_challenge_method": "S256"}
            consent = self._get("/oauth/authorize", status=303, params=request).headers["location"]
            consent = consent.removeprefix(bench.url)
            find("Benchmark", self._get(consent, "`/oauth/consent`"))
            answer = self._post(consent, "`/oauth/consent`", action="approve").headers["location"]
            grant = {"code": re.findall(r"code=([^&]+)", answer)[0], "code_verifier": _VERIFIER}
            tokens = post("/oauth/token", ", for a code", data=client | grant | {"grant_type": "authorization_code"})
            refresh = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]}
            post("/oauth/token", ", to refresh", data=client | refresh)

    def downloads(self) -> None:
        for name in EXPORT_FILE_TYPES:
            page = self._get(f"/account/export?format={name}", f"`/account/export`, {name}")
            expect(b" task 1: " in page.content, name)
