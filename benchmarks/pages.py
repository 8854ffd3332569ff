"""A visit to the pages, with the time of each request noted."""

import base64
import hashlib
from collections.abc import Callable
from typing import Any

import httpx

from benchmarks.bench import Bench
from benchmarks.browser import Browser, find
from benchmarks.client import expect
from duebook.domain.file_formats import EXPORT_FILE_TYPES

Note = Callable[[str, float], None]

_PLAIN = (
    *("/", "/healthz", "/readyz", "/privacy", "/terms", "/support", "/static/pages.css", "/sign-up"),
    *("/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server"),
    *("/.well-known/oauth-protected-resource", "/.well-known/openai-apps-challenge"),
    *("/app", "/account", "/account/import", "/account/delete", "/account/calendar/replace"),
    *("/app/files/page.js", "/reminders/key", "/account/invite", "/account/tokens", "/api/openapi.json"),
    "/account/time.csv",
)
_VERIFIER = "v" * 43


class Visit:
    def __init__(self, note: Note, browser: Browser) -> None:
        self.note, self.browser = note, browser

    def get(self, path: str, name: str = "", status: int = 200, **options: Any) -> httpx.Response:
        page = self.browser.get(path, status, **options)
        self.note(f"GET {name or f'`{path}`'}", self.browser.seconds)
        return page

    def post(self, path: str, label: str = "", status: int = 303, files: Any = None, **fields: str) -> httpx.Response:
        page = self.browser.submit(path, status, files, **fields)
        self.note(f"POST {label or f'`{path}`'}", self.browser.seconds)
        return page

    def plain_pages(self) -> None:
        for path in _PLAIN:
            self.get(path)
        self.browser.call("show_todos")
        self.note("POST `/app/call`", self.browser.seconds)
        self.browser.poll()
        self.note("GET `/app/etag`", self.browser.seconds)
        self.browser.ask("/app/stamp")
        self.note("GET `/app/stamp`", self.browser.seconds)

    def account_forms(self, tag: str) -> None:
        self.post("/account/profile", timezone="Europe/Berlin", display_name=f"Owner {tag}")
        self.post("/account/reminders", digest="off", email_reminders="on")

    def sharing(self, guest: "Visit") -> None:
        lists = self.browser.call("show_todos").json()["_meta"]["duebook"]["lists"]
        home = next(each["id"] for each in lists if each["name"] == "Home")

        def invite() -> str:
            made = self.post("/account/invite", list_id=home, role="editor")
            return find(r"/join/[\w-]+", self.get(made.headers["location"], "`/account/invited`"))

        def join() -> str:
            link = invite()
            guest.get(link, "an invitation")
            guest.post(link, "an invitation", display_name="Guest")
            return find(r'name="member_id" value="(\w+)"', self.browser.get("/account"))

        self.post("/account/role", list_id=home, member_id=(member := join()), role="viewer")
        self.post("/account/remove", list_id=home, member_id=member)
        join()
        guest.post("/account/leave", list_id=home)
        invite()
        link_id = find(r'name="link_id" value="(\w+)"', self.browser.get("/account"))
        self.post("/account/cancel-invitation", list_id=home, link_id=link_id)

    def importing(self, tag: str) -> None:
        checklist = {"file": ("checklist.md", f"- [ ] Uploaded {tag}\n".encode())}
        preview = self.post("/account/import", "`/account/import`, to preview", 200, checklist)
        carried = {"carried": (None, find(r'name="carried" value="([^"]+)"', preview))}
        done = self.post("/account/import", "`/account/import`, to confirm", 303, carried).headers["location"]
        change = find(r'name="change" value="(\w+)"', self.get(done, "`/account/import/done`"))
        self.post("/account/import/undo", change=change, sure="yes")

    def calendar(self) -> None:
        made = self.post("/account/calendar", replace="yes")
        feed = find(r"/calendar/[\w-]+\.ics", self.get(made.headers["location"], "`/account/calendar/link`"))
        calendar = self.get(feed, "the calendar feed")
        expect("BEGIN:VEVENT" in calendar.text, calendar.text)
        self.get(feed, "the calendar feed, unchanged", 304, headers={"If-None-Match": calendar.headers["ETag"]})
        self.post("/account/calendar/off")

    def connecting(self, bench: Bench, port: int) -> None:
        """From a client's registration to its first refresh, and Disconnect."""
        callback = "benchmark://callback"  # an app's address, for which the consent page has a last step
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:

            def post(path: str, detail: str = "", **options: Any) -> Any:
                response = http.post(path, **options)
                expect(response.is_success, response.text)
                self.note(f"POST `{path}`{detail}", response.elapsed.total_seconds())
                return response.json()

            for path in ("/oauth/register", "/oauth/token"):
                self.note(f"OPTIONS `{path}`", http.options(path).raise_for_status().elapsed.total_seconds())
            metadata = {"client_name": "Benchmark", "redirect_uris": [callback], "token_endpoint_auth_method": "none"}
            client = {"client_id": post("/oauth/register", json=metadata)["client_id"], "redirect_uri": callback}
            challenge = base64.urlsafe_b64encode(hashlib.sha256(_VERIFIER.encode()).digest()).decode().rstrip("=")
            request = client | {"response_type": "code", "code_challenge": challenge, "code_challenge_method": "S256"}
            consent = self.get("/oauth/authorize", status=303, params=request).headers["location"]
            consent = consent.removeprefix(bench.url)
            find("Benchmark", self.get(consent, "`/oauth/consent`"))
            answer = self.post(consent, "`/oauth/consent`", action="approve").headers["location"]
            grant = {"code": find(r"code=([\w.-]+)", self.get(answer, "`/oauth/answered`")), "code_verifier": _VERIFIER}
            tokens = post("/oauth/token", ", for a code", data=client | grant | {"grant_type": "authorization_code"})
            refresh = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]}
            post("/oauth/token", ", to refresh", data=client | refresh)
        connection = find(r'(?s)callback.*?name="id" value="([\w-]+)"', self.browser.get("/account"))
        self.post("/account/disconnect", id=connection)

    def downloads(self) -> None:
        for name in EXPORT_FILE_TYPES:
            page = self.get(f"/account/export?format={name}", f"`/account/export`, {name}")
            expect(b" task 1: " in page.content, name)
