"""With Auth down or frozen, nobody is signed out: known keys keep working, and the rest is told to retry."""

from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import psutil
import pytest

from duebook import app
from duebook.auth import signing_keys
from duebook.db.migrations import LOGIN_ROLE
from duebook.local.postgres import local_postgres
from duebook.network.listening import listen, uvicorn_options
from duebook.settings import Settings
from tests.mcp.wire import post, tool_call
from tests.operations.services import frozen
from tests.support import wait_until
from tests.support.stack import serving
from tests.web.visitor import Visitor


@contextmanager
def replica(auth, postgres):
    """A server that has not yet fetched Auth's keys."""
    settings = Settings(
        _env_file=None, public_url=auth.url, supabase_url=auth.url, database_url=postgres.url(LOGIN_ROLE)
    )
    with listen("127.0.0.1", 0) as listener, serving(app.create_app(settings), listener, **uvicorn_options(settings)):
        yield SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}")


@pytest.fixture(autouse=True)
def shorter_waits(monkeypatch):
    monkeypatch.setattr(signing_keys, "FETCH_TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(signing_keys, "COOL_DOWN_SECONDS", 0.1)
    monkeypatch.setattr(app, "_AUTH_TIMEOUT", httpx.Timeout(1))


def test_auth_frozen_then_down_then_back(cli):
    def status(server):
        return post(server, *call).status_code

    def assert_nobody_is_signed_out(cold):
        assert status(warm) == 200
        refusal = post(cold, *call)
        assert (refusal.status_code, refusal.headers["retry-after"]) == (503, "3")
        assert "Try again" in refusal.text and auth.url not in refusal.text
        signing_in = Visitor(warm).submit("/sign-in", email="me@example.com", password="any password")
        assert signing_in.status_code == 503 and "Try again" in signing_in.text

    # `duebook dev` plays Auth, as a process that can be stopped.
    with local_postgres(cli.data) as postgres, cli.serving("dev") as auth, replica(auth, postgres) as warm:
        call = tool_call(cli.user(auth).token, "list_todos")
        wait_until(lambda: status(warm) == 200)

        with replica(auth, postgres) as cold:
            with frozen([psutil.Process(auth.pid)]):
                assert_nobody_is_signed_out(cold)
            assert wait_until(lambda: (seen := status(cold)) != 503 and seen) == 200

        with replica(auth, postgres) as cold:
            auth.kill()
            auth.wait()
            assert_nobody_is_signed_out(cold)
            with cli.serving("dev", port=auth.port):
                assert wait_until(lambda: (seen := status(cold)) != 503 and seen) == 200
