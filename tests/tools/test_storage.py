"""Limits count what is really rewritten and stored."""

import psycopg
import pytest

from duebook.db import saving
from tests.support.calls import add, add_many, complete, edit, get, share, titles, undo

LONG = "".join(f"{number * 7919 % 100003:x} " for number in range(4000))[:19_000]


@pytest.fixture
def small_accounts(monkeypatch):
    monkeypatch.setitem(saving._LIMITS, "todos", 1000)
    monkeypatch.setitem(saving._LIMITS, "bytes", 1_000_000)
    monkeypatch.setattr(saving, "_COUNT_EVERY_TODOS", 1)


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


def test_occurrences_count_against_whoever_began_the_series_and_nobody_else(small_accounts, user, other):
    share(user, "Home", other)
    todo = add(user, "Clean", list="Home", repeat="FREQ=DAILY", subtasks=[f"n{n}" for n in range(199)])
    for _ in range(4):
        todo = complete(other, todo)["id"]
    assert "fellow member" in other.refused("complete_todo", id=todo) and "at most" in user.refused(
        "add_todo", title="A"
    )
    add_many(other, [{"title": f"Own {n}", "list": "Home"} for n in range(300)])


def test_an_accounts_bytes_count_its_trash_and_history_yet_a_full_one_can_be_tidied(small_accounts, user):
    add_many(user, [{"title": f"Long {n}", "notes": LONG} for n in range(50)])
    user.call("delete_todos", where={"query": "long 1"})
    assert "history and trash" in user.refused("add_todos", todos=[{"title": "More", "notes": LONG}] * 3)
    assert "history and trash" in user.refused(
        "update_todos", changes=[{"where": {"query": "long"}, "notes": LONG[::-1]}]
    )
    complete(user, "Long 2")
    assert user.call("delete_todos", where={"list": "Inbox"}).data["total"] == 48
