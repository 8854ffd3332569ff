"""Fifty agents work through one graph of todos on two replicas."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack

import httpx
import pytest

from duebook.app import create_app
from duebook.network.listening import listen, uvicorn_options
from tests.support.calls import find
from tests.support.stack import serving
from tests.support.user import User

TODOS, AGENTS, DYING = 500, 50, 5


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


@pytest.mark.slow
def test_each_todo_is_done_exactly_once_and_never_before_its_blockers(new_user, replicas, clock):
    user = new_user(timezone="UTC")
    blockers = save_graph(user, random.Random(0))
    finished, done_by, abandoned = set(), Counter(), []

    def work(number):
        with httpx.Client(timeout=60) as http:
            agent, label = User(http, replicas[number % 2], user.token), f"agent-{number}"
            while len(finished) < TODOS:
                # The dying ask for a short claim, so that moving the clock ends only theirs.
                claimed = agent.call("claim_todo", agent=label, list="Plan", minutes=1 if number < DYING else 600).tasks
                if not claimed:
                    time.sleep(0.3)
                    continue
                todo = claimed[0]["id"]
                assert finished >= set(blockers[todo]), "given out before its blockers were done"
                if number < DYING:
                    abandoned.append(todo)
                    if len(abandoned) == DYING:
                        clock.advance(minutes=2)
                    return
                done_by[todo] += 1
                finished.add(todo)
                assert agent.call("complete_todo", id=todo, comment=label).data["change"]

    with ThreadPoolExecutor(AGENTS) as threads:
        agents = [threads.submit(work, number) for number in range(AGENTS)]
        try:
            for agent in as_completed(agents):
                agent.result()
        finally:
            finished.update(blockers)  # after a failure, the others must end too
    assert done_by == dict.fromkeys(blockers, 1) and len(abandoned) == DYING
    assert find(user, status="open") == [] and user.sql("select count(*) from duebook.comments") == [(TODOS,)]
