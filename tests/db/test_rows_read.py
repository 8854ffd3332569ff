"""A call reads the todos that it is about, however many others there are. Postgres counts the index entries read."""

import json

import psycopg
import pytest

from tests.db.helpers import request_of
from tests.support.calls import add, add_many
from tests.support.clock import START

_READ = """select sum(pg_stat_get_xact_tuples_returned(indexrelid)) from pg_index
    where indrelid = 'duebook.todos'::regclass"""
_MANY = 200


def rows_read(connection, user, statement, values):
    with connection.transaction():
        connection.execute("set local enable_seqscan = off; set local plan_cache_mode = force_generic_plan")
        connection.execute("select duebook.become_user(%s)", [request_of(user.id, user.session_id)])
        connection.execute("set local role none")  # some of these functions are only for others to call
        (before,) = connection.execute(_READ).fetchone()
        connection.execute(statement, values)
        return connection.execute(_READ).fetchone()[0] - before


@pytest.mark.parametrize("is_analysed", [False, True])
def test_plans_from_when_there_was_one_todo_read_no_strangers_todos(run_stack, is_analysed):
    statements = (
        "select duebook.with_parents(%(ids)s)",
        "select duebook.family_ids(%(ids)s, null)",
        "select duebook.partly_hidden_todos(%(ids)s)",
        "select duebook.unready_todos(%(lists)s, current_date, now())",
        "select from duebook.member_todos where id = any (%(ids)s) and open_until = 'infinity'",
        "select duebook.read_calendar_feed(%(feed)s)",
    )
    with run_stack() as stack, psycopg.connect(stack.superuser_url, autocommit=True) as db:
        db.execute("alter table duebook.todos set (autovacuum_enabled = off)")
        user, stranger = stack.new_user("UTC"), stack.new_user("UTC")
        values = {
            "ids": [add(user, "Milk", due="tomorrow")],
            "lists": [list_id for (list_id,) in user.sql("select id from duebook.lists")],
            "feed": json.dumps({"secret_hash": "00", "now": START, "most": 10, "notes_length": 10}),
        }
        db.execute("update duebook.profiles set feed_hash = '\\x00' where user_id = %s", [user.id])
        if is_analysed:
            db.execute("vacuum analyze")
        for statement in statements:
            rows_read(db, user, statement, values)

        for tag in ("kept", "trashed"):
            add_many(
                stranger, [{"title": f"{tag} {n}", "tags": [tag], "subtasks": ["Step"]} for n in range(_MANY // 2)]
            )
        stranger.call("delete_todos", where={"tags": ["trashed"]})
        counts = {statement: rows_read(db, user, statement, values) for statement in statements}
    assert {statement: count for statement, count in counts.items() if count > 20} == {}
    assert all(counts[statement] for statement in statements if "ids" in statement)


def test_a_sync_a_review_and_a_change_of_zone_leave_old_completions_unread(stack, new_user):
    user = new_user("UTC")
    add_many(user, [{"title": f"Old {n}", "list": "Past"} for n in range(_MANY)])
    user.call("update_todos", changes=[{"where": {"list": "Past"}, "status": "completed"}])
    add(user, "Milk")
    ((inbox,),) = user.sql("select id from duebook.lists where inbox")
    filters = {
        "sync": {"status": "any", "since": {inbox: 0}},
        "review": {"status": "completed", "days": {START[:10]: {"completed_from": "2999-01-01"}}},
        "zone": {"status": "any", "zoned": True},
    }
    matching = "select duebook.matching_todos(%(filter)s, duebook.scope_for(%(filter)s, %(now)s), %(now)s)"
    with psycopg.connect(stack.superuser_url, autocommit=True) as db:
        db.execute("vacuum duebook.todos")
        counts = {
            name: rows_read(db, user, matching, {"filter": json.dumps(each), "now": START})
            for name, each in filters.items()
        }
    assert counts["sync"] and max(counts.values()) < _MANY / 2, counts
