"""Requests of one batch get what each would have got alone."""

import asyncio
import math
import random
from contextlib import asynccontextmanager, closing, nullcontext

import psycopg
import pytest

from duebook.db import batching
from duebook.db.database import Database
from duebook.domain.caller import AssistantCaller
from duebook.domain.errors import SessionEnded
from duebook.mcp_server.catalogue import call_tool
from duebook.mcp_server.context import ToolContext
from harness.delay_proxy import delay_proxy
from tests.operations.services import holding_up, pgbouncer
from tests.support import run_async
from tests.support.calls import add, find, share, titles

ZONES = ("Pacific/Kiritimati", "Pacific/Pago_Pago", "Europe/Berlin", "Asia/Tokyo")


@pytest.fixture
def users(new_user):
    return [new_user(zone) for zone in ZONES]


@pytest.fixture(autouse=True)
def busy(monkeypatch):
    monkeypatch.setattr(batching, "_BUSY_SECONDS", math.inf)


@pytest.fixture
def unhurried(monkeypatch):
    """So that a slow machine does not split the batches."""
    monkeypatch.setattr(batching, "_TIMEOUT", "10s")


@asynccontextmanager
async def worker(url, clock):
    """Gives a function that starts a call. Those started together are ready in the same turn of the event loop."""
    async with Database(url, clock=clock) as database:
        await database.purge()

        async def answer(user, tool, arguments):
            context = ToolContext(
                database.repository(AssistantCaller(user.id, user.session_id)), "https://todo.example.test"
            )
            result = await call_tool(tool, arguments, context)
            return result.get("structuredContent") or result["content"][0]["text"]

        yield lambda user, tool, **arguments: asyncio.create_task(answer(user, tool, arguments))


def together(url, clock, calls):
    async def run():
        async with worker(url, clock) as start:
            started = [start(user, tool, **arguments) for user, tool, arguments in calls]
            return await asyncio.gather(*started, return_exceptions=True)

    return run_async(run())


def adds(users, **fields):
    return [(user, "add_todo", {"title": f"Of {user.email}", **fields}) for user in users]


def test_on_a_busy_worker_several_users_take_the_round_trips_of_one(stack, clock, users, unhurried, monkeypatch):
    async def trips(proxy, tool, **arguments):
        async with worker(proxy.url, clock) as start:
            await asyncio.gather(*(start(users[0], "list_todos") for _ in range(20)))  # opens the connections
            before = proxy.round_trips
            await asyncio.gather(*(start(user, tool, **arguments) for user in users))
            return proxy.round_trips - before

    with delay_proxy(stack.server_url, 0.002) as proxy:
        assert run_async(trips(proxy, "add_todo", title="Milk")) == 2
        assert run_async(trips(proxy, "list_todos")) == 1
        monkeypatch.setattr(batching, "_BUSY_SECONDS", 0)
        assert run_async(trips(proxy, "list_todos")) >= len(users)
    assert [titles(user) for user in users] == [["Milk"]] * len(users)


@pytest.mark.parametrize("through_a_pooler", [False, True])
def test_each_is_answered_as_if_alone(stack, clock, users, unhurried, tmp_path, through_a_pooler):
    dice = random.Random(7)
    reads = [("list_todos", {}), ("get_agenda", {"review": True}), ("list_lists", {}), ("list_changes", {})]
    with pgbouncer(tmp_path, stack.server_url) if through_a_pooler else nullcontext(stack.server_url) as url:
        for user, reply in zip(users, together(url, clock, adds(users, due="tomorrowT09:00")), strict=True):
            assert reply["tasks"] == find(user, due_from="tomorrow", due_to="tomorrow")
            assert user.sql("select distinct author_id::text from duebook.changes") == [(user.id,)]
        calls = [(dice.choice(users), *dice.choice(reads)) for _ in range(24)]
        assert together(url, clock, calls) == [user.call(tool, **arguments).data for user, tool, arguments in calls]


def test_a_failed_batch_puts_no_text_in_the_log_of_postgres(postgres, stack, clock, users, unhurried):
    with psycopg.connect(stack.superuser_url) as admin:
        admin.execute("delete from auth.sessions where user_id = %s", [users[1].id])
    title = "It's \\ $1 %s {} unlogged"
    first, *_ = together(stack.server_url, clock, adds(users, title=title))
    log = (postgres.cluster.folder / "postgres.log").read_text()
    assert first["tasks"][0]["title"] == title and "session has ended" in log and "unlogged" not in log
    assert [
        reply["tasks"][0]["title"] for reply in together(stack.server_url, clock, adds(users[2:], title=title * 2))
    ] == [title * 2] * 2


