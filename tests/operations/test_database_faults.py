"""With Postgres down, frozen or slow, a call gets an error that says to retry, and the server recovers by itself."""

import asyncio
import math
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from duebook.db import batching, connection, database, runner
from duebook.domain.caller import AssistantCaller
from tests.mcp.wire import ERAS, http, post, request
from tests.operations.services import frozen, holding_up, pgbouncer
from tests.support import run_async
from tests.support.postgres import database_of
from tests.web.visitor import Visitor


def assert_all_say_to_retry(stack, user, visitor):
    for version in ERAS:
        assert post(stack, *request(user.token, "tools/list", version=version)).headers["retry-after"] == "3"
    listing = post(stack, *request(user.token, "tools/list"))
    page = visitor.get("/account")
    assert (listing.status_code, page.status_code, http.get(f"{stack.url}/readyz").status_code) == (503, 503, 503)
    assert "duebook-access" in visitor.cookies
    assert http.get(f"{stack.url}/healthz").status_code == 200

    resource = post(stack, *request(user.token, "resources/read", {"uri": "duebook://agenda"}))
    texts = [user.refused("list_todos"), user.refused("add_todo", title="Meanwhile"), listing.text, resource.text]
    assert all("Try again in a few seconds" in text for text in texts)
    for text in (*texts, page.text):
        assert not any(detail in text for detail in ("duebook_server", "psycopg", database_of(stack.server_url)))


def assert_recovers(stack, user):
    assert [task["title"] for task in user.call("list_todos").tasks] == ["Before"]
    assert http.get(f"{stack.url}/readyz").status_code == 200


@pytest.fixture
def user(own_stack):
    user = own_stack.new_user()
    user.call("add_todo", title="Before")
    return user


@pytest.mark.parametrize("how", ["stopped", "killed"])
def test_postgres_down(own_postgres, own_stack, user, how):
    visitor = Visitor(own_stack).sign_in(user.email)
    own_postgres.cluster.stop() if how == "stopped" else own_postgres.kill()
    assert_all_say_to_retry(own_stack, user, visitor)
    own_postgres.wait_until_ready()
    assert_recovers(own_stack, user)


def test_a_restart_between_calls_goes_unnoticed(own_postgres, own_stack, user):
    own_postgres.cluster.stop()
    own_postgres.wait_until_ready()
    assert_recovers(own_stack, user)


def test_postgres_frozen(own_postgres, own_stack, user, monkeypatch):
    visitor = Visitor(own_stack).sign_in(user.email)
    with ThreadPoolExecutor(3) as threads:
        with holding_up(own_stack, "duebook.todos") as until_stuck:
            calls = [threads.submit(user.call, "list_todos") for _ in range(3)]
            until_stuck(3)
        assert all(call.result() for call in calls)  # which leaves three connections in the pool

    with monkeypatch.context() as shorter, frozen(own_postgres.processes):
        shorter.setattr(runner, "ANSWER_SECONDS", 0.2)
        shorter.setattr(database, "ANSWER_SECONDS", 0.2)
        shorter.setattr(connection, "_CONNECT_SECONDS", 0.1)
        shorter.setattr(database, "_PING_SECONDS", 0.1)
        assert "nothing was changed" in user.refused("list_todos")
        # Only the first call may wait for an answer: its failure retires the other connections.
        shorter.setattr(runner, "ANSWER_SECONDS", 3600)
        assert_all_say_to_retry(own_stack, user, visitor)
    assert_recovers(own_stack, user)


def test_a_write_whose_outcome_is_unknown_says_so(own_postgres, own_stack, user):
    with ThreadPoolExecutor(1) as thread, holding_up(own_stack, "duebook.changes") as until_stuck:
        adding = thread.submit(user.refused, "add_todo", title="In flight")
        until_stuck(1)
        own_postgres.kill()
    assert "Look at list_changes" in adding.result()


@pytest.mark.parametrize("timeout", ["lock_timeout", "statement_timeout"])
def test_a_statement_that_waits_too_long_changes_nothing(own_stack, user, timeout):
    def reconnect_after(alteration):
        with psycopg.connect(own_stack.superuser_url, autocommit=True) as admin:
            admin.execute(f"alter role duebook_server in database {admin.info.dbname} {alteration}")
            admin.execute(
                "select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = 'duebook_server'"
            )

    reconnect_after(f"set {timeout} = '300ms'")
    with holding_up(own_stack, "duebook.changes"):
        one = user.refused("add_todo", title="One")
        several = user.refused("add_todos", todos=[{"title": "Two", "list": "New"}, {"title": "Three"}])
    assert all("nothing was changed. Try again" in text for text in (one, several))
    reconnect_after(f"reset {timeout}")  # a slow machine may need longer for a connection's first statement
    assert_recovers(own_stack, user)


def test_through_a_pooler_the_timeouts_hold_and_no_user_lingers(own_stack, user, tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "_BUSY_SECONDS", math.inf)
    another = own_stack.new_user()

    async def visit(url):
        async with database.Database(url) as pooled:
            for callers in ([user], [user, another]):  # alone, and on a batch
                repositories = (pooled.repository(AssistantCaller(each.id, each.session_id)) for each in callers)
                await asyncio.gather(*(repository.confirm_session() for repository in repositories))

    with pgbouncer(tmp_path, own_stack.server_url) as url:
        run_async(visit(url))
        with psycopg.connect(url, prepare_threshold=None) as next_client:
            names = ["statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout", "timezone", "role"]
            values = [next_client.execute("select current_setting(%s)", [name]).fetchone()[0] for name in names]
            assert values == ["10s", "5s", "30s", "UTC", "none"]
            assert not next_client.execute("select current_setting('request.jwt.claims', true)").fetchone()[0]
