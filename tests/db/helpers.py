"""What the database's tests share: entering as a user, looking at all stored rows, and ageing them."""

from datetime import UTC, datetime, timedelta

import psycopg
from msgspec import json

from duebook.db.database import Database
from duebook.domain.caller import AssistantCaller
from tests.support import run_async
from tests.support.clock import START
from tests.support.connections import reused_connection

_EXPIRING = {"todos": "trashed_at", "changes": "made_at", "lists": "deleted_at", "invitations": "expires_at"}


def with_database(stack, clock, job):
    async def run():
        async with Database(stack.server_url, clock=clock) as database:
            await job(database)

    run_async(run())


def rows_with(stack, text):
    """The rows of Duebook's tables, and of Auth's users and sessions, in which the text occurs."""
    with reused_connection(stack.superuser_url) as database:
        ours = database.execute("select 'duebook.' || tablename from pg_tables where schemaname = 'duebook'").fetchall()
        tables = [*(table for (table,) in ours), "auth.users", "auth.sessions"]
        rows = " union all ".join(f"select each::text as row from {table} each" for table in tables)
        return database.execute(f"select row from ({rows}) rows where strpos(row, %s) > 0", [text]).fetchall()


def age_rows(stack, clock, **duration):
    """Purging believes no clock that is ahead of the database's, so the rows move back instead."""
    shift = timedelta(**duration) + max(clock() - datetime.now(UTC), timedelta())
    with psycopg.connect(stack.superuser_url) as database:
        database.execute("set local session_replication_role = replica")
        for table, column in _EXPIRING.items():
            database.execute(f"update duebook.{table} set {column} = {column} - %s", [shift])


def miscounted_usage(superuser_url):
    """The counters that differ from a recount."""
    recount = """
        select user_id, list_id, sum(todos), sum(bytes) from (
          select user_id, list_id, -todos as todos, -bytes as bytes from duebook.usage
          union all select charged_to, list_id, (trashed_at is null)::int,
            250 + greatest(octet_length(search), octet_length(concat(title, tags, notes))) from duebook.todos
          union all select author_id, list_id, 0, 250 + octet_length(concat(before, after)) from duebook.changes
          union all select author_id, '', 0, 250 + octet_length(text) from duebook.comments) amounts
        where user_id is not null group by 1, 2 having sum(todos) <> 0 or sum(bytes) <> 0"""
    with reused_connection(superuser_url) as database:
        return database.execute(recount).fetchall()


def request_of(user_id, session_id, now=START, calls=()):
    """What `run_as_user` and `become_user` take."""
    return json.encode({"caller": AssistantCaller(user_id, session_id), "now": now, "calls": calls}).decode()