def test_a_newcomer_inherits_nothing_from_the_user_before(stack, clock, users, new_user, unhurried):
    users[0].call("add_todo", title="Secret")
    _, reply = together(stack.server_url, clock, [(user, "list_todos", {}) for user in (users[0], new_user())])
    assert (reply["tasks"], reply["timezone"]) == ([], "UTC")


def test_an_ended_session_fails_by_itself(stack, clock, users, unhurried):
    with psycopg.connect(stack.superuser_url) as admin:
        admin.execute("delete from auth.sessions where user_id = %s", [users[1].id])
    first, ended, *others = together(stack.server_url, clock, adds(users))
    assert isinstance(ended, SessionEnded)
    assert [reply["tasks"] for reply in (first, *others)] == [find(user) for user in (users[0], *users[2:])]


def test_members_who_write_to_one_list_each_add_once(stack, clock, users, unhurried):
    owner, member, *strangers = users
    share(owner, "Home", member)
    replies = together(stack.server_url, clock, adds([strangers[0], owner, member, strangers[1]], list="Home"))
    assert [reply["total"] for reply in replies] == [1] * 4
    assert sorted(titles(owner)) == sorted(f"Of {user.email}" for user in (owner, member))
    assert [len(titles(stranger)) for stranger in strangers] == [1, 1]


def test_a_refusal_at_the_commit_is_its_authors_alone(run_stack, clock, unhurried):
    with run_stack() as stack, psycopg.connect(stack.superuser_url, autocommit=True) as admin:
        users = [stack.new_user("UTC") for _ in range(3)]
        admin.execute(f"""
            create function refuse() returns trigger language plpgsql
            as $$ begin raise 'No.' using errcode = 'DB422'; end $$;
            create constraint trigger late after insert on duebook.todos initially deferred
            for each row when (new.added_by = '{users[1].id}') execute function public.refuse()""")
        first, refused, last = together(stack.server_url, clock, adds(users))
        assert (first["tasks"], refused, last["tasks"]) == (find(users[0]), "No.", find(users[2]))


def test_one_users_new_zone_does_not_make_anothers_past_time_ring(stack, clock, users, unhurried):
    mover, other = users[:2]
    todo = add(other, "Call", due="+2h")
    calls = [
        (mover, "update_settings", {"timezone": "UTC"}),
        (other, "update_todos", {"changes": [{"id": todo, "due": "yesterdayT09:00"}]}),
    ]
    assert all(reply["change"] for reply in together(stack.server_url, clock, calls))
    with psycopg.connect(stack.superuser_url) as admin:
        assert admin.execute("select from duebook.reminders where todo_id = %s", [todo]).rowcount == 0


def test_one_who_is_held_up_holds_up_nobody_else(stack, clock, users):
    ((inbox,),) = users[0].sql("select id from duebook.lists")

    async def run(blocker):
        async with worker(stack.server_url, clock) as start:
            # Loading is quick, so the saves are batched too.
            stuck, *others = (start(user, "add_todo", title="Milk") for user in users)
            await asyncio.gather(*others)
            assert not stuck.done()
            blocker.rollback()
            await stuck

    with closing(psycopg.connect(stack.superuser_url)) as blocker:
        blocker.execute("select from duebook.lists where id = %s for update", [inbox])
        run_async(run(blocker))
    assert [titles(user) for user in users] == [["Milk"]] * len(users)


def test_a_caller_who_gives_up_leaves_the_others_their_answers(stack, clock, users, unhurried):
    async def run():
        async with worker(stack.server_url, clock) as start:
            impatient, *others = [start(user, "list_todos") for user in users]
            await asyncio.sleep(0)
            impatient.cancel()
            return await asyncio.gather(*others)

    assert [reply["timezone"] for reply in run_async(run())] == list(ZONES[1:])


def test_a_lost_connection_leaves_only_the_writers_in_doubt(stack, clock, users, unhurried):
    writer, reader = users[:2]

    async def run(until_stuck):
        async with Database(stack.server_url, clock=clock) as database:
            runners = [
                database.repository(AssistantCaller(user.id, user.session_id))._runner for user in (writer, reader)
            ]
            both = asyncio.gather(runners[0].run(writes=True), runners[1].run(), return_exceptions=True)
            await asyncio.to_thread(until_stuck, 1)
            with psycopg.connect(stack.superuser_url) as admin:
                admin.execute("select pg_terminate_backend(pid) from pg_locks where not granted")
            return await both

    with holding_up(stack, "duebook.session_audiences") as until_stuck:
        assert [error.code for error in run_async(run(until_stuck))] == ["outcome_unknown", "unavailable"]
