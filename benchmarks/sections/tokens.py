"""How much of a model's context the tools and their replies take."""

from benchmarks.bench import Bench
from benchmarks.client import Assistant
from benchmarks.results import Findings, Goal
from benchmarks.seed import Crowd
from harness.tokens import spendings


def measure(bench: Bench) -> Findings:
    with bench.serve(bench.new_database(Crowd(users=1, todos=0, open=0))) as server:
        user = Assistant(server.port, bench.account(1))
        for spent in spendings(lambda method, params: user.rpc(method, **params)):
            yield Goal(
                f"Tokens: {spent.what}, against Todoist",
                f"{round(spent.tokens, 1):,g}",
                f"at most {spent.budget:,}",
                spent.tokens <= spent.budget,
                f"{spent.todoist:,}",
                f"{spent.todoist / spent.tokens:.1f}x less",
            )
