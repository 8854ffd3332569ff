"""Fifty agents work through one graph of todos on two replicas."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from functools import partial
from itertools import count

import httpx
import pytest

from duebook.app import create_app
from duebook.network.listening import listen, uvicorn_options
from tests.operations.services import without_time_limits
from tests.support.calls import find, race
from tests.support.stack import serving
from tests.support.user import User

TODOS, AGENTS, DYING = 500, 50, 5


@pytest.fixture
def stack(run_stack):
    with run_stack(duebook_rate_limit="1000000/minute") as running, without_time_limits(running):
        yield running


@pytest.fixture
def replicas(stack, clock):
    with ExitStack() as running:
        urls = []
        for _ in range(2):
            listener = running.enter_context(listen("127.0.0.1", 0))
            urls.append(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")
            running.enter_context(
                serving(create_app(stack.settings, clock), listener, **uvicorn_options(stack.settings))
            )
        yield urls


def save_graph(user, chance):
    """Each todo's blockers, by id. The plan's order is no order of the graph, so taking the first would not do."""
    ids = {}
    titles = [f"Task {number}" for number in range(TODOS)]
    in_plan = chance.sample(titles, TODOS)
    for first in range(0, TODOS, 50):
        added = user.call(
            "add_todos", todos=[{"title": title, "list": "Plan"} for title in in_plan[first : first + 50]]
        )
        ids |= {todo["title"]: todo["id"] for todo in added.tasks}
    blockers = {
        ids[title]: [ids[each] for each in chance.sample(titles[:number], min(number, chance.randint(0, 3)))]
        for number, title in enumerate(titles)
    }
    changes = [{"id": todo, "blocked_by": waits_for} for todo, waits_for in blockers.items() if waits_for]
    for first in range(0, len(changes), 200):
        user.call("update_todos", changes=changes[first : first + 200])
    return blockers


@pytest.mark.timeout(900)
def test_each_todo_is_done_exactly_once_and_never_before_its_blockers(stack, replicas, clock):
    user = stack.new_user(timezone="UTC")
    blockers = save_graph(user, random.Random(0))
    finished, done_by, completions = set(), Counter(), count(1)

    def claim(http, number, minutes):
        agent = User(http, replicas[number % 2], user.token)
        claimed = agent.call("claim_todo", agent=f"agent-{number}", list="Plan", minutes=minutes).tasks
        todo = claimed[0]["id"] if claimed else None
        assert not todo or finished >= set(blockers[todo]), "given out before its blockers were done"
        return agent, todo

    # The dying ask for a shorter claim, so that moving the clock ends only theirs.
    with httpx.Client(timeout=None) as http:
        abandoned = {todo for _, todo in race([partial(claim, http, number, 60) for number in range(DYING)])}

    def work(number):
        with httpx.Client(timeout=None) as http:
            while len(finished) < TODOS:
                agent, todo = claim(http, number, 600)
                if not todo:
                    time.sleep(0.3)
                    continue
                done_by[todo] += 1
                finished.add(todo)
                assert agent.call("complete_todo", id=todo, comment=f"agent-{number}").data["change"]
                if next(completions) == AGENTS:
                    assert not abandoned & finished, "given out while another agent held it"
                    clock.advance(minutes=61)

    with ThreadPoolExecutor(AGENTS) as threads:
        agents = [threads.submit(work, number) for number in range(DYING, AGENTS)]
        try:
            for agent in as_completed(agents):
                agent.result()
        finally:
            finished.update(blockers)  # after a failure, the others must end too
    assert done_by == dict.fromkeys(blockers, 1) and len(abandoned - {None}) == DYING
    assert find(user, status="open") == [] and user.sql("select count(*) from duebook.comments") == [(TODOS,)]
