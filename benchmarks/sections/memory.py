"""A worker's memory over a long run with ever new tokens, and for a change to very much text."""

import psycopg

from benchmarks.bench import Bench
from benchmarks.client import PROTOCOLS, Assistant, expect
from benchmarks.load import Load
from benchmarks.processes import memory_samples
from benchmarks.results import Findings, Goal, Table, megabytes, memory_under
from benchmarks.seed import USUAL_CROWD, Crowd
from duebook.local.cluster import SUPERUSER

_CALLS, _TOKENS, _STAGES = 20_000, 15_000, 5
_MOST_BYTES = 130e6
# The token cache has filled by the end of this stage, in a full run.
_SETTLED_STAGE = 2
_MOST_GROWTH = 1.05
_NOTES_CHARACTERS = 19_000
_TODOS_THAT_FIT = 500  # in the limit on the text that one call may rewrite
_WRITE_NOTES = """
    update duebook.todos set notes = left(repeat(md5(id) || ' ', 600), %s),
      minutes = case when id in (select id from duebook.todos order by id limit %s) then 1 end
"""


def measure(bench: Bench) -> Findings:
    yield from _long_run(bench)
    yield from _long_notes(bench)


def _long_notes(bench: Bench) -> Findings:
    crowd, database = bench.resized(Crowd(users=1, todos=5_000, open=5_000)), bench.migrated_database()
    login_url, fitting = bench.fill(database, crowd), bench.scaled(_TODOS_THAT_FIT)
    with psycopg.connect(bench.postgres.url(SUPERUSER, database)) as db:
        db.execute(_WRITE_NOTES, [_NOTES_CHARACTERS, fitting])
    everything, append = {"where": {"status": "open"}}, {"append_notes": "Checked."}
    for name, todos, change in (
        ("`append_notes`", crowd.todos, everything | append),
        ("`append_notes`", fitting, {"where": {"max_minutes": 1}} | append),
        ("`priority`", crowd.todos, everything | {"priority": "low"}),
    ):
        with bench.serve(login_url) as server, memory_samples(server.process) as samples:
            result = Assistant(server.port, bench.account(crowd.first)).attempt("update_todos", changes=[change])
        is_refused = result.get("isError") and result["_meta"]["duebook"]["error"]["code"] == "too_much_text"
        expect(is_refused or result.get("structuredContent", {}).get("total"), result)
        what = f"{name} by `where` on {todos:,} todos with notes of {_NOTES_CHARACTERS:,} characters"
        outcome = " (refused, as over the limit on text)" if is_refused else ""
        yield memory_under(f"Memory a worker: {what}{outcome}", max(samples), 400e6)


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
