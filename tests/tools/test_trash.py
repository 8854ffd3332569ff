"""What comes back from the trash."""

from tests.support.calls import add, add_many, complete, edit, find, get, ids_by_title, titles, undo


def test_restoring_a_ticked_repeat_leaves_it_ticked_and_its_series_alone(user):
    ticked = add(user, "Bins", repeat="FREQ=WEEKLY", subtasks=["Glass"])
    complete(user, ticked)
    before = find(user, status="all")
    edit(user, ticked, status="trashed")
    edit(user, ticked, status="restored")
    assert find(user, status="all") == before and get(user, ticked)["completed"]


def test_restoring_in_any_batches_keeps_subtasks_under_their_parents(user):
    add_many(user, [{"title": f"Parent {n}", "subtasks": [f"Child {n}"]} for n in range(150)])
    before = find(user)
    ids = [todo["id"] for todo in sorted(before, key=lambda todo: "parent" not in todo)]
    deleted = user.call("delete_todos", ids=ids)
    for batch in (ids[:100], ids[100:]):
        user.call("update_todos", changes=[{"id": todo, "status": "restored"} for todo in batch])
    assert find(user) == before and deleted.data["total"] == 300

    user.call("delete_todos", ids=ids)
    restored = user.call("update_todos", changes=[{"where": {"ids": ids}, "status": "restored"}])
    assert find(user) == before and undo(user, restored).data["total"] == 300


def test_restoring_an_open_subtask_reopens_its_parent(user):
    ids = ids_by_title(user.call("add_todo", title="Trip", subtasks=["Pack"]))
    deleted = user.call("delete_todos", ids=[ids["Pack"]])
    complete(user, ids["Trip"])
    undo(user, deleted)
    assert titles(user, status="open") == ["Trip", "Pack"]


def test_a_successor_that_was_deleted_comes_back_without_doubling_the_series(user):
    first = add(user, "Bins", repeat="FREQ=WEEKLY")
    second = complete(user, first)["id"]
    user.call("delete_todos", ids=[second])
    edit(user, first, status="open")
    edit(user, second, status="restored")
    assert [todo["id"] for todo in find(user, status="open") if "repeat" in todo] == [first]


def test_a_parent_that_comes_back_with_one_subtask_brings_the_others(user):
    user.call("add_todo", title="Trip", list="Trips", subtasks=["Tent", "Stove"])
    user.call("delete_list", list="Trips")
    user.call("save_list", list="Trips")
    user.call("update_todos", changes=[{"find": "tent", "status": "restored"}])
    assert sorted(todo["title"] for todo in user.call("list_todos", list="Trips").tasks) == ["Stove", "Tent", "Trip"]
