"""Every tool, resource, page and command, for a new user and for a big one, to show what is out of line."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

import httpx

from benchmarks.bench import Bench
from benchmarks.browser import Browser, find, signed_in
from benchmarks.client import Assistant, expect
from benchmarks.results import Findings, Table, ms
from benchmarks.seed import BIG_USER, Crowd, email
from benchmarks.tour import tour
from duebook.domain.file_formats import EXPORT_FILE_TYPES
from duebook.domain.limits import BATCH_ITEMS
from duebook.local.postgres import ADMIN_ROLE, DATABASE

_SMALL_USER, _GUEST = Crowd(users=1, todos=30, open=20, first=8_000), Crowd(users=1, todos=0, open=0, first=8_001)
_PAGES = (
    *("/", "/healthz", "/readyz", "/.well-known/oauth-protected-resource/mcp", "/privacy", "/static/pages.css"),
    *("/app", "/app/files/page.js", "/account", "/account/import", "/account/delete", "/sign-up"),
)

Note = Callable[[str, float], None]


def measure(bench: Bench) -> Findings:
    big = replace(BIG_USER, todos=bench.scaled(BIG_USER.todos), open=bench.scaled(BIG_USER.open))
    times: dict[str, dict[Crowd, list[float]]] = defaultdict(lambda: defaultdict(list))

    def note(crowd: Crowd, name: str, seconds: float) -> None:
        times[name][crowd].append(seconds)

    bench.fill(DATABASE, _GUEST)
    for crowd, batch in ((_SMALL_USER, 1), (big, BATCH_ITEMS)):
        noted, database_url = partial(note, crowd), bench.fill(DATABASE, crowd)
        with bench.serve(database_url) as server, signed_in(bench, server.port, email(crowd.first)) as browser:
            owner, guest = (Assistant(server.port, bench.account(each.first)) for each in (crowd, _GUEST))
            for number in bench.rounds:
                tour(partial(_call, noted, owner), partial(_call, noted, guest), batch, f"Tour {batch}.{number}")
                _other_requests(noted, owner)
                _pages(noted, browser, owner)
                _consent(noted, browser, bench)
            _downloads(noted, browser)
        _commands(noted, bench, email(crowd.first), database_url)

    yield Table(
        "Every tool, resource, page and command",
        ("Request", f"{_SMALL_USER.todos} todos, batches of 1", f"{big.todos:,} todos, batches of {BATCH_ITEMS}"),
        [(name, *(ms(median(seconds)) for seconds in by_crowd.values())) for name, by_crowd in times.items()],
    )


def _call(note: Note, assistant: Assistant, step: str, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    reply = assistant.call(tool, **arguments)
    note(step, assistant.seconds)
    return reply


def _other_requests(note: Note, user: Assistant) -> None:
    def request(method: str, key: str, detail: str = "", /, **params: Any) -> Any:
        found = user.rpc(method, **params)[key]
        expect(found, method)
        note(f"`{method}` {detail}".strip(), user.seconds)
        return found

    request("server/discover", "instructions")
    request("tools/list", "tools")
    for resource in request("resources/list", "resources"):
        request("resources/read", "contents", resource["name"], uri=resource["uri"])
    request("resources/read", "contents", "list", uri="duebook://lists/Work")
    for prompt in request("prompts/list", "prompts"):
        request("prompts/get", "messages", prompt["name"], name=prompt["name"])


def _pages(note: Note, browser: Browser, user: Assistant) -> None:
    for path in _PAGES:
        browser.get(path)
        note(f"GET `{path}`", browser.seconds)
    browser.call("show_todos")
    note("POST `/app/call`", browser.seconds)
    browser.get("/join/" + user.call("share_list", list="Home")["link"].rpartition("/")[2])
    note("GET an invitation", browser.seconds)

    made = browser.submit("/account/calendar", 303, replace="yes")
    note("POST `/account/calendar`", browser.seconds)
    feed = find(r"/calendar/[\w-]+\.ics", browser.get(made.headers["location"]))
    calendar = browser.get(feed)
    expect("BEGIN:VEVENT" in calendar.text, calendar.text)
    note("GET the calendar feed", browser.seconds)
    browser.get(feed, 304, headers={"If-None-Match": calendar.headers["ETag"]})
    note("GET the calendar feed, unchanged", browser.seconds)


def _consent(note: Note, browser: Browser, bench: Bench) -> None:
    callback = f"{bench.url}/callback"
    with httpx.Client(base_url=bench.url, trust_env=False) as auth:
        metadata = {"client_name": "Benchmark", "redirect_uris": [callback], "token_endpoint_auth_method": "none"}
        client = auth.post("/oauth/register", json=metadata).raise_for_status().json()
        request = {"client_id": client["client_id"], "redirect_uri": callback, "response_type": "code"}
        pkce = {"code_challenge": "c" * 43, "code_challenge_method": "S256"}
        path = auth.get("/oauth/authorize", params=request | pkce).headers["location"]
    find("Benchmark", browser.get(path))
    note("GET `/oauth/consent`", browser.seconds)


def _downloads(note: Note, browser: Browser) -> None:
    for name in EXPORT_FILE_TYPES:
        find(" task 1: ", browser.get(f"/account/export?format={name}"))
        note(f"GET `/account/export`, {name}", browser.seconds)


def _commands(note: Note, bench: Bench, user: str, database_url: str) -> None:
    checklist, backup = bench.folder / "checklist.md", bench.folder / f"{user}.backup"
    checklist.write_text(f"- [ ] One more for {user}\n", encoding="utf-8")
    deployment = bench.settings(database_url) | {"DUEBOOK_ADMIN_DATABASE_URL": bench.postgres.url(ADMIN_ROLE)}
    for name, *arguments in (
        ("--version",),
        ("token", user),
        ("import", str(checklist), "--user", user),
        ("export", "--user", user),
        ("migrate",),
        ("backup", str(backup)),
        ("restore", str(backup)),
    ):
        finished = bench.duebook(name, *arguments, **deployment)
        expect(finished.output, name)
        note(f"`duebook {name}`", finished.seconds)
