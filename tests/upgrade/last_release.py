"""The last release's own code, from git, run with this environment's Python."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager

import httpx
import psycopg
import pytest
from psycopg.rows import dict_row

from duebook.local.cluster import SUPERUSER
from duebook.local.postgres import LocalPostgres, postgres_programs
from tests.support import REPOSITORY
from tests.support.user import Reply, User

COMMIT = "8499682"

http = httpx.Client(timeout=60, limits=httpx.Limits(max_keepalive_connections=0))


def install(folder):
    """Gives the path of its `duebook` command."""
    git = ["git", "-C", REPOSITORY]
    if subprocess.run([*git, "cat-file", "-e", f"{COMMIT}^{{commit}}"], capture_output=True).returncode:
        reason = f"this checkout lacks the last release, commit {COMMIT}: run `git fetch --unshallow`"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    archive = subprocess.check_output([*git, "archive", COMMIT, "server", "migrations"])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    python = ["env", f"PYTHONPATH={folder / 'server'}", sys.executable, "-c", "from duebook.cli import main; main()"]
    program = folder / "duebook"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(python)} "$@"\n')
    program.chmod(0o755)
    return program


class EitherUser(User):
    """For either release. `User` holds each reply to today's output schemas."""

    def __init__(self, server, token):
        super().__init__(http, f"{server.url}/mcp", token)

    def call(self, tool, /, **arguments):
        result = self.rpc("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), f"{tool} failed: {result['content']}"
        return Reply(result["structuredContent"], result["content"][0]["text"], {})


def sign_up(cli, server, email):
    return EitherUser(server, cli.run("token", email).stdout.strip())


@contextmanager
def signed_in(server):
    """Gives a way to send forms as the local user, whose sign-in link `dev` prints. That works once."""
    with httpx.Client(base_url=server.url, timeout=60) as browser:

        def submit(url, **fields):
            browser.get("/")
            return browser.post(url, data={"csrf_token": browser.cookies["duebook-csrf"]} | fields)

        submit(re.search(r"within the hour:\s+(\S+)", server.output())[1])
        yield submit


def calendar_link(submit):
    return re.search(r'value="(http[^"]+\.ics)"', submit("/account/calendar").text)[1]


def postgres_of(cli):
    """Only its addresses: this starts and changes nothing."""
    return LocalPostgres(cli.data / "postgres", postgres_programs())


def rows(cli, query, *parameters):
    with psycopg.connect(postgres_of(cli).url(SUPERUSER), row_factory=dict_row) as db:
        return db.execute(query, parameters or None).fetchall()


def miscounted_lists(cli):
    counted = "(select count(*) from duebook.todos where list_id = l.id and open_until = 'infinity')"
    return rows(cli, f"select name, open_count, {counted} from duebook.lists l where open_count <> {counted}")
