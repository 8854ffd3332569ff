"""One call of update_todos that also adds todos."""

from tests.support.calls import add, list_names, note, summaries, titles, undo


def test_it_is_one_change_with_one_undo(user):
    add(user, "Bread", list="Groceries")
    new = [{"title": "Milk", "list": "Groceries", "priority": "high"}, {"title": "Nails", "list": "Hardware"}]
    reply = user.call("update_todos", changes=[{"find": "bread", "status": "completed"}], add=new)
    assert [(todo["title"], todo["completed"]) for todo in reply.tasks] == [
        ("Bread", True),
        ("Milk", False),
        ("Nails", False),
    ]
    assert 'added "Milk"' in " ".join(summaries(user))
    undo(user, reply)
    assert titles(user, status="all") == titles(user, status="open") == ["Bread"]
    assert "Hardware" not in list_names(user)
    assert sorted(titles(user, status="trashed")) == ["Milk", "Nails"]


def test_history_and_undo_tell_what_was_added_from_a_next_occurrence(user):
    bins = add(user, "Bins", due="today", repeat="FREQ=WEEKLY")
    changes = [{"id": bins, "status": "completed"}, {"id": add(user, "Shop"), "subtasks": ["Bags"]}]
    reply = user.call("update_todos", changes=changes, add=[{"title": "Sweep", "subtasks": ["Yard"]}])
    assert 'scheduled the next "Bins"' in summaries(user)[0] and 'added "Bags", "Sweep", "Yard"' in summaries(user)[0]
    undone = undo(user, reply)
    assert titles(user, status="all") == ["Bins", "Shop"]
    undo(user, undone)
    assert sorted(titles(user, status="open")) == ["Bags", "Bins", "Shop", "Sweep", "Yard"]


def test_a_retry_neither_doubles_nor_ticks_the_follow_up(user):
    add(user, "Send Acme draft")
    call = {"changes": [{"find": "acme", "status": "completed"}], "add": [{"title": "Chase Acme", "due": "+3d"}]}
    first = user.call("update_todos", **call)
    again = user.call("update_todos", **call)
    assert "change" not in again.data and again.tasks[0]["already_added"] and "not applied again" in note(again)
    assert titles(user, status="open") == ["Chase Acme"]
    undo(user, first)
    assert "change" in user.call("update_todos", **call).data
    assert titles(user, status="open") == ["Chase Acme"]


def test_a_todo_that_the_call_ticks_can_be_added_anew(user):
    old = add(user, "Milk")
    reply = user.call("update_todos", changes=[{"id": old, "status": "completed"}], add=[{"title": "Milk"}])
    assert [todo["completed"] for todo in reply.tasks] == [True, False] and not note(reply)


def test_a_refused_add_or_a_preview_changes_nothing(user):
    changes = [{"id": add(user, "Bread"), "status": "completed"}]
    user.refused("update_todos", changes=changes, add=[{"title": "Milk", "parent": "no such thing"}])
    assert user.call("update_todos", changes=changes, add=[{"title": "Milk"}], preview=True).data["total"] == 2
    assert titles(user, status="open") == ["Bread"]
