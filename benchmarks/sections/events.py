"""How soon an event leaves, and what events cost a write that nobody has subscribed to."""

import base64
import random
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg
import trustme

from benchmarks import seed
from benchmarks.bench import Bench
from benchmarks.client import MODERN, Assistant, expect
from benchmarks.cost import Work, measure_costs
from benchmarks.load import Load, add_todo
from benchmarks.processes import free_port, running
from benchmarks.results import Findings, Goal, time_under, within
from duebook.local.cluster import SUPERUSER
from harness.delay_proxy import delay_proxy

_ROOT = Path(__file__).parents[2]
_SUBSCRIBERS = seed.Crowd(users=50, todos=20, open=20, first=800_000)
_SECRET = "whsec_" + base64.b64encode(bytes(32)).decode()

# The sink answers no challenge, so these are not made through /mcp. Each address ends in its user's number.
_SUBSCRIBE = """
    insert into duebook.subscriptions
      (id, user_id, session_id, subscriber, event, mine, url, secret, created_at, expires_at)
    select 'sub_' || user_id, user_id, user_id, 'Benchmark', 'todo.added', false, %s || right(user_id::text, 12), %s,
      now(), now() + interval '1 day'
    from duebook.profiles where user_id >= %s
"""
_EVENT_STEPS = {
    "begin_save": r"perform duebook\.watch_lists.*?;",
    "finish_save": r"if current_setting\('duebook\.watched'.*?end if;",
}


@contextmanager
def _as_superuser(bench: Bench, url: str) -> Iterator[psycopg.Connection[Any]]:
    name = url.rpartition("/")[2].partition("?")[0]
    with psycopg.connect(bench.postgres.url(SUPERUSER, name), autocommit=True) as database:
        yield database


def _with_subscribers(bench: Bench, address: str, *others: seed.Crowd) -> str:
    url = bench.new_database(_SUBSCRIBERS, *others)
    with _as_superuser(bench, url) as database:
        database.execute(_SUBSCRIBE, [address, _SECRET, seed.user_id(_SUBSCRIBERS.first)])
    return url


def _without_events(bench: Bench, crowd: seed.Crowd) -> str:
    url = bench.new_database(_SUBSCRIBERS, crowd)
    with _as_superuser(bench, url) as database:
        for name, step in _EVENT_STEPS.items():
            ((source,),) = database.execute("select pg_get_functiondef(%s::regproc)", [f"duebook.{name}"])
            shorter, removed = re.subn(step, "", source, flags=re.DOTALL)
            expect(removed == 1, f"{name} has no such step")
            database.execute(shorter.encode())
    return url


def _round_trips_of_an_add(bench: Bench, url: str, crowd: seed.Crowd) -> int:
    with delay_proxy(url, 0.002) as proxy, bench.serve(proxy.url) as server:
        load = Load(server.port, bench.accounts(crowd))
        load.run(add_todo, 10, connections=1)
        before = proxy.round_trips
        load.run(add_todo, 1, connections=1)
        return proxy.round_trips - before


def _cost_with_no_subscriber(bench: Bench, address: str) -> Findings:
    crowd = bench.resized(seed.USUAL_CROWD)
    urls = _with_subscribers(bench, address, crowd), _without_events(bench, crowd)
    name = "`add_todo` with no subscriber, against a schema without events"
    with ExitStack() as stack:
        servers = {url: stack.enter_context(bench.serve(url)) for url in urls}
        works = {
            url: Work(server, Load(server.port, bench.accounts(crowd)), add_todo, MODERN)
            for url, server in servers.items()
        }
        costs = measure_costs(bench, works)
    yield within(f"Server plus Postgres CPU: {name}", costs[urls[0]].total, costs[urls[1]].total, 1.05)
    ours, without = (_round_trips_of_an_add(bench, url, crowd) for url in urls)
    yield Goal(f"Round trips: {name}", str(ours), "no more", ours <= without, str(without))


def _lateness(bench: Bench, address: str, arrivals: Path, ca: trustme.CA) -> Findings:
    port, dice = free_port(), random.Random(7)
    settings = bench.settings(_with_subscribers(bench, address))
    settings |= {"PORT": str(port), "TEST_CA": ca.cert_pem.bytes().decode()}
    changed_at: dict[int, float] = {}
    arrived_at: dict[int, float] = {}
    with running([sys.executable, _ROOT / "harness/replica.py", "serve"], port, settings, bench.folder):
        for account in bench.accounts(_SUBSCRIBERS)[: bench.scaled(_SUBSCRIBERS.users)]:
            time.sleep(dice.uniform(0, 1.2))  # at any point between two of the sender's polls
            changed_at[account.number] = time.time()
            Assistant(port, account).call("add_todo", title="Look into heat pumps", app=True)
        deadline = time.monotonic() + 60
        while len(arrived_at) < len(changed_at) and time.monotonic() < deadline:
            time.sleep(0.2)
            lines = (line.split() for line in arrivals.read_text().splitlines() if line.startswith("arrived"))
            arrived_at = {int(user): float(at) for _, at, user in lines}
    expect(arrived_at.keys() == changed_at.keys(), f"{len(arrived_at)} of {len(changed_at)} events arrived")
    latest = max(arrived_at[user] - changed_at[user] for user in changed_at)
    yield time_under(f"The latest of {len(changed_at)} events, from the call to the receiver", latest, 2)


def measure(bench: Bench) -> Findings:
    ca, certificate = trustme.CA(), bench.folder / "hooks.pem"
    ca.issue_cert("hooks.test").private_key_and_cert_chain_pem.write_to_path(str(certificate))
    https_port, mail_port = free_port(), free_port()
    sinks = [sys.executable, str(_ROOT / "benchmarks/reminder_sinks.py"), str(https_port), str(mail_port)]
    address = f"https://hooks.test:{https_port}/"
    with running([*sinks, str(certificate)], mail_port, {}, bench.folder):
        yield from _lateness(bench, address, bench.folder / f"{mail_port}.log", ca)
        yield from _cost_with_no_subscriber(bench, address)
