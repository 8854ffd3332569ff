"""`duebook dev` and `duebook token`."""

import re
import signal
import socket

import httpx
import jwt
import pytest

from duebook import __version__
from duebook.settings import DEFAULT_PORT
from tests.support import free_port, wait_until
from tests.support.postgres import is_running, postgres_processes, signal_all
from tests.web.journey import TerminalMailbox
from tests.web.visitor import Visitor


def titles(user):
    return [task["title"] for task in user.call("list_todos").tasks]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_todos_and_tokens_outlive_a_restart(cli, stop):
    with cli.serving("dev") as dev:
        me = cli.user(dev)
        me.call("add_todo", title="Water the ferns")
        dev.send_signal(stop)
        dev.wait()
        assert "Traceback" not in dev.output()
        if stop != signal.SIGKILL:
            assert not is_running(cli.data)
    with cli.serving("dev", port=dev.port):
        assert titles(me) == ["Water the ferns"]


def test_the_printed_link_leads_a_newcomer_to_their_todos_once(cli, browser, page):
    with cli.serving("dev") as dev:
        cli.user(dev).call("add_todo", title="Water the ferns")
        assert f"{dev.url}/mcp" in dev.output()
        assert f"env DUEBOOK_DATA_DIR={cli.data} {cli.program} stdio" in dev.output()
        (link,) = re.findall(r"\S+/auth/confirm\S+", dev.output())
        page.goto(link)
        page.get_by_role("button").click()
        page.wait_for_url(f"{dev.url}/app")
        page.get_by_text("Water the ferns").wait_for()

        with browser.new_context() as another_browser:
            latecomer = another_browser.new_page()
            latecomer.goto(link)
            latecomer.get_by_role("button").click()
            latecomer.get_by_text("That link has expired or was already used.").wait_for()


def test_it_outlives_a_killed_postgres(cli):
    with cli.serving("dev") as dev:
        me = cli.user(dev)
        me.call("add_todo", title="Water the ferns")
        signal_all(postgres_processes(cli.data), signal.SIGKILL)
        wait_until(lambda: '"tasks"' in me.post("tools/call", {"name": "list_todos", "arguments": {}}).text)
        assert titles(me) == ["Water the ferns"]


def test_a_production_env_file_sets_only_what_is_harmless(cli):
    (cli.folder / ".env").write_text(
        f"PUBLIC_URL=https://todo.example.test\nDATABASE_URL=postgresql://nobody@127.0.0.1:{free_port()}/none\n"
        "SUPABASE_URL=not-even-a-url\nSUPABASE_ISSUER=not-even-a-url\nSUPABASE_AUTH_URL=not-even-a-url\n"
        f"DUEBOOK_HOST=0.0.0.0\nDUEBOOK_REDIS_URL=redis://127.0.0.1:{free_port()}\n"
        "DUEBOOK_RATE_LIMIT=3/hour\nDUEBOOK_ALLOWED_ORIGINS=https://friend.example.test\n"
    )
    with cli.serving("dev") as dev:
        metadata = httpx.get(f"{dev.url}/.well-known/oauth-protected-resource").json()
        assert (metadata["resource"], metadata["authorization_servers"]) == (f"{dev.url}/mcp", [dev.url])
        origin = {"Origin": "https://friend.example.test", "Access-Control-Request-Method": "POST"}
        assert httpx.options(f"{dev.url}/mcp", headers=origin).is_success
        me = cli.user(dev)
        calls = [me.post("tools/call", {"name": "list_todos", "arguments": {}}) for _ in range(4)]
        assert ['"tasks"' in call.text for call in calls] == [True, True, True, False]


def test_behind_a_tunnel_tokens_are_for_the_public_address(cli):
    with cli.serving("dev", "--public-url", "https://tunnel.example.test/") as dev:
        assert "https://tunnel.example.test/auth/confirm?" in dev.output()
        tokens = cli.run("token", "ada@example.com", "Bob@example.com").stdout.splitlines()
        claims = [jwt.decode(token, options={"verify_signature": False}) for token in tokens]
        assert [each["email"] for each in claims] == ["ada@example.com", "bob@example.com"]
        assert all("https://tunnel.example.test/mcp" in each["aud"] for each in claims)
        assert titles(cli.user(dev)) == []

        account = {"email": "new@example.com", "password": "correct horse battery"}
        assert "access_token" not in httpx.post(f"{dev.url}/auth/v1/signup", json=account).json()
        assert "Email to new@example.com" in dev.output()


def test_a_tunnel_that_passes_for_this_machine_lets_no_stranger_sign_up(cli):
    """These requests are what such a tunnel sends: a loopback Host, and no header that gives it away."""
    account = {"email": "new@example.com", "password": "correct horse battery"}
    with cli.serving("dev") as dev, Visitor(dev) as stranger:
        del stranger.headers["X-Forwarded-For"]
        assert "access_token" not in stranger.post("/auth/v1/signup", json=account).json()
        assert stranger.post("/auth/v1/token?grant_type=password", json=account).status_code == 400
        waiting = stranger.submit_and_follow("/sign-up", **account)
        assert stranger.submit("/sign-in", **account).status_code == 400
        assert stranger.get("/account").status_code == 303

        mail = TerminalMailbox(dev).next_for(account["email"])
        assert mail.code not in waiting.text
        assert stranger.press(waiting, code=mail.code).headers["location"] == "/first-password"


def test_the_default_port_is_not_cursors_callback(cli):
    assert DEFAULT_PORT != 8787 and f"or {DEFAULT_PORT}." in cli.run("dev", "--help").stdout


def test_a_second_dev_on_the_same_data_leaves_the_first_alone(cli):
    with cli.serving("dev") as dev:
        assert "already running" in cli.refused("dev", "--port", str(free_port()))
        assert titles(cli.user(dev)) == []


def test_each_mistake_is_one_clear_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}: Address already in use" in cli.refused("dev", "--port", port)
    assert "--public-url must be https://" in cli.refused("dev", "--public-url", "http://tunnel.example.test")
    assert "PORT" in cli.refused("dev", PORT="eighty")
    assert "not an email address" in cli.refused("token", "ada@example.com", "bob")
    assert not cli.data.exists()
    assert "duebook dev" in cli.refused("token", "ada@example.com")
    (cli.folder / "file").touch()
    assert "DUEBOOK_DATA_DIR" in cli.refused("dev", "--port", "0", DUEBOOK_DATA_DIR="file/data")


def test_help_and_version_import_nothing_heavy(cli):
    assert cli.run("--version").stdout == f"duebook {__version__}\n"
    done = cli.run("-h", PYTHONPROFILEIMPORTTIME="1")
    assert "stdio" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"mcp", "pydantic", "psycopg", "fastapi", "httpx", "uvicorn"}
