"""How soon reminders leave one worker, what a rush of them does to calls, and what waiting for them costs."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psycopg
import trustme

from benchmarks import seed
from benchmarks.bench import Bench
from benchmarks.client import expect
from benchmarks.load import Load, list_todos
from benchmarks.processes import Server, cpu_seconds, free_port, running
from benchmarks.results import Findings, Goal, time_under, within
from duebook.local.cluster import SUPERUSER
from duebook.reminders.vapid import VapidKey, new_vapid_key, to_base64url

_ROOT = Path(__file__).parents[2]
_RUSH, _PENDING_EACH = 10_000, 100
_LONGEST_WAIT = 300

# Five moments a todo, months away, through the same triggers as any write.
_FILL = """
    update duebook.todos set due_on = null, repeat = null, series = null, remind_at = array(
      select now() + interval '30 days' * month + interval '1 second' * position from generate_series(1, 5) month)
    where added_by <= %s
"""
_ADD_DEVICES = """
    insert into duebook.devices
      (user_id, session_id, name, service, endpoint, public_key, auth_secret, push_key, added_at)
    select user_id, user_id, 'Phone', 'push.test', %s || right(user_id::text, 12), %s, %s, %s, now()
    from duebook.profiles
"""
_IS_SENDING = """
    select (select min(ring_at) from duebook.reminders) < now() + interval '1 hour'
      or (select min(ring_at) from duebook.notifications) is not null
      or (select min(id) from duebook.deliveries) is not null
"""
_MAKE_DUE = """
    update duebook.todos t set due_at = to_timestamp(due.at)
    from unnest(%s::text[], %s::float[]) due (id, at) where t.id = due.id
"""


@dataclass(frozen=True)
class _Ringing:
    server: Server
    database: psycopg.Connection[Any]
    arrivals: Path
    todo_of: dict[int, str]  # one of each user's

    def make_due(self, users: range, spread: float, lead: float) -> dict[int, float]:
        """When each user's todo is now due: from `lead` seconds on, evenly over `spread` more."""
        first = time.time() + lead
        due = {user: first + spread * place / len(users) for place, user in enumerate(users)}
        self.database.execute(_MAKE_DUE, [[self.todo_of[user] for user in due], list(due.values())])
        expect(time.time() < first, "the reminders were still being set when the first fell due")
        return due

    def is_sending(self) -> bool:
        return self.database.execute(_IS_SENDING).fetchall() == [(True,)]

    def lateness(self, due: dict[int, float]) -> list[float]:
        """Waits for all, and checks that each came once."""
        deadline = max(due.values()) + _LONGEST_WAIT
        while self.is_sending() and time.time() < deadline:
            time.sleep(0.2)
        lines = [line.split() for line in self.arrivals.read_text().splitlines() if line.startswith("arrived")]
        arrived = [(int(user), float(at)) for _, at, user in lines if float(at) >= min(due.values())]
        expect(sorted(user for user, _ in arrived) == sorted(due), f"{len(arrived)} of {len(due)} reminders arrived")
        return [at - due[user] for user, at in arrived]


