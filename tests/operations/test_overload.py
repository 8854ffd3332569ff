"""One user's flood does not starve another, and what cannot be served is refused instead of queued."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from duebook.db import batching, pool
from tests.operations.services import holding_up, wait_until_stuck, without_time_limits
from tests.support import wait_until
from tests.support.calls import share

BUSY = "nothing was changed. Try again"


@pytest.fixture(scope="module")
def small(run_stack):
    with run_stack(duebook_pool_size=6) as running, without_time_limits(running):
        yield running


def outcome(user, tool, **arguments):
    result = user.rpc("tools/call", {"name": tool, "arguments": arguments})
    return result["content"][0]["text"] if result.get("isError") else "done"


def finished(calls):
    return [call.result() for call in calls if call.done()]


def test_a_flood_of_slow_calls_holds_only_its_share(small, monkeypatch):
    monkeypatch.setattr(pool, "_MOST_WAITING_PER_USER", 10)
    flooder, other = small.new_user("UTC"), small.new_user("UTC")
    flooder.call("save_list", list="Work")  # a second save to one list would not wait, but try again and again
    with ThreadPoolExecutor(30) as threads:
        with closing(psycopg.connect(small.superuser_url)) as blocker:
            # Each of the flooder's saves is now slow.
            for row in flooder.sql("select id from duebook.lists"):
                blocker.execute("select from duebook.lists where id = %s for update", row)
            flood = []
            for number, name in enumerate(["Inbox", "Work"] * 15):
                flood.append(threads.submit(outcome, flooder, "add_todo", title=f"Flood {number}", list=name))
                if number < 2:  # a call queues again between its read and its save, and a full queue would refuse it
                    wait_until_stuck(blocker, len(flood))
            wait_until(lambda: len(finished(flood)) >= 18)

            assert other.call("add_todo", title="Unhindered").tasks
            assert len(finished(flood)) == 18  # two hold a connection, and ten wait for one
            assert all(BUSY in text for text in finished(flood))
            monkeypatch.undo()  # so that the twelve may queue again
        assert [call.result() for call in flood].count("done") == 12
    assert flooder.call("list_todos").data["total"] == 12


def test_those_who_wait_for_a_list_hold_up_nobody_else(small):
    owner, stranger, *members = (small.new_user("UTC") for _ in range(14))
    for member in members:
        share(owner, "Home", member)
    ((home,),) = owner.sql("select id from duebook.lists where not inbox")
    with ThreadPoolExecutor(len(members)) as threads:
        with closing(psycopg.connect(small.superuser_url)) as blocker:
            # As if a long change of that list were running, and another of the owner's settings.
            for lock in (f"duebook list {home}", f"duebook user {owner.id}"):
                blocker.execute("select pg_advisory_lock(hashtextextended(%s, 0))", [lock])
            waiting = [threads.submit(outcome, member, "add_todo", title="Ours", list="Home") for member in members]
            assert [outcome(user, "add_todo", title="Own") for user in (stranger, *members)] == ["done"] * 13
            assert outcome(owner, "list_todos") == "done" and not finished(waiting)
        assert [call.result() for call in waiting] == ["done"] * 12


@pytest.fixture
def short_queue(run_stack, monkeypatch):
    monkeypatch.setattr(pool, "_MOST_WAITING", 3)
    monkeypatch.setattr(batching, "_MOST_ITEMS", 1)  # a batch waits as one call
    with run_stack(duebook_pool_size=6) as running, without_time_limits(running):
        yield running


def test_overload_is_shed_and_waiting_ends(short_queue, monkeypatch):
    small = short_queue
    users = [small.new_user("UTC") for _ in range(14)]
    with ThreadPoolExecutor(len(users)) as threads:
        with holding_up(small, "duebook.todos") as until_stuck:
            running = []
            for user in users[:6]:  # one by one, as a call also waits while its connection is made
                running.append(threads.submit(outcome, user, "list_todos"))
                until_stuck(len(running))
            with monkeypatch.context() as shorter:
                shorter.setattr(pool, "_WAIT_SECONDS", 0.1)
                assert BUSY in outcome(users[6], "list_todos")

            excess = [threads.submit(outcome, user, "list_todos") for user in users[6:]]
            wait_until(lambda: len(finished(excess)) >= 5)
            assert all(BUSY in text for text in finished(excess))
        assert [call.result() for call in running + excess].count("done") == 9
    assert all(outcome(user, "list_todos") == "done" for user in users)
