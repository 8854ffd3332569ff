"""What expires, and what is left of a deleted account."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from duebook.db import database as database_module
from duebook.db.database import Database
from duebook.domain.caller import AssistantCaller
from duebook.services.delete_account import delete_account
from tests.db.helpers import age_rows, rows_with, with_database
from tests.support import wait_until
from tests.support.calls import (
    add,
    edit,
    edit_refused,
    find,
    invite,
    list_names,
    members_of,
    share,
    summaries,
    titles,
    undo,
)


@pytest.fixture(scope="module")
def stack(run_stack):
    """Its own, as ageing and purging reach every user."""
    with run_stack() as running:
        yield running


def delete(stack, clock, user):
    with_database(
        stack, clock, lambda database: delete_account(database.repository(AssistantCaller(user.id, user.session_id)))
    )


def test_trash_and_history_last_thirty_days_whether_purged_or_not(stack, clock):
    user = stack.new_user()
    kept, lost = add(user, "Kept"), add(user, "Lost")
    first, second = user.call("delete_todos", ids=[kept]), user.call("delete_todos", ids=[lost])
    clock.advance(days=29, hours=23)
    with_database(stack, clock, Database.purge)
    assert titles(user, status="trashed") == ["Lost", "Kept"]
    undo(user, first)
    clock.advance(hours=2)
    assert titles(user, status="trashed") == [] == titles(user, ids=[lost])
    assert "not found" in user.refused("undo", change=second.data["change"])
    assert "not found" in edit_refused(user, lost, status="open")
    assert summaries(user) == ['Undo. Inbox: restored "Kept"']


def test_opening_the_database_purges_what_has_expired_and_nothing_else(stack, clock):
    user = stack.new_user()
    user.call("complete_todo", id=add(user, "Done", list="Kept"))
    parent = add(user, "Open", list="Kept")
    user.call("delete_todos", ids=[add(user, "expired todo", parent=parent, subtasks=["expired subtask"])])
    add(user, "expired with its list", list="expired list")
    user.call("delete_list", list="expired list")
    invite(user, "Kept")
    before = find(user, status="all")
    age_rows(stack, clock, days=30, minutes=1)

    def purged():
        return not rows_with(stack, "expired") and not user.sql("select 1 from duebook.invitations")

    with_database(stack, clock, lambda _: asyncio.to_thread(wait_until, purged))
    assert find(user, status="all") == before and user.sql("select 1 from duebook.changes") == []


def test_a_replica_whose_clock_is_a_year_ahead_purges_nothing(stack, clock):
    clock.set(datetime.now(UTC))
    user = stack.new_user()
    add(user, "Kept with its list", list="Deleted")
    user.call("delete_list", list="Deleted")
    invite(user, "Shared")
    edit(user, add(user, "Moved"), list="Shared")
    deletion = user.call("delete_todos", ids=[add(user, "Kept")])
    before = rows_with(stack, "")
    with_database(stack, lambda: clock() + timedelta(days=365), Database.purge)
    assert sorted(rows_with(stack, "")) == sorted(before)
    undo(user, deletion)


def test_an_open_database_keeps_purging(stack, clock, monkeypatch):
    monkeypatch.setattr(database_module, "_PURGE_EVERY_SECONDS", 0.05)
    user = stack.new_user()

    def expire_twice():
        for _ in range(2):
            user.call("delete_todos", ids=[add(user, "Old")])
            age_rows(stack, clock, days=31)
            wait_until(lambda: not user.sql("select 1 from duebook.todos"))

    with_database(stack, clock, lambda _: asyncio.to_thread(expire_twice))
    assert user.sql("select 1 from duebook.todos") == []


def test_deleting_an_account_leaves_nothing_of_the_users(stack, clock):
    leaver, friend = stack.new_user(name="private name"), stack.new_user(timezone="UTC")
    add(leaver, "private todo", subtasks=["private subtask"])
    add(leaver, "private too", list="private list")
    invite(leaver, "private list")
    for owner, name, guest in [(leaver, "Ours", friend), (friend, "Theirs", leaver), (friend, "Left", leaver)]:
        share(owner, name, guest)
        todo = add(leaver, f"Stays in {name}", list=name, due="todayT18:00", assignee="me")
        edit(friend, add(friend, "Assigned", list=name), assignee="private name")
    edit(friend, todo, list="Inbox")
    leaver.call("set_member", list="Left", member="me", role="none")
    delete(stack, clock, leaver)
    assert [row for trace in ("private", leaver.id, leaver.email) for row in rows_with(stack, trace)] == []
    assert leaver.post("tools/call", {"name": "list_todos"}).status_code == 401
    assert len(find(friend)) == 6 and not any("assignee" in todo for todo in find(friend))


def test_a_list_that_others_use_goes_to_its_longest_standing_editor(stack, clock):
    owner, viewer, heir, editor = (stack.new_user(name=name) for name in ("Ana", "Vic", "Hal", "Eda"))
    heir.call("save_list", list="Home")
    for guest, role in [(viewer, "viewer"), (heir, "editor"), (editor, "editor")]:
        share(owner, "Home", guest, role)
    share(owner, "Club", viewer, "viewer")
    add(owner, "Milk", list="Home")
    unused = invite(owner, "Home")
    delete(stack, clock, owner)
    members = members_of(heir, "Home (2)")
    assert [tuple(member.values()) for member in members] == [("Vic", "viewer"), ("Hal", "owner"), ("Eda", "editor")]
    assert titles(editor) == ["Milk"] and "not valid" in stack.new_user().refused("join_list", link=unused)
    viewer.call("delete_list", list="Club")
    heir.call("delete_list", list="Home")
    heir.call("save_list", list="Home (2)", name="Home")
    assert list_names(heir) == list_names(editor) == ["Inbox", "Home"]


def test_comments_outlive_their_author_without_the_name(stack, clock):
    leaver, friend = stack.new_user(name="Secret Name"), stack.new_user(timezone="UTC")
    share(friend, "Home", leaver)
    edit(leaver, todo := add(friend, "Bins", list="Home"), comment="Done on Monday")
    delete(stack, clock, leaver)
    (comment,) = find(friend, ids=[todo])[0]["comments"]
    assert (comment["by"], comment["text"]) == ("A former member", "Done on Monday")
    assert not rows_with(stack, leaver.id) and not rows_with(stack, "Secret Name")
