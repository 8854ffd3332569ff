"""Every tool, resource, page and command, for a new user and for a big one, to show what is out of line."""

import re
from collections import defaultdict
from functools import partial
from itertools import product
from statistics import median
from typing import Any

from starlette.routing import Route

from benchmarks import reminder_pages, sign_in_pages, token_pages
from benchmarks.bench import Bench
from benchmarks.browser import new_browser, signed_in
from benchmarks.client import Assistant, Client, expect
from benchmarks.pages import Note, Visit
from benchmarks.processes import DUEBOOK
from benchmarks.results import Findings, Table, ms
from benchmarks.seed import BIG_USER, Crowd, email
from benchmarks.stdio import stdio_client
from duebook.app import routers
from duebook.domain.limits import BATCH_ITEMS
from duebook.local.postgres import ADMIN_ROLE, DATABASE
from duebook.reminders.vapid import new_vapid_key
from harness.tour import tour

_SMALL_USER, _GUEST = Crowd(users=1, todos=30, open=20, first=8_000), Crowd(users=1, todos=0, open=0, first=8_001)
_ROUNDS = 3
_LISTING = {
    "PUBLIC_URL": "https://todo.example.com",
    "DUEBOOK_OPERATOR": "Example Ltd",
    "DUEBOOK_SUPPORT_EMAIL": "support@example.com",
    "DUEBOOK_OPENAI_CHALLENGE": "challenge",
}
_SERVER_SETTINGS = {
    "DUEBOOK_METRICS_TOKEN": "the benchmark's own token for metrics",
    "DUEBOOK_OPENAI_CHALLENGE": "challenge",
    "DUEBOOK_PUSH_HOSTS": reminder_pages.PUSH_HOST,
}


class _Times:
    """Seconds, by request and column."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._seconds: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def under(self, column: str) -> Note:
        return lambda request, seconds: self._seconds[request][column].append(seconds)

    def table(self) -> Table:
        columns = list(next(iter(self._seconds.values())))
        rows = [(request, *(ms(median(row[each])) for each in columns)) for request, row in self._seconds.items()]
        return Table(self._title, ("", *columns), rows)


def measure(bench: Bench) -> Findings:
    calls = _Times(f"Every tool, resource and prompt, in batches of 1 and of {BATCH_ITEMS}")
    pages, commands = _Times("Pages"), _Times("Commands, start-up included")
    bench.fill(DATABASE, _GUEST)
    for crowd, batch in ((_SMALL_USER, 1), (bench.resized(BIG_USER), BATCH_ITEMS)):
        database_url, address, size = bench.fill(DATABASE, crowd), email(crowd.first), f"{crowd.todos:,} todos"
        with (
            bench.serve(database_url, **_SERVER_SETTINGS, DUEBOOK_VAPID_KEY=new_vapid_key()) as server,
            signed_in(bench, server.port, address) as browser,
        ):
            owner, guest = (Assistant(server.port, bench.account(each.first)) for each in (crowd, _GUEST))
            visit, rounds = Visit(pages.under(size), browser), range(1 if bench.quick else _ROUNDS)
            with stdio_client(bench, [DUEBOOK, "stdio", "--user", address]) as over_stdio:
                for number, (transport, client) in product(rounds, (("HTTP", owner), ("stdio", over_stdio))):
                    note, name = calls.under(f"{size}, {transport}"), f"Tour {transport} {batch} {number}"
                    tour(partial(_call, note, client), partial(_call, note, guest), batch, name)
                    _other_requests(note, client)
            for number in rounds:
                _pages(visit, bench, server.port, crowd.first, f"{batch}.{number}")
            visit.downloads()
            _commands(commands.under(size), bench, address, database_url)
            visit.post("/account/delete", confirmation="delete")
            _check_every_page_was_timed(visit)
    yield from (times.table() for times in (calls, pages, commands))


def _call(note: Note, client: Client, step: str, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    reply = client.call(tool, **arguments)
    note(step, client.seconds)
    return reply


def _other_requests(note: Note, user: Client) -> None:
    def request(method: str, key: str, detail: str = "", /, **params: Any) -> Any:
        found = user.rpc(method, **params)[key]
        expect(found, method)
        note(f"`{method}` {detail}".strip(), user.seconds)
        return found

    request("tools/list", "tools")
    for resource in request("resources/list", "resources"):
        request("resources/read", "contents", resource["name"], uri=resource["uri"])
    request("resources/read", "contents", "list", uri="duebook://lists/Work")
    for prompt in request("prompts/list", "prompts"):
        request("prompts/get", "messages", prompt["name"], name=prompt["name"])


def _pages(visit: Visit, bench: Bench, port: int, user: int, tag: str) -> None:
    visit.plain_pages()
    visit.account_forms(tag)
    visit.importing(tag)
    visit.calendar()
    visit.connecting(bench, port)
    token_pages.tokens(visit, port, email(user))
    reminder_pages.devices(visit)
    reminder_pages.links(visit, bench, user, Assistant(port, bench.account(user)))
    with new_browser(port) as browser:
        newcomer = Visit(visit.note, browser)
        sign_in_pages.every_way_in(newcomer, bench, f"newcomer{tag}@example.com")
        visit.sharing(newcomer)


def _check_every_page_was_timed(visit: Visit) -> None:
    metrics = visit.get("/metrics", headers={"Authorization": f"Bearer {_SERVER_SETTINGS['DUEBOOK_METRICS_TOKEN']}"})
    routes = {route.path for router in routers() for route in router.routes if isinstance(route, Route)}
    missing = routes - {"/metrics", *re.findall(r'route="([^"]+)"', metrics.text)}
    expect(not missing, f"The visit leaves out {sorted(missing)}")


def _commands(note: Note, bench: Bench, user: str, database_url: str) -> None:
    checklist, backup = bench.folder / "checklist.md", bench.folder / f"{user}.backup"
    checklist.write_text(f"- [ ] One more for {user}\n", encoding="utf-8")
    deployment = bench.settings(database_url) | {"DUEBOOK_ADMIN_DATABASE_URL": bench.postgres.url(ADMIN_ROLE)}
    for name, *arguments in (
        ("--version",),
        ("token", user),
        ("sample", "--user", user),
        ("import", str(checklist), "--user", user),
        ("export", "--user", user),
        ("migrate",),
        ("doctor",),
        ("vapid-key",),
        ("package", "--offline", "--demo", "https://todo.example.com/demo"),
        ("backup", str(backup)),
        ("restore", str(backup)),
    ):
        finished = bench.duebook(name, *arguments, **(_LISTING if name == "package" else deployment))
        expect(finished.output, name)
        note(f"`duebook {name}`", finished.seconds)
