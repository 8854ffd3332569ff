"""Whether a call, or deleting an account, costs more with ten times the users."""

import asyncio
import time
from contextlib import ExitStack
from dataclasses import replace
from statistics import median

from benchmarks.bench import Bench
from benchmarks.client import MODERN
from benchmarks.cost import Work, measure_costs
from benchmarks.load import CALLS, Load
from benchmarks.results import Findings, within
from benchmarks.seed import USUAL_CROWD, Crowd, user_id
from duebook.db.database import Database
from duebook.domain.caller import AssistantCaller
from duebook.domain.errors import SessionEnded
from duebook.services.delete_account import delete_account
from harness.checks import WrongReply

_LEAVERS = Crowd(users=9, todos=30, open=20, first=5_000)


def measure(bench: Bench) -> Findings:
    few = replace(USUAL_CROWD, users=bench.scaled(USUAL_CROWD.users))
    many = replace(few, users=few.users * 10)
    with ExitStack() as stack:
        works: dict[tuple[str, Crowd], Work] = {}
        databases = {crowd: bench.new_database(crowd, _LEAVERS) for crowd in (few, many)}
        for crowd, database_url in databases.items():
            server = stack.enter_context(bench.serve(database_url))
            load = Load(server.port, bench.accounts(crowd))
            load.mixed(many.users, [MODERN])
            works |= {(tool, crowd): Work(server, load, call, MODERN, calls=400) for tool, call in CALLS.items()}
        costs = measure_costs(bench, works)
    for tool in CALLS:
        name = f"Server plus Postgres CPU with {many.users:,} users, against {few.users:,}: `{tool}`"
        yield within(name, costs[tool, many].total, costs[tool, few].total, 1.3)
    seconds = {crowd: asyncio.run(_deleting(database_url)) for crowd, database_url in databases.items()}
    others = f"{many.users * many.todos:,} other todos, against {few.users * few.todos:,}"
    yield within(f"Deleting an account of {_LEAVERS.todos} todos beside {others}", seconds[many], seconds[few], 2)


async def _deleting(database_url: str) -> float:
    """Through the service that the account page calls, as these databases have no Auth server to sign in with."""
    times = []
    async with Database(database_url, pool_size=1) as database:
        for user in map(user_id, _LEAVERS.numbers):
            caller, started = AssistantCaller(user, user), time.perf_counter()
            await delete_account(database.repository(caller))
            times.append(time.perf_counter() - started)
            try:
                await database.repository(caller).confirm_session()
            except SessionEnded:
                continue
            raise WrongReply("The account is still there.")
    return median(times)
