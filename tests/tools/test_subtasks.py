import pytest

from tests.support.calls import (
    add,
    complete,
    edit,
    edit_refused,
    find,
    get,
    ids_by_title,
    titles,
    undo,
)


@pytest.fixture
def trip(user):
    """Trip > Pack > Socks, and Trip > Book."""
    ids = ids_by_title(user.call("add_todo", title="Trip", list="Travel", subtasks=["Pack", "Book"]))
    return {**ids, "Socks": add(user, "Socks", parent=ids["Pack"])}


def open_dues(user):
    return sorted((todo["title"], todo.get("due")) for todo in find(user, status="open"))


def chain(user, length):
    ids = [add(user, "Level 0")]
    for level in range(1, length):
        ids.append(add(user, f"Level {level}", parent=ids[-1]))
    return ids


def test_subtasks_live_in_their_parents_list_and_move_with_it(user, trip):
    assert titles(user, list="Travel") == list(trip)
    assert edit(user, trip["Trip"], list="Summer").data["total"] == 4
    assert titles(user, list="Summer") == list(trip) and get(user, trip["Socks"])["parent"] == trip["Pack"]


def test_a_new_parent_brings_the_whole_branch_to_its_list(user, trip):
    edit(user, trip["Pack"], parent=add(user, "Move house", list="Home"))
    assert set(titles(user, list="Home")) == {"Move house", "Pack", "Socks"}


def test_another_list_detaches_a_subtask_and_its_own_does_not(user, trip):
    assert "change" not in edit(user, trip["Pack"], list="travel").data
    assert "parent" not in edit(user, trip["Pack"], list="Home").tasks[0]
    assert titles(user, list="Home") == ["Pack", "Socks"]


def test_moving_a_whole_list_by_filter_keeps_its_families(user, trip):
    before = find(user)
    user.call("update_todos", changes=[{"where": {"list": "Travel"}, "list": "Summer"}])
    assert find(user) == [{**todo, "list": "Summer"} for todo in before]


def test_cycles_and_a_contradicting_list_are_refused(user, trip):
    for parent in ("Trip", "Pack", "Socks"):
        assert "itself" in edit_refused(user, trip["Trip"], parent=trip[parent])
    assert "Travel" in user.refused("add_todo", title="Visa", parent=trip["Trip"], list="Home")
    assert "Travel" in edit_refused(user, trip["Socks"], parent=trip["Trip"], list="Home")


def test_subtasks_nest_five_deep(user, trip):
    levels = chain(user, 6)
    assert "5" in user.refused("add_todo", title="Deeper", parent=levels[5])
    assert "5" in user.refused("add_todo", title="Deeper", parent=levels[4], subtasks=["Deepest"])
    assert "5" in edit_refused(user, trip["Trip"], parent=levels[3])
    assert edit(user, trip["Trip"], parent=levels[2]).data["total"] == 4


def test_subtasks_in_the_trash_do_not_stand_in_the_way_of_nesting(user):
    levels = chain(user, 6)
    detached = edit(user, levels[5], clear=["parent"])
    undo(user, user.call("add_todo", title="Deeper", parent=levels[5]))
    assert undo(user, detached).tasks[0]["parent"] == levels[4]


def test_completing_closes_open_subtasks_and_undo_reopens_those_only(user, trip):
    complete(user, trip["Book"])
    reply = user.call("complete_todo", id=trip["Trip"])
    assert reply.data["total"] == 3 and titles(user, status="open") == []
    undo(user, reply)
    assert titles(user, status="open") == ["Trip", "Pack", "Socks"]
    complete(user, trip["Trip"])
    edit(user, trip["Trip"], status="open")
    assert titles(user, status="open") == ["Trip", "Pack", "Socks"]


def test_deleting_takes_subtasks_and_restoring_brings_back_those_only(user, trip):
    user.call("delete_todos", ids=[trip["Book"]])
    assert user.call("delete_todos", ids=[trip["Trip"]]).data["total"] == 3
    edit(user, trip["Trip"], status="open")
    assert titles(user) == ["Trip", "Pack", "Socks"]


def test_a_subtask_restored_alone_stands_on_its_own(user, trip):
    user.call("delete_todos", ids=[trip["Trip"]])
    assert "parent" not in edit(user, trip["Pack"], status="open").tasks[0]
    assert titles(user) == ["Pack", "Socks"]


