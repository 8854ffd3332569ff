"""Completing by title, changes by filter, previews and the trash."""

from tests.support.calls import (
    add,
    add_many,
    complete,
    edit,
    edit_refused,
    find,
    get,
    ids_by_title,
    summaries,
    titles,
    undo,
)


def test_an_equal_title_wins_over_one_that_contains_it(user):
    user.call("add_todos", todos=[{"title": "Call the dentist"}, {"title": "Dentist"}])
    assert list(ids_by_title(user.call("complete_todo", title="dentist"))) == ["Dentist"]
    assert list(ids_by_title(user.call("complete_todo", title="dentist call"))) == ["Call the dentist"]


def test_several_titles_are_listed_with_their_ids(user):
    ids = [add(user, "Call mum"), add(user, "Call dad"), add(user, "Call dad", list="Work")]
    assert all(todo in user.refused("complete_todo", title="call") for todo in ids)
    assert all(todo in user.refused("complete_todo", title="Call dad") for todo in ids[1:])
    assert titles(user, status="completed") == []


def test_only_open_titles_count(user):
    add(user, "Other", notes="dentist", tags=["dentist"])
    complete(user, add(user, "dentist one"))
    user.call("delete_todos", ids=[add(user, "dentist two")])
    error = user.refused("complete_todo", title="dentist")
    assert "not found" in error and "completed" in error and "in the trash" in error
    assert titles(user, status="open") == ["Other"]


def test_a_title_that_matches_none_lists_the_near_ones(user):
    near = add(user, "Book the dentist")
    add(user, "Milk")
    error = user.refused("complete_todo", title="dentist appointment")
    assert near in error and "Milk" not in error
    assert titles(user, status="completed") == []


def test_a_write_shows_the_first_fifty_with_the_named_ones_first(user):
    add_many(user, [{"title": f"Todo {number}", "tags": ["x"]} for number in range(60)])
    named = add(user, "Named")
    reply = user.call(
        "update_todos", changes=[{"where": {"tags": ["x"]}, "due": "today"}, {"id": named, "priority": "low"}]
    )
    assert (reply.data["total"], len(reply.tasks), reply.tasks[0]["id"]) == (61, 50, named)
    assert "61" in reply.text and reply.data["change"] in reply.text
    assert len(find(user, due_to="today")) == 60


def test_total_leaves_out_what_was_already_so(user):
    user.call("add_todos", todos=[{"title": "A", "priority": "high"}, {"title": "B"}])
    changes = [{"where": {"list": "Inbox"}, "priority": "high"}]
    assert user.call("update_todos", changes=changes).data["total"] == 1
    again = user.call("update_todos", changes=changes).data
    assert again["total"] == 0 and "change" not in again


def test_changes_to_one_todo_apply_in_order_and_count_once(user):
    todo = add(user, "A", due="today")
    reply = user.call("update_todos", changes=[{"id": todo, "due": "+3d"}, {"id": todo, "shift_days": 1}])
    assert (reply.data["total"], [task["due"] for task in reply.tasks]) == (1, ["2027-01-06"])


def test_a_preview_shows_the_result_and_changes_nothing(user):
    todo = add(user, "A", due="today", repeat="FREQ=DAILY")
    before = find(user, status="all"), summaries(user)
    moved = user.call("update_todos", changes=[{"id": todo, "list": "New", "status": "completed"}], preview=True)
    deleted = user.call("delete_todos", where={"query": "A"}, preview=True)
    assert [(task["list"], task["completed"]) for task in moved.tasks] == [("New", True), ("New", False)]
    assert deleted.data["total"] == 1 and "change" not in moved.data | deleted.data
    assert (find(user, status="all"), summaries(user)) == before
    user.refused("list_todos", list="New")


def test_id_and_where_exclude_each_other(user):
    todo = add(user, "A")
    assert "where" in edit_refused(user, todo, where={"query": "A"}, title="B")
    assert "where" in user.refused("delete_todos", ids=[todo], where={"query": "A"})


def test_open_reopens_and_restores(user):
    todo = add(user, "A", due="today")
    before = get(user, todo)
    complete(user, todo)
    assert edit(user, todo, status="open").tasks == [before]
    user.call("delete_todos", ids=[todo])
    assert "trash" in edit_refused(user, todo, title="B") and "trash" in user.refused("complete_todo", id=todo)
    assert user.call("update_todos", changes=[{"where": {"status": "trashed"}, "status": "open"}]).tasks == [before]


def test_a_named_todo_that_needed_no_change_is_marked(user):
    changes = [
        {"id": add(user, title, priority=was), "priority": "high"} for title, was in (("A", "high"), ("B", "low"))
    ]
    lines = user.call("update_todos", changes=changes).text.splitlines()
    assert [line.endswith("was already so") for line in lines[1:3]] == [True, False]


def test_sorting_an_inbox_is_one_change(user):
    add_many(user, [{"title": title} for title in ("Junk", "Idea", "Chore")])
    changes = [
        {"find": "junk", "status": "trashed"},
        {"find": "idea", "start": "someday"},
        {"find": "chore", "list": "Home"},
    ]
    undo(user, user.call("update_todos", changes=changes))
    assert [(todo["list"], todo.get("start")) for todo in find(user)] == [("Inbox", None)] * 3


def test_notes_are_cut_short_only_by_who_has_seen_them_whole(user):
    todo = add(user, "Essay", notes="a" * 300)
    assert "change" not in edit(user, todo, notes="a" * 200).data
    edit(user, todo, notes="a" * 200, was={"notes": "a" * 300})
    assert get(user, todo)["notes"] == "a" * 200
