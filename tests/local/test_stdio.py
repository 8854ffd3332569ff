"""`duebook stdio`, through the official client."""

import asyncio
import json
import signal
import subprocess

import psycopg
import pytest
from mcp import Client

from duebook.domain.errors import Unavailable
from duebook.local import stdio_server
from duebook.local.cluster import Cluster
from duebook.local.postgres import AUTH_ROLE, local_postgres
from duebook.mcp_server.catalogue import call_tool
from tests.support import run_async, wait_until
from tests.support.postgres import is_running, postgres_processes, signal_all


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def titles(client):
    return sorted(task["title"] for task in (await call(client, "list_todos"))["tasks"])


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_it_shares_the_local_users_todos_with_dev_and_no_one_elses(cli, mode):
    async def use():
        async with Client(cli.stdio(TZ="Asia/Tokyo"), mode=mode) as me:
            await call(me, "add_todo", title="From stdio")
            async with Client(cli.stdio("--user", "other@example.com"), mode=mode) as other:
                return await call(me, "list_todos"), await titles(other)

    mine, theirs = run_async(use())
    assert (mine["timezone"], theirs) == ("Asia/Tokyo", [])
    wait_until(lambda: not is_running(cli.data))
    with cli.serving("dev") as dev:
        assert cli.user(dev).call("list_todos").tasks == mine["tasks"]


def test_several_that_start_together_on_a_new_folder_see_one_list(cli):
    async def add(title, all_added):
        async with Client(cli.stdio()) as client:
            await call(client, "add_todo", title=title)
            await all_added.wait()
            return await titles(client)

    async def together():
        all_added = asyncio.Barrier(3)
        return await asyncio.gather(*(add(title, all_added) for title in "abc"))

    assert run_async(together()) == [["a", "b", "c"]] * 3


def test_the_next_call_works_after_postgres_is_killed_or_the_session_ended(cli):
    async def use():
        async with Client(cli.stdio()) as client:
            await call(client, "add_todo", title="a")
            signal_all(postgres_processes(cli.data), signal.SIGKILL)
            await call(client, "add_todo", title="b")
            with local_postgres(cli.data) as postgres, psycopg.connect(postgres.url(AUTH_ROLE)) as auth:
                assert auth.execute("delete from auth.sessions").rowcount == 1
            return await titles(client)

    assert run_async(use()) == ["a", "b"]


def test_tools_are_listed_without_postgres_and_a_call_says_what_is_wrong(cli):
    async def use():
        async with Client(cli.stdio(DUEBOOK_POSTGRES_BIN=str(cli.folder))) as client:
            return await client.list_tools(), await client.call_tool("list_todos", {})

    listed, result = run_async(use())
    assert "add_todo" in [tool.name for tool in listed.tools]
    assert result.is_error and "DUEBOOK_POSTGRES_BIN" in result.content[0].text


def test_a_call_during_a_long_set_up_says_so_and_a_later_one_works(tmp_path, monkeypatch):
    cluster = Cluster(tmp_path / "postgres")
    cluster.make_folder()

    async def use():
        user = stdio_server._LocalUser(tmp_path, "me@localhost")
        # Another process is setting Postgres up, for as long as this test holds its claim.
        with cluster.claim(), monkeypatch.context() as patch:
            patch.setattr(stdio_server, "SET_UP_WAIT_SECONDS", 0.5)
            with pytest.raises(Unavailable, match="still setting up"):
                await user.context_of(None)
        try:
            return await call_tool("list_todos", {}, await user.context_of(None))
        finally:
            await user.close()

    assert run_async(use())["structuredContent"]["tasks"] == []


def test_stdout_holds_only_protocol_and_closing_stdin_stops_everything(cli):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "add_todo", "arguments": {"title": "Café ☕"}}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([cli.program, "stdio"], env=cli.env | {"LC_ALL": "C"}, **pipes) as process:
        for message in messages:
            process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        process.stdin.flush()
        replies = [json.loads(process.stdout.readline()) for _ in range(2)]
        rest, _ = process.communicate()
    assert replies[1]["result"]["structuredContent"]["tasks"][0]["title"] == "Café ☕"
    assert (rest, process.returncode, is_running(cli.data)) == (b"", 0, False)