def test_no_call_leaves_an_open_subtask_under_a_finished_parent(user, trip):
    user.call("delete_todos", ids=[trip["Book"]])
    complete(user, trip["Trip"])
    assert "completed" in user.refused("add_todo", title="Visa", parent=trip["Trip"])
    edit(user, trip["Socks"], status="open")
    assert titles(user, status="open") == ["Trip", "Pack", "Socks"]
    complete(user, trip["Trip"])
    edit(user, trip["Book"], status="open")
    assert titles(user, status="open") == ["Trip", "Book"]


def test_a_repeating_checklist_comes_back_open_with_its_dates_moved(user):
    parent = add(user, "Clean", due="today", repeat="FREQ=WEEKLY", subtasks=["Dust"])
    floor = add(user, "Floor", parent=parent, due="tomorrowT10:00", subtasks=["Mop"])
    user.call("delete_todos", ids=[add(user, "Dropped", parent=parent)])
    edit(user, floor, shift_days=2)
    user.call("complete_todo", title="Dust")
    following = complete(user, parent)
    assert open_dues(user) == [("Clean", "2027-01-09"), ("Dust", None), ("Floor", "2027-01-10T10:00"), ("Mop", None)]
    assert set(titles(user, parent=following["id"])) == {"Dust", "Floor"}


@pytest.mark.parametrize(
    ("steps", "due"),
    [
        (["Bins completed", "Clean completed"], "2027-01-09"),
        (["Clean completed"], "2027-01-09"),
        (["Bins skipped", "Clean completed"], "2027-01-09"),
        (["Bins completed", "Clean skipped"], "2027-01-09"),
        (["Bins completed", "Clean skipped", "Clean skipped"], "2027-01-16"),
        (["Bins completed", "Bins completed", "Clean completed", "Clean completed"], "2027-01-16"),
        (["both completed"], "2027-01-09"),
        (["both skipped"], "2027-01-09"),
    ],
)
def test_a_repeating_subtask_keeps_step_with_its_repeating_parent(user, steps, due):
    weekly = {"due": "today", "repeat": "FREQ=WEEKLY", "tags": ["both"]}
    add(user, "Bins", parent=add(user, "Clean", **weekly), **weekly)
    for query, status in map(str.split, steps):
        user.call("update_todos", changes=[{"where": {"query": query}, "status": status}])
    assert open_dues(user) == [("Bins", due), ("Clean", due)]


def test_a_subtasks_section_cannot_be_cleared_in_silence(user):
    add(user, "Trip", section="Soon", subtasks=["Pack"])
    assert "parent's section" in edit(user, "Pack", clear=["section"]).data["note"]


def test_a_subtasks_cancelled_series_does_not_come_back_with_its_repeating_parent(user):
    chores = add(user, "Chores", repeat="FREQ=WEEKLY", subtasks=["Dust"])
    add(user, "Water", parent=chores, repeat="FREQ=DAILY")
    user.call("update_todos", changes=[{"where": {"parent": chores}, "status": "cancelled"}])
    complete(user, chores)
    assert titles(user, status="open") == ["Chores", "Dust"]


def test_a_daily_subtask_of_a_weekly_parent_is_not_moved_over_days_that_it_has_covered(user):
    parent = add(user, "Week", due="today", repeat="FREQ=WEEKLY")
    daily = add(user, "Day", parent=parent, due="today", repeat="FREQ=DAILY")
    for _ in range(3):
        daily = complete(user, daily)["id"]
    complete(user, parent)
    assert {todo["due"] for todo in user.call("list_todos", status="open").tasks} == {"2027-01-09"}


def test_subtasks_added_in_a_change_repeat_with_it_and_are_one_undo(user):
    parent = add(user, "Trip", repeat="FREQ=WEEKLY")
    saved = edit(user, parent, add_subtasks=[{"title": "Pack", "new_id": "abcdefghij"}], status="completed")
    assert get(user, "abcdefghij")["completed"] and titles(user, status="open") == ["Trip", "Pack"]
    undo(user, saved)
    assert titles(user, status="all") == ["Trip"]
    undo(user, edit(user, parent, add_subtasks=[{"title": "Book"}]))
    assert titles(user, status="all") == ["Trip"]
