"""Sending a call again does no harm."""

import pytest

from tests.support.calls import (
    add,
    complete,
    edit,
    find,
    share,
    titles,
    undo,
)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"list": "New", "tags": ["a", "b"], "notes": "n", "priority": "low"},
        {"due": "tomorrowT09:00", "repeat": "FREQ=DAILY", "assignee": "me"},
        {"repeat": "FREQ=WEEKLY;BYDAY=MO", "subtasks": ["One", "Two"]},
    ],
)
def test_the_same_add_twice_makes_one_todo(user, fields):
    first = user.call("add_todo", title="Milk", **fields)
    again = user.call("add_todo", title="Milk", **fields)
    assert again.tasks == [{**first.tasks[0], "already_added": True}]
    assert again.data["total"] == 0 and "change" not in again.data and "already" in again.text
    assert len(find(user)) == first.data["total"]


def test_an_add_that_differs_in_any_field_is_new(user):
    parent = add(user, "Shop")
    variants = [{}, {"list": "Work"}, {"parent": parent}, {"due": "today"}, {"notes": "2 l"}, {"tags": ["a"]}]
    variants += [{"priority": "low"}, {"minutes": 5}, {"assignee": "me"}, {"subtasks": ["Oat"]}]
    assert len({add(user, "Milk", **fields) for fields in variants}) == len(variants)


def test_an_add_is_new_after_ten_minutes_or_once_the_first_is_closed(user, clock):
    first = add(user, "Milk")
    clock.advance(minutes=9)
    assert add(user, "Milk") == first
    clock.advance(minutes=2)
    second = add(user, "Milk")
    complete(user, second)
    third = add(user, "Milk")
    user.call("delete_todos", ids=[third])
    assert len({first, second, third, add(user, "Milk")}) == 4


def test_another_members_add_is_no_retry(user, other):
    share(user, "Home", other)
    assert add(user, "Milk", list="Home") != add(other, "Milk", list="Home")


def test_items_of_one_call_are_not_repeats_of_each_other(user):
    assert user.call("add_todos", todos=[{"title": "Milk"}] * 2).data["total"] == 2
    again = user.call("add_todos", todos=[{"title": "Milk"}] * 3)
    assert [todo.get("already_added") for todo in again.tasks] == [True, True, None]
    assert (again.data["total"], titles(user)) == (1, ["Milk"] * 3)


def test_doing_what_is_done_changes_nothing(user):
    todo = add(user, "Bins", repeat="FREQ=WEEKLY", list="Home")
    calls = [
        ("complete_todo", {"id": todo}),
        ("delete_todos", {"ids": [todo]}),
        ("delete_list", {"list": "Home"}),
        ("import_todos", {"text": "- [ ] One\n- [ ] Two"}),
        ("save_list", {"list": "Work"}),
        ("update_settings", {"display_name": "Anna"}),
    ]
    for tool, arguments in calls:
        first, again = user.call(tool, **arguments), user.call(tool, **arguments)
        assert "change" in first.data and "change" not in again.data and again.data["total"] == 0, tool
    assert "change" in undo(user, first).data and "change" not in undo(user, first).data


def test_an_undone_import_can_be_made_again(user):
    undo(user, user.call("import_todos", text="- [ ] One"))
    assert user.call("import_todos", text="- [ ] One").data["total"] == 1
    assert titles(user) == ["One"]


def test_the_same_title_does_not_complete_the_next_occurrence(user, clock):
    add(user, "Water plants", repeat="FREQ=DAILY")
    first = user.call("complete_todo", title="water")
    clock.advance(minutes=9)
    again = user.call("complete_todo", title="Water")
    assert again.tasks == first.tasks and "change" not in again.data
    clock.advance(minutes=2)
    assert user.call("complete_todo", title="water").tasks[0]["id"] == first.tasks[1]["id"]


def test_the_same_title_does_not_complete_the_next_best_match(user):
    user.call("add_todos", todos=[{"title": "Milk"}, {"title": "Milk the cow"}])
    assert user.call("complete_todo", title="milk").tasks == user.call("complete_todo", title="milk").tasks
    assert titles(user, status="open") == ["Milk the cow"]


def test_the_same_title_acts_again_after_a_reopening_an_undo_or_a_new_match(user):
    todo = add(user, "Milk")
    user.call("complete_todo", title="milk")
    edit(user, todo, status="open")
    undo(user, user.call("complete_todo", title="milk"))
    assert "change" in user.call("complete_todo", title="milk").data
    new = add(user, "Oat milk")
    assert user.call("complete_todo", title="milk").tasks[0]["id"] == new


def test_another_members_completion_does_not_swallow_a_different_todo(user, other):
    share(user, "Home", other)
    add(user, "Milk", list="Home")
    own = add(other, "Milk the cow")
    user.call("complete_todo", title="milk")
    assert other.call("complete_todo", title="milk").tasks[0]["id"] == own


def test_skipping_and_completing_by_filter_act_each_time(user):
    add(user, "Bins", due="today", repeat="FREQ=DAILY")
    for status in ("skipped", "skipped", "completed", "completed"):
        user.call("update_todos", changes=[{"where": {"query": "bins"}, "status": status}])
    assert [todo["due"] for todo in find(user, status="open")] == ["2027-01-06"]


@pytest.mark.parametrize("template", ["open", "completed", "archived"])
@pytest.mark.parametrize("words", ["Packing list", "packing"])
def test_a_copy_of_what_words_name_is_made_once(user, template, words):
    original = add(user, "Packing list", list="Trips", subtasks=["Socks"])
    if template == "completed":
        complete(user, original)
    elif template == "archived":
        user.call("save_list", list="Trips", archived=True)
    first, again = (user.call("add_todo", copy_of=words, due="friday").tasks[0] for _ in range(2))
    assert again == {**first, "already_added": True} and first["id"] != original


@pytest.mark.parametrize("field", ["parent", "after", "copy_of"])
def test_words_that_also_fit_the_new_title_mean_the_same_todo_again(user, field):
    add(user, "Paint the hall")
    first, again = (user.call("add_todo", title="Buy paint", **{field: "paint"}).tasks[0] for _ in range(2))
    assert again == {**first, "already_added": True}


def test_an_add_counted_from_now_is_still_known_for_a_retry(user, clock):
    first = user.call("add_todo", title="Tea", due="+20min", remind_at=["+5min"])
    clock.advance(minutes=2)
    again = user.call("add_todo", title="Tea", due="+20min", remind_at=["+5min"])
    assert again.tasks == [first.tasks[0] | {"already_added": True}]
    assert "already_added" not in user.call("add_todo", title="Tea", due="+40min", remind_at=["+5min"]).tasks[0]
