"""CalDAV beside Radicale: a PUT, a sync with no change and a first sync, on a list of 1,000 todos and of 10,000."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median
from uuid import uuid4

import httpx

from benchmarks.bench import Bench
from benchmarks.client import expect
from benchmarks.processes import free_port, running
from benchmarks.results import Findings, times_less, within
from benchmarks.seed import Crowd, email
from duebook.local.postgres import DATABASE
from harness.caldav_programs import radicale_command

_SMALL, _LARGE = 7_100, 7_101  # the users
_CALLS_A_ROUND = 10
_NAMESPACES = 'xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"'


class _Calendar:
    def __init__(self, http: httpx.Client, path: str) -> None:
        self._http, self._path, self._token = http, path, ""
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.last_read = ""

    def _report(self, body: str) -> str:
        return self._http.request("REPORT", self._path, content=body).raise_for_status().text

    def _changes(self, token: str) -> list[str]:
        asked = f"<sync-token>{token}</sync-token><sync-level>1</sync-level><prop><getetag/></prop>"
        reply = self._report(f"<sync-collection {_NAMESPACES}>{asked}</sync-collection>")
        self._token = re.findall(r"sync-token>([^<]+)<", reply)[0]
        return re.findall(r"href>([^<]+\.ics)<", reply)

    def _first_sync(self) -> int:
        hrefs = "".join(f"<href>{path}</href>" for path in self._changes(""))
        asked = f"<prop><getetag/><C:calendar-data/></prop>{hrefs}"
        self.last_read = self._report(f"<C:calendar-multiget {_NAMESPACES}>{asked}</C:calendar-multiget>")
        return self.last_read.count("BEGIN:VTODO")

    def _put(self) -> None:
        todo = f"BEGIN:VTODO\r\nUID:{(uid := uuid4())}\r\nDTSTAMP:20270102T120000Z\r\nSUMMARY:Call Ann\r\nEND:VTODO\r\n"
        body = f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:Benchmark\r\n{todo}END:VCALENDAR\r\n"
        self._http.put(f"{self._path}{uid}.ics", content=body, headers={"If-None-Match": "*"}).raise_for_status()

    def _timed(self, name: str, times: int) -> Iterator[None]:
        for _ in range(times):
            started = time.perf_counter()
            yield
            self.seconds[name].append(time.perf_counter() - started)

    def run_round(self, todos: int) -> None:
        for _ in self._timed("first sync", 1):
            expect(self._first_sync() >= todos, "A first sync left todos out.")
        for _ in self._timed("sync with no change", _CALLS_A_ROUND):
            expect(not self._changes(self._token), "A sync found a change.")
        for _ in self._timed("PUT", _CALLS_A_ROUND):
            self._put()


def measure(bench: Bench) -> Findings:
    sizes = {_SMALL: bench.scaled(1_000), _LARGE: bench.scaled(10_000)}
    crowds = (Crowd(users=1, todos=size, open=size * 2 // 3, lists=1, first=user) for user, size in sizes.items())
    with ExitStack() as stack:
        server = stack.enter_context(bench.serve(bench.fill(DATABASE, *crowds)))

        def client(port: int, name: str, password: str) -> httpx.Client:
            address = f"http://127.0.0.1:{port}"
            return stack.enter_context(
                httpx.Client(base_url=address, auth=(name, password), timeout=300, trust_env=False)
            )

        def inbox_of(user: int) -> _Calendar:
            http = client(
                server.port, email(user), bench.duebook("token", email(user), "--personal").output.decode().strip()
            )
            return _Calendar(
                http, re.findall(r"/caldav/lists/\w+/", http.request("PROPFIND", "/caldav/lists/").text)[0]
            )

        ours, large = inbox_of(_SMALL), inbox_of(_LARGE)
        ours.run_round(sizes[_SMALL])
        port = free_port()
        stack.enter_context(running(radicale_command(port, bench.folder / "radicale"), port, {}, bench.folder))
        # Radicale gets the very same todos, as one calendar.
        zone = re.findall(r"BEGIN:VTIMEZONE.*?END:VTIMEZONE\r\n", ours.last_read, re.S)[:1]
        parts = "".join([*zone, *re.findall(r"BEGIN:VTODO.*?END:VTODO\r\n", ours.last_read, re.S)])
        whole = f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:Benchmark\r\n{parts}END:VCALENDAR\r\n"
        (http := client(port, "ann", "any")).put("/ann/todos/", content=whole).raise_for_status()
        peer = _Calendar(http, "/ann/todos/")

        for number in range(3 * len(bench.rounds) + 1):
            for calendar, user in ((ours, _SMALL), (peer, _SMALL), (large, _LARGE)):
                calendar.run_round(sizes[user])
                if number == 0:  # it fills the caches
                    calendar.seconds.clear()

    for name, factor in (("PUT", 5), ("sync with no change", 5), ("first sync", 2)):
        title = f"CalDAV with {sizes[_SMALL]:,} todos: a {name}, against Radicale"
        yield times_less(title, median(ours.seconds[name]), median(peer.seconds[name]), factor)
    for name in ("PUT", "sync with no change"):
        title = f"CalDAV with {sizes[_LARGE]:,} todos: a {name}, against {sizes[_SMALL]:,}"
        yield within(title, median(large.seconds[name]), median(ours.seconds[name]), 1.25)
