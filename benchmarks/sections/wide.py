"""Every tool, page, CalDAV method and command, for a new user and for a big one, to show what is out of line."""

import json
from collections import defaultdict
from dataclasses import asdict
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import psycopg
from psycopg import sql
from starlette.routing import Route

from benchmarks import caldav_requests, reminder_pages, sign_in_pages, token_pages
from benchmarks.bench import Bench
from benchmarks.browser import new_browser, signed_in
from benchmarks.client import Assistant, expect
from benchmarks.command_runs import CommandRuns
from benchmarks.pages import Note, Visit
from benchmarks.processes import DUEBOOK, output_file
from benchmarks.results import Findings, Table, ms
from benchmarks.seed import BIG_USER, Crowd, email
from benchmarks.stdio import stdio_client
from benchmarks.tool_calls import ToolCalls
from duebook.app import routers
from duebook.domain.limits import BATCH_ITEMS
from duebook.local.cluster import SUPERUSER
from duebook.local.postgres import DATABASE
from duebook.reminders.vapid import new_vapid_key

_SMALL_USER, _GUEST = Crowd(users=1, todos=30, open=20, first=8_000), Crowd(users=1, todos=0, open=0, first=8_001)
_ROUNDS = 3
_SEED = Path(__file__).parents[1] / "seed.sql"
_UNLOGGED = ("/healthz", "/readyz", "/metrics")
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
        columns = list(dict.fromkeys(column for row in self._seconds.values() for column in row))
        rows = [
            (request, *(ms(median(row[each])) if each in row else "" for each in columns))
            for request, row in self._seconds.items()
        ]
        return Table(self._title, ("", *columns), rows)


def measure(bench: Bench) -> Findings:
    calls, other_routes = _Times("Every tool, resource and prompt over HTTP"), _Times("The same over stdio and `/api`")
    pages, caldav, commands = _Times("Pages"), _Times("CalDAV"), _Times("Commands, start-up included")
    big, rounds = bench.resized(BIG_USER), range(1 if bench.quick else _ROUNDS)
    bench.fill(DATABASE, _GUEST)
    for crowd in (_SMALL_USER, big):
        database_url, address, size = bench.fill(DATABASE, crowd), email(crowd.first), f"{crowd.todos:,} todos"
        token = bench.duebook("token", address, "--personal").output.decode().strip()
        with (
            bench.serve(database_url, **_SERVER_SETTINGS, DUEBOOK_VAPID_KEY=new_vapid_key()) as server,
            signed_in(bench, server.port, address) as browser,
            _http(server.port, "/api/", headers={"Authorization": f"Bearer {token}"}) as api,
            _http(server.port, "/", auth=(address, token)) as phone,
        ):
            owner, guest = (Assistant(server.port, bench.account(each.first)) for each in (crowd, _GUEST))
            visit, runs = Visit(pages.under(size), browser), CommandRuns(commands.under(size), bench, address)
            with stdio_client(bench, [DUEBOOK, "stdio", "--user", address]) as over_stdio:
                for number in rounds:
                    tag = f"{crowd.first}.{number}"
                    ToolCalls(calls.under(size), owner).run_round(guest, 1, f"HTTP {tag}")
                    ToolCalls(other_routes.under(f"{size}, stdio"), over_stdio).run_round(guest, 1, f"Stdio {tag}")
                    ToolCalls(other_routes.under(f"{size}, `/api`"), owner, api).run_round(guest, 1, f"API {tag}")
                    _pages(visit, bench, server.port, crowd.first, tag)
                    caldav_requests.every_method(caldav.under(size), phone, tag)
                    runs.on_todos(server.port, token, tag)
            for number in rounds if crowd is big else ():
                in_batches = calls.under(f"{size}, in batches of {BATCH_ITEMS}")
                ToolCalls(in_batches, owner).run_round(guest, BATCH_ITEMS, f"Batches {number}")
            visit.downloads()
            runs.the_rest(database_url)
            visit.post("/account/delete", confirmation="delete")
        _check_every_page_was_timed(bench, server.port)
    _on_a_young_database(bench, calls, big, rounds)
    yield from (times.table() for times in (calls, other_routes, pages, caldav, commands))


def _http(port: int, path: str, **options: Any) -> httpx.Client:
    return httpx.Client(base_url=f"http://127.0.0.1:{port}{path}", timeout=120, trust_env=False, **options)


def _on_a_young_database(bench: Bench, calls: _Times, big: Crowd, rounds: range) -> None:
    """The server's connections make their plans while the tables are tiny, and nothing is ever analysed."""
    database = bench.migrated_database()
    with bench.serve(bench.fill(database, _GUEST, _SMALL_USER, vacuum=False)) as server:
        small, large, guest = (Assistant(server.port, bench.account(each.first)) for each in (_SMALL_USER, big, _GUEST))
        ToolCalls(lambda *_: None, small).run_round(guest, 1, "Early")
        # Not `bench.fill`: it alters the tables, upon which Postgres would plan anew.
        with psycopg.connect(bench.postgres.url(SUPERUSER, database), autocommit=True) as db:
            db.execute(sql.SQL(_SEED.read_text(encoding="utf-8")).format(**asdict(big)))
        for number, (crowd, user) in product(rounds, ((_SMALL_USER, small), (big, large))):
            column = calls.under(f"{crowd.todos:,} todos, young database")
            ToolCalls(column, user).run_round(guest, 1, f"Young {crowd.first}.{number}")


def _pages(visit: Visit, bench: Bench, port: int, user: int, tag: str) -> None:
    visit.plain_pages()
    visit.get("/metrics", headers={"Authorization": f"Bearer {_SERVER_SETTINGS['DUEBOOK_METRICS_TOKEN']}"})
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


def _check_every_page_was_timed(bench: Bench, port: int) -> None:
    """By the server's own log, in which showing a form and sending it are two requests."""
    lines = map(json.loads, output_file(bench.folder, port).read_text().splitlines())
    served = {(line["method"], line["route"]) for line in lines if line["event"] == "http"}
    missing = [
        (route.methods, route.path)
        for router in routers()
        for route in router.routes
        if isinstance(route, Route) and route.path not in _UNLOGGED
        if served.isdisjoint((method, route.path) for method in route.methods or ())
    ]
    expect(not missing, f"The visit leaves out {missing}")
