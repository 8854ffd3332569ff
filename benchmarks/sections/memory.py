"""A worker's memory over a long run with ever new tokens, and for a change to very much text."""

import psycopg

from benchmarks.bench import Bench
from benchmarks.client import PROTOCOLS, Assistant, expect
from benchmarks.load import Load
from benchmarks.processes import memory_samples
from benchmarks.results import Findings, Goal, Table, megabytes, memory_under
from benchmarks.seed import USUAL_CROWD, Crowd
from duebook.local.cluster import SUPERUSER

_CALLS, _TOKENS, _STAGES = 50_000, 40_000, 5
_MOST_BYTES = 130e6
# The token cache has filled by the end of this stage, in a full run.
_SETTLED_STAGE = 2
_MOST_GROWTH = 1.05
_NOTES_CHARACTERS = 19_000


def measure(bench: Bench) -> Findings:
    yield from _long_run(bench)
    yield from _long_notes(bench)


def _long_notes(bench: Bench) -> Findings:
    crowd, database = bench.resized(Crowd(users=1, todos=5_000, open=5_000)), bench.migrated_database()
    login_url = bench.fill(database, crowd)
    with psycopg.connect(bench.postgres.url(SUPERUSER, database)) as db:
        db.execute("update duebook.todos set notes = left(repeat(md5(id) || ' ', 600), %s)", [_NOTES_CHARACTERS])
    with bench.serve(login_url) as server:
        user = Assistant(server.port, bench.account(crowd.first))
        everything = {"where": {"status": "open"}}
        for name, change in (("`append_notes`", {"append_notes": "Checked."}), ("`shift_days`", {"shift_days": 1})):
            with memory_samples(server.process) as samples:
                result = user.attempt("update_todos", changes=[everything | change])
            # More text than one call may rewrite is refused, which must take no more memory than doing it.
            is_refused = result.get("isError") and result["_meta"]["duebook"]["error"]["code"] == "limit"
            expect(is_refused or result.get("structuredContent", {}).get("total"), result)
            what = f"{name} by `where` on {crowd.todos:,} todos with {_NOTES_CHARACTERS:,} characters of notes"
            yield memory_under(f"Memory a worker: {what}{', refused' if is_refused else ''}", max(samples), 400e6)


def _long_run(bench: Bench) -> Findings:
    calls, tokens = bench.scaled(_CALLS) // _STAGES, bench.scaled(_TOKENS) // _STAGES
    stages = {}
    with bench.serve(bench.new_database(USUAL_CROWD)) as server:
        for stage in range(1, _STAGES + 1):
            accounts = [bench.account(index % USUAL_CROWD.users + 1) for index in range(tokens)]
            with memory_samples(server.process) as samples:
                Load(server.port, accounts).mixed(calls, PROTOCOLS)
            stages[stage] = max(samples)

    peak, settled, last = max(stages.values()), stages[_SETTLED_STAGE], stages[_STAGES]
    run = f"{calls * _STAGES:,} calls and {tokens * _STAGES:,} tokens"
    yield memory_under(f"Memory a worker: the peak over {run}", peak, _MOST_BYTES)
    yield Goal(
        f"Memory a worker: at the end, against after {calls * _SETTLED_STAGE:,} calls",
        megabytes(last),
        f"flat (within {_MOST_GROWTH}x)",
        last <= settled * _MOST_GROWTH,
        megabytes(settled),
        f"{last / settled:.2f}x",
    )
    yield Table(
        "Memory over a long run",
        ("Calls", "Tokens", "Resident memory"),
        [(f"{calls * stage:,}", f"{tokens * stage:,}", megabytes(size)) for stage, size in stages.items()],
    )
