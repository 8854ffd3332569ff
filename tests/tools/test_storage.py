"""Limits count what is really rewritten and stored."""

import psycopg
import pytest

from tests.support.calls import add, edit, get, titles, undo

LONG = "".join(f"{number * 7919 % 100003:x} " for number in range(4000))[:19_000]


def test_history_of_an_append_holds_the_append_and_undo_still_gives_the_notes_back(user):
    todo = add(user, "Long", notes=LONG)
    replies = [edit(user, todo, append_notes="x") for _ in range(5)]
    ((size,),) = user.sql("select max(length(before::text || after::text)) from duebook.changes")
    assert size < 200
    for reply in reversed(replies):
        undo(user, reply)
    assert get(user, todo)["notes"] == LONG


def test_a_change_beside_long_notes_does_not_store_them_again(stack, user):
    todo = add(user, "Long", notes=LONG)
    chunks = "select pg_column_toast_chunk_id(notes), pg_column_toast_chunk_id(search) from duebook.todos where id = %s"
    with psycopg.connect(stack.superuser_url, autocommit=True) as database:
        before = database.execute(chunks, [todo]).fetchone()
        edit(user, todo, priority="high", due="today", status="completed")
        assert database.execute(chunks, [todo]).fetchone() == before and all(before)


@pytest.mark.slow
def test_many_long_notes_are_refused_by_name_only_where_they_would_be_rewritten(user):
    for _ in range(6):
        user.call("add_todos", todos=[{"title": f"Long {_} {n}", "notes": LONG, "list": "Big"} for n in range(100)])
    everything = {"where": {"list": "Big"}}
    for change in ({"append_notes": "x"}, {"add_tags": ["x"]}, {"repeat": "FREQ=DAILY", "status": "completed"}):
        assert "10,000,000" in user.refused("update_todos", changes=[everything | change])
    undo(user, user.call("update_todos", changes=[everything | {"due": "today", "status": "completed"}]))
    undo(user, user.call("delete_list", list="Big"))
    retagged = user.call("update_todos", changes=[{"where": {"query": "long 1"}, "add_tags": ["x"]}])
    assert get(user, retagged.tasks[0]["id"])["notes"] == LONG and titles(user, tags=["x"], query=LONG[-12:]) != []
