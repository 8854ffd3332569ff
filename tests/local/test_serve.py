"""`duebook serve`, on the test stack's database and Auth."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from duebook import __version__
from tests.support import free_port, wait_until
from tests.support.user import User


@pytest.fixture
def production(stack):
    return {"PUBLIC_URL": stack.url, "SUPABASE_URL": stack.url, "DATABASE_URL": stack.server_url}


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_lets_a_call_in_flight_finish(cli, stack, new_user, production, workers):
    with cli.serving("serve", "--workers", workers, **production) as server, ThreadPoolExecutor(1) as thread:
        user = User(httpx.Client(timeout=60), f"{server.url}/mcp", new_user().token)
        user.call("list_todos")
        with psycopg.connect(stack.superuser_url) as blocker:
            blocker.execute("lock table auth.sessions")
            adding = thread.submit(user.call, "add_todo", title="In flight")
            wait_until(lambda: blocker.execute("select from pg_locks where not granted").rowcount)
            server.terminate()
            time.sleep(1)  # the parent of several workers looks for signals twice a second
            assert server.poll() is None
        assert adding.result().tasks[0]["title"] == "In flight"
        assert server.wait(30) == 0
        assert "Traceback" not in server.output()


def test_the_first_line_gives_the_version_and_the_address(cli, stack, production):
    with cli.serving("serve", **production, DUEBOOK_HOST="127.0.0.1") as server:
        line = json.loads(server.output().splitlines()[0])
    expected = {"event": "starting", "version": __version__, "host": "127.0.0.1", "port": server.port, "url": stack.url}
    assert expected.items() <= line.items()


@pytest.mark.parametrize("role", ["admin_url", "superuser_url"])
def test_a_role_that_bypasses_row_level_security_is_refused(cli, stack, production, role):
    settings = production | {"DATABASE_URL": getattr(stack, role), "PORT": str(free_port())}
    assert "row-level security" in cli.refused("serve", "--workers", "2", **settings)


def test_mistakes_in_the_settings_are_named_at_start(cli, stack, production):
    line = cli.refused("serve", PUBLIC_URL="http://todo.example.test", DUEBOOK_RATE_LIMIT="lots")
    assert all(name in line for name in ("PUBLIC_URL must", "DATABASE_URL is not set", "DUEBOOK_RATE_LIMIT must"))
    assert "already in use" in cli.refused("serve", **production, PORT=str(stack.settings.port))


def test_a_wrong_password_stops_the_start_and_is_not_printed(cli, stack, production):
    login = stack.server_url.replace("@", "mistyped@")
    done = cli.run("serve", check=False, **production | {"DATABASE_URL": login})
    assert done.returncode == 1
    assert "DATABASE_URL" in done.stderr and "password authentication failed" in done.stderr
    assert "mistyped" not in done.stderr
