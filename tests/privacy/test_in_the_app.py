"""The edges of sharing, as the app calls: by ids, with what it has synced before."""

import pytest

from duebook.domain.workspace import member_handle
from tests.support.calls import add, attempt, edit, get, invite, share, titles, undo
from tests.tools.test_for_the_app import app_call, error, list_id


def revisions(person):
    return {each["id"]: each["revision"] for each in app_call(person, "sync_todos")["lists"]}


def test_a_new_member_is_sent_no_history_or_trash_from_before_joining(user, other):
    erased = edit(user, party := add(user, "Party", list="Home", notes="secret"), clear=["notes"])
    gift = add(user, "secret gift", parent=party, tags=["secret"])
    edit(user, party, blocked_by=[ring := add(user, "secret ring", list="Home")])
    user.call("delete_todos", ids=[gift, ring])
    home = list_id(other, share(user, "Home", other))

    synced = other.call("sync_todos", app=True, revisions={home: 0})
    assert [todo["title"] for todo in synced.meta["duebook"]["tasks"]] == ["Party"] and "secret" not in str(synced)
    assert "secret gift" in str(app_call(user, "sync_todos", revisions={home: 0}))
    assert app_call(other, "list_todos", list_id=home, status="trashed")["tasks"] == []
    for wanted in ({"list_id": home}, {"id": party}):
        assert app_call(other, "list_changes", **wanted)["changes"] == []
    assert error(other, "undo", change=erased.data["change"], preview=True)["code"] == "change_gone"
    refused = attempt(other, "update_todos", app=True, changes=[{"id": gift, "status": "restored"}])
    assert refused["isError"] and "secret" not in str(refused)


def test_a_drag_beside_a_todo_that_has_just_moved_to_a_shared_list_stays_private(user, other):
    share(user, "Home", other)
    gift, hoover, known = add(user, "secret"), add(user, "Hoover"), revisions(other)
    edit(user, hoover, list="Home")
    assert error(user, "update_todos", changes=[{"id": gift, "after": hoover}])["code"] == "after_would_move"
    assert [todo["title"] for todo in app_call(other, "sync_todos", revisions=known)["tasks"]] == ["Hoover"]

    (warning,) = app_call(user, "update_todos", changes=[{"id": gift, "parent": hoover}])["warnings"]
    assert warning["code"] == "now_visible_to" and all("Ben" in text for text in warning["text"].values())


def test_a_deleted_list_leaves_a_members_app_and_a_restored_todo_does_not_bring_it_back(user, other):
    home = list_id(other, share(user, "Home", other))
    bins = add(user, "Bins", list="Home")
    known, etag = revisions(other), other.call("sync_todos", app=True).data["etag"]
    app_call(user, "delete_list", list_id=home)
    assert [each["name"] for each in app_call(other, "sync_todos", etag=etag, revisions=known)["lists"]] == ["Inbox"]

    warnings = app_call(user, "update_todos", changes=[{"id": bins, "status": "restored"}])["warnings"]
    assert "list_is_back_private" in [warning["code"] for warning in warnings]
    app_call(user, "add_todo", title="secret", list_id=home)
    synced = app_call(other, "sync_todos", etag=etag, revisions=known)
    assert synced["tasks"] == [] and home not in str(synced)
    assert "Bins" not in str(app_call(other, "list_changes"))


def test_a_retry_shows_nothing_that_was_written_after_a_removal(user, other):
    share(user, "Home", other)
    sent = {"app": {"key": "k1"}, "changes": [{"id": (bins := add(user, "Bins", list="Home")), "priority": "high"}]}
    other.call("update_todos", **sent)
    user.call("set_member", list="Home", member="Ben", role="none")
    edit(user, bins, title="secret")
    assert "secret" not in str(attempt(other, "update_todos", **sent))


def test_a_removal_ends_the_second_link_and_a_bare_undo_then_changes_nothing(user, other):
    home = list_id(user, share(user, "Home", other))
    second = invite(user, "Home")
    add(user, "Milk")
    app_call(user, "set_member", list_id=home, member=member_handle(other.id), role="none")
    assert error(user, "undo")["code"] == "undo_irreversible" and titles(user) == ["Milk"]
    assert error(other, "join_list", link=second)["code"] == "invitation_unusable"
    assert not any(each.get("invitations") for each in app_call(user, "sync_todos")["lists"])


def test_an_author_is_sent_the_copy_of_a_todo_that_was_moved_away(user, other):
    share(user, "Home", other)
    edit(user, trip := add(user, "Trip", list="Home"), comment="Window seat")
    known = revisions(user)
    change = {"id": trip, "list_id": list_id(other, "Inbox"), "title": "secret"}
    assert [each["code"] for each in app_call(other, "update_todos", changes=[change])["warnings"]] == [
        "copy_left_in_trash"
    ]

    synced = app_call(user, "sync_todos", revisions=known)
    assert synced["gone"] == [trip] and "secret" not in str([synced, app_call(user, "list_changes")])
    (copy,) = synced["tasks"]
    app_call(user, "update_todos", changes=[{"id": copy["id"], "status": "restored"}])
    assert [comment["text"] for comment in get(user, copy["id"])["comments"]] == ["Window seat"]


@pytest.mark.parametrize("name", ["Ana (the user)", "A former member"])
def test_a_name_that_poses_is_refused(other, name):
    assert error(other, "update_settings", display_name=name)["code"] == "reserved_name"


def test_history_tells_namesakes_apart(user, other):
    home = list_id(user, share(user, "Home", other))
    other.call("update_settings", display_name="Ana")
    undo(user, other.call("add_todo", title="Milk", list="Home"))
    assert [each["by"] for each in app_call(user, "list_changes", list_id=home)["changes"][:2]] == ["Ana", "Ana (2)"]