@contextmanager
def _ringing(bench: Bench, crowd: seed.Crowd, callers: seed.Crowd) -> Iterator[_Ringing]:
    url, key, authority = bench.new_database(crowd, callers), new_vapid_key(), trustme.CA()
    push_port, mail_port, port = free_port(), free_port(), free_port()
    certificate = bench.folder / "push.pem"
    authority.issue_cert("push.test").private_key_and_cert_chain_pem.write_to_path(str(certificate))
    settings = bench.settings(url) | {
        "PORT": str(port),
        "DUEBOOK_RATE_LIMIT": "1000000/minute",
        "DUEBOOK_SMTP_URL": f"smtp+plain://127.0.0.1:{mail_port}",
        "DUEBOOK_MAIL_FROM": "reminders@todo.example",
        "DUEBOOK_VAPID_KEY": key,
        "DUEBOOK_PUSH_HOSTS": "push.test",
        "TEST_CA": authority.cert_pem.bytes().decode(),
    }
    sinks = [
        sys.executable,
        str(_ROOT / "benchmarks/reminder_sinks.py"),
        str(push_port),
        str(mail_port),
        str(certificate),
    ]
    with psycopg.connect(
        bench.postgres.url(SUPERUSER, url.rpartition("/")[2].partition("?")[0]), autocommit=True
    ) as database:
        # As the server's role has it. Or the triggers would keep a plan that was made while `reminders` was small.
        database.execute("set enable_seqscan = off")
        last = seed.user_id(crowd.numbers[-1])
        database.execute("update duebook.todos set due_at = null where due_at is not null")
        database.execute(_FILL, [last])
        device = [VapidKey(new_vapid_key()).public, to_base64url(bytes(16)), VapidKey(key).public]
        database.execute(_ADD_DEVICES, [f"https://push.test:{push_port}/", *device])
        database.execute("vacuum analyze")
        database.execute("checkpoint")
        one_each = "select right(added_by::text, 12)::integer, min(id) from duebook.todos group by added_by"
        with (
            running(sinks, mail_port, {}, bench.folder),
            running([sys.executable, _ROOT / "harness/replica.py", "serve"], port, settings, bench.folder) as server,
        ):
            yield _Ringing(
                server, database, bench.folder / f"{mail_port}.log", dict(database.execute(one_each).fetchall())
            )


def _idle_share(bench: Bench, server: Server) -> float:
    def used() -> float:
        return cpu_seconds(server.process) + cpu_seconds(bench.postmaster)

    seconds, before = 10, used()
    time.sleep(seconds)
    return (used() - before) / seconds


def _latencies_until(load: Load, ringing: _Ringing) -> list[float]:
    latencies = _some_calls(load)
    while ringing.is_sending():
        latencies += _some_calls(load)
    return latencies


def _some_calls(load: Load) -> list[float]:
    """One caller at a time, who pauses: people's calls do not wait for each other, and leave a worker mostly idle."""

    def call(connection: Any, account: Any) -> None:
        time.sleep(0.01)
        list_todos(connection, account)

    return load.run(call, 50, connections=1)


def _rush(ringing: _Ringing, load: Load, name: str, users: range, spread: float) -> Findings:
    calm = [seconds for _ in range(3) for seconds in _some_calls(load)]
    due = ringing.make_due(users, spread, lead=1 + len(users) / 2500)
    time.sleep(max(0, min(due.values()) + 0.5 - time.time()))
    busy, late = _latencies_until(load, ringing), ringing.lateness(due)
    rush = f"{len(due):,} reminders {name}"
    yield time_under(f"The latest of {rush}", max(late), 30)
    yield within(f"Median `list_todos` during {rush}, against before", median(busy), median(calm), 2)
    yield within("The same, at the 95th percentile", quantiles(busy, n=20)[-1], quantiles(calm, n=20)[-1], 2)


def measure(bench: Bench) -> Findings:
    crowd = seed.Crowd(users=bench.scaled(_RUSH), todos=_PENDING_EACH // 5, open=_PENDING_EACH // 5, lists=1)
    callers, users = replace(seed.USUAL_CROWD, users=20, first=900_000), crowd.numbers
    with _ringing(bench, crowd, callers) as ringing:
        ((pending,),) = ringing.database.execute("select count(*) from duebook.reminders where ring_at is not null")
        load = Load(ringing.server.port, bench.accounts(callers))
        load.run(list_todos, 200)
        idle = _idle_share(bench, ringing.server)
        yield Goal(
            "An idle replica and Postgres, waiting for reminders", f"{idle:.1%} of a core", "under 1%", idle < 0.01
        )
        alone = ringing.lateness(ringing.make_due(users[:20], spread=4.3, lead=1))
        yield time_under(f"The latest of 20 single reminders, among {pending:,} pending", max(alone), 3)
        yield from _rush(ringing, load, "by push, due at 10,000 a minute", users[: len(users) // 6], bench.scaled(10))
        yield from _rush(ringing, load, "by push, due at one instant", users, 0)
        ringing.database.execute("delete from duebook.devices")
        yield from _rush(ringing, load, "by email, due at one instant", users, 0)
